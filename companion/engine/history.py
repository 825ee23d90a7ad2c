"""What the journal remembers of a table: its line in the list of saved ones, and its chronicle.

These are made from a reader of the journal, never on the command queue.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from companion.engine.position import Position
from companion.engine.views import Json, as_json, view_of
from companion.packs.versions import PackVersion, PackVersions
from companion.rules.changes import changes_between
from companion.rules.fields import Names
from companion.rules.game import Game, Viewer
from companion.rules.state import State
from companion.rules.versions import CannotOpen
from companion.storage.journal_reader import JournalReader
from companion.storage.schema import SEATED_ON


@dataclass(frozen=True)
class TableSummary:
    table: int
    players: list[str]
    view: Json | None = None
    rounds: int = 0
    cannot_open: str | None = None
    """The reason, for a table that has no view."""


@dataclass(frozen=True)
class Chapter:
    """A game that was played to its end, as it declares itself."""

    game: str
    title_key: str
    result: str
    lines: list[Json]
    card: str | None
    reader: str | None
    terrain: str | None
    changes: list[Json]
    pack_version: PackVersion


@dataclass(frozen=True)
class Chronicle:
    view: Json
    chapters: list[Chapter]
    pack_version: PackVersion
    players: list[str]
    """Those at the table; for a slot that is over, those who were."""
    seated_on: date | None
    has_gaps: bool
    """Some rounds are of a game that this version cannot open."""


def saved_tables(journal: JournalReader, most: int) -> list[TableSummary]:
    """The saved tables, the one in play first. Those that were only set up for slots are left out."""
    set_ups = set(journal.tables_begun_by("slots", "withdrawn"))
    tables = journal.tables(most + len(set_ups))
    worth_listing = tables[:1] + [table for table in tables[1:] if table not in set_ups]
    return [_summary(journal, table) for table in worth_listing[:most]]


def chronicle_of(journal: JournalReader, packs: PackVersions, table: int, unveiling: bool) -> Chronicle:
    """Raises Refusal if there is no such table, and CannotOpen if this version cannot read it.

    While the table's last move is being unveiled, the chronicle stops before it.
    """
    position, trail = Position.saved(journal, table), journal.trail(table)
    if unveiling and trail[1:]:
        trail.pop()
        position = replace(position, entry=journal.entry(trail[-1]))
    names, chapters, seats, has_gaps = position.names, [], list[int](), False
    for state in _last_of_each_round(journal, trail):
        if state is None:
            has_gaps = True
            continue
        seats = state.party.seats or seats
        if state.game and state.game.over and not state.game_on:
            chapters.append(_chapter(state, state.game, names, packs.of(state)))
    day = journal.counter(table, SEATED_ON)
    return Chronicle(
        view=_public_json(position),
        chapters=chapters,
        pack_version=packs.of(position.state),
        players=[names.by_seat[seat] for seat in seats],
        seated_on=date.fromordinal(int(day)) if day and 1 <= day <= date.max.toordinal() else None,
        has_gaps=has_gaps,
    )


def _summary(journal: JournalReader, table: int) -> TableSummary:
    try:
        position = Position.saved(journal, table)
    except CannotOpen as reason:
        return TableSummary(table, list(journal.names_at(table).by_seat.values()), cannot_open=str(reason))
    view = _public_json(position)
    return TableSummary(table, list(view["players"]), view, position.state.rounds)


def _public_json(position: Position) -> Json:
    return as_json(view_of(position.state, Viewer.PUBLIC), position.names)


def _last_of_each_round(journal: JournalReader, trail: list[int]) -> Iterator[State | None]:
    """The last state of each round, the oldest first, or None where it cannot be opened.

    It bisects the entries, so most are never read.
    """

    def state_at(place: int) -> State | None:
        try:
            return journal.entry(trail[place]).state
        except CannotOpen:
            return None

    def between(
        first: int, at_first: State | None, last: int, at_last: State | None
    ) -> Iterator[State | None]:
        if at_first and at_last and _round_of(at_first) == _round_of(at_last):
            return
        if last <= first + 1:
            yield at_first
            return
        at_middle = state_at(middle := (first + last) // 2)
        yield from between(first, at_first, middle, at_middle)
        yield from between(middle, at_middle, last, at_last)

    newest = state_at(-1)
    yield from between(0, state_at(0), len(trail) - 1, newest)
    yield newest


def _round_of(state: State) -> tuple[int, bool]:
    return state.rounds, state.game is None


def _chapter(state: State, game: Game, names: Names, pack_version: PackVersion) -> Chapter:
    before = game.ledger_before_result
    return Chapter(
        game=game.name,
        title_key=game.title_key,
        result=str(game.result),
        lines=[as_json(line, names) for line in game.chronicle_lines()],
        card=game.round_card,
        reader=names.by_seat[before.reader] if before and before.reader is not None else None,
        terrain=state.journey.terrain if state.journey else None,
        changes=[as_json(change, names) for change in changes_between(before or state.party, state.party)],
        pack_version=pack_version,
    )
