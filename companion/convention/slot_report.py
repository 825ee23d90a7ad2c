"""A day's report on slots: a row for each group, and nobody's name."""

import csv
import io
from contextlib import suppress
from dataclasses import dataclass

from companion.engine.clock_commands import SLOT_CLOCK, seconds_used
from companion.rules.modes.slot.mode import Slot
from companion.rules.modes.slot.views import ActResult
from companion.rules.versions import CannotOpen
from companion.storage.journal_reader import JournalReader
from companion.storage.saved_tables import uid_of

COLUMNS = (
    "day",
    "group",
    "programme",
    "players",
    "finished",
    "minutes_planned",
    "minutes_used",
    "cards_missing",
)
FORMULA_SIGNS = tuple("=+-@＝＋－＠")


@dataclass(frozen=True)
class Group:
    slot: Slot
    seconds: float
    uid: str

    @property
    def cards_missing(self) -> int | None:
        return self.slot.tally.short_by if self.slot.tally.counted else None


def groups_by_day(journal: JournalReader, other_box: int = 0) -> dict[int, list[Group]]:
    """This box's own groups, or those that one restore brought from another."""
    days: dict[int, list[Group]] = {}
    boxes = journal.other_boxes()
    for table in (one for one in journal.tables_begun_by("group") if boxes.get(one, 0) == other_box):
        with suppress(CannotOpen):  # Saved tables names it
            if slot := journal.head(table)[1].state.slot:
                days.setdefault(slot.setup.day, []).append(
                    Group(
                        slot,
                        seconds_used(journal, table, SLOT_CLOCK) or 0,
                        uid_of(journal.secret_of(table) or ""),
                    )
                )
    return days


def as_csv(groups: list[Group]) -> bytes:
    """The report as CSV, with a byte order mark, without which Excel misreads UTF-8."""
    games = max((len(group.slot.records) for group in groups), default=0)
    heads = [f"{column}_{game + 1}" for game in range(games) for column in ("game", "result", "minutes")]
    sheet = io.StringIO()
    # Quoted throughout, so that a spreadsheet which splits at semicolons finds no new cell inside one.
    writer = csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow([*COLUMNS, *heads])
    for group in groups:
        cells = [*_cells_of(group), *(cell for record in group.slot.records for cell in _cells_for(record))]
        writer.writerow(cells + [None] * (len(COLUMNS) + len(heads) - len(cells)))
    return sheet.getvalue().encode("utf-8-sig")


def _cells_of(group: Group) -> list[object]:
    slot, setup = group.slot, group.slot.setup
    programme, finished = _as_text(setup.programme or "own"), "yes" if slot.finished else "no"
    used = round(group.seconds / 60, 1)
    return [
        setup.day,
        slot.group,
        programme,
        slot.players,
        finished,
        setup.minutes,
        used,
        group.cards_missing,
    ]


def _cells_for(record: ActResult) -> list[object]:
    return [_as_text(record.game), record.result, round(record.seconds / 60, 1)]


def _as_text(text: str) -> str:
    """Escape a name from a pack, so that a spreadsheet cannot run it as a formula."""
    line = " ".join(text.replace(";", ",").split())
    return f"'{line}" if line.startswith(FORMULA_SIGNS) else line
