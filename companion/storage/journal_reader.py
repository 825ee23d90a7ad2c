"""Reading the journal. Pages, backups and commands each open a reader of their own, so no tap waits."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any
from zlib import crc32

from pydantic_core import from_json, to_json

from companion.rules.fields import Names
from companion.rules.state import State
from companion.rules.versions import CannotOpen
from companion.storage.deltas import StateText, applied, is_delta
from companion.storage.integrity import CorruptFile, read_only
from companion.storage.schema import GIVEN, JOURNAL, MOVED, OTHER_BOX, PHONE, UNFINISHED
from companion.text.translation import gettext

FINISHED = f"tables WHERE opened != {UNFINISHED}"
EARLIER = "SELECT state, follows FROM entries WHERE id = ? AND coalesce(follows, 0) < id"
TRAIL = """
WITH RECURSIVE trail (id) AS (
    SELECT * FROM (SELECT coalesce(restores, id) FROM entries WHERE table_id = ? ORDER BY id DESC LIMIT 1)
    UNION SELECT follows FROM entries JOIN trail USING (id) WHERE follows IS NOT NULL
)
SELECT id FROM trail ORDER BY id
"""


@dataclass(frozen=True)
class Entry:
    id: int
    command: dict[str, Any]
    state: State
    follows: int | None
    text: StateText


def load_state(text: str) -> State:
    """Raises CorruptFile for what is not a JSON object, and CannotOpen for one that does not fit."""
    return State.load(json_object(text))


def json_object(text: object) -> dict[str, Any]:
    with suppress(ValueError):  # its message may quote the state
        if isinstance(text, str) and isinstance(parsed := from_json(text), dict):
            return parsed
    raise CorruptFile(gettext("a saved move is damaged"))


class JournalReader:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def tables(self, most: int) -> list[int]:
        """The last opened first. Order is counted, because an offline Pi does not know the date."""
        query = f"SELECT id FROM {FINISHED} ORDER BY opened DESC LIMIT ?"
        return [table for (table,) in self.connection.execute(query, [most])]

    def tables_begun_by(self, *commands: str) -> list[int]:
        """The oldest first."""
        first = "SELECT command FROM entries WHERE table_id = tables.id ORDER BY entries.id LIMIT 1"
        rows = self.connection.execute(f"SELECT id, ({first}) FROM {FINISHED} ORDER BY id")
        return [table for table, command in rows if json_object(command).get("do") in commands]

    def other_boxes(self) -> dict[int, int]:
        """For each table that came from another box, the number of the restore that brought it."""
        query = "SELECT table_id, CAST(seconds_left AS INTEGER) FROM clocks WHERE name = ?"
        return dict(self.connection.execute(query, [OTHER_BOX]))

    def own_slot_tables(self) -> list[int]:
        """The oldest first."""
        others = self.other_boxes()
        return [table for table in self.tables_begun_by("slots", "group") if table not in others]

    def secret_of(self, table: int) -> str | None:
        secret: str | None = self._one(f"SELECT secret FROM {FINISHED} AND id = ?", table)
        return secret

    def names_at(self, table: int) -> Names:
        return Names(
            dict(self.connection.execute("SELECT seat, name FROM names WHERE table_id = ?", [table]))
        )

    def entry(self, entry_id: int) -> Entry:
        query = "SELECT command, state, follows FROM entries WHERE id = ?"
        command, state, follows = self._required_row(query, entry_id)
        stored, text = json_object(state), StateText(state)
        if is_delta(stored):
            text = self._worked_out(state, follows)
            stored = json_object(text.whole)
        return Entry(entry_id, json_object(command), State.load(stored), follows, text)

    def head(self, table: int) -> tuple[int, Entry]:
        """The id of the table's last entry, and the entry that stands: after an undo they differ."""
        query = "SELECT id, coalesce(restores, id) FROM entries WHERE table_id = ? ORDER BY id DESC LIMIT 1"
        last, standing = self._required_row(query, table)
        return last, self.entry(standing)

    def counter(self, table: int, name: str) -> float | None:
        """A number that is kept beside the entries, where no undo changes it: mostly a clock's seconds."""
        query = "SELECT seconds_left FROM clocks WHERE table_id = ? AND name = ?"
        value: float | None = self._one(query, table, name)
        return value

    def phones_at(self, table: int) -> tuple[dict[str, int], dict[int, int], dict[int, int]]:
        """As `keep_phones` was given them."""

        def counters(prefix: str) -> dict[str, int]:
            query = "SELECT name, seconds_left FROM clocks WHERE table_id = ? AND name LIKE ?"
            rows = self.connection.execute(query, [table, f"{prefix}%"])
            return {name.removeprefix(prefix): int(value) for name, value in rows}

        def by_seat(prefix: str) -> dict[int, int]:
            return {int(seat): value for seat, value in counters(prefix).items() if seat.isdecimal()}

        return counters(PHONE), by_seat(GIVEN), by_seat(MOVED)

    def pack(self, edition: str) -> str:
        stored: str = self._one("SELECT pack FROM packs WHERE edition = ?", edition)
        return stored

    def has_receipt(self, receipt: str) -> bool:
        return bool(self._one("SELECT 1 FROM receipts WHERE id = ?", receipt))

    def trail(self, table: int) -> list[int]:
        """The ids of the entries that stand, the oldest first. What was undone is not among them."""
        return [entry for (entry,) in self.connection.execute(TRAIL, [table])]

    def table_numbers(self) -> list[int]:
        return [number for (number,) in self.connection.execute(f"SELECT id FROM {FINISHED} ORDER BY id")]

    def stored_packs(self) -> Iterator[str]:
        return (stored for (stored,) in self.connection.execute("SELECT pack FROM packs"))

    def last_entry(self) -> int:
        return int(self._one("SELECT coalesce(max(id), 0) FROM entries"))

    def names_hash(self) -> int:
        return crc32(to_json(self.connection.execute("SELECT * FROM names ORDER BY 1, 2").fetchall()))

    def state_in_play(self) -> State:
        """The state with which the box would start."""
        for table in self.tables(most=1):
            with suppress(CannotOpen):
                return self.head(table)[1].state
        return State()

    def _worked_out(self, text: str, follows: int) -> StateText:
        """Go back to the last whole state, and apply the deltas since."""
        deltas, length = [], 0
        while is_delta(stored := json_object(text)):
            deltas.append(stored)
            length += len(text)
            text, follows = self._required_row(EARLIER, follows)
        try:
            return StateText(to_json(reduce(applied, reversed(deltas), stored)).decode(), length)
        except ValueError:
            raise CorruptFile(gettext("a saved move is damaged")) from None

    def _required_row(self, query: str, *values: object) -> Any:
        if (row := self.connection.execute(query, values).fetchone()) is None:
            raise CorruptFile(gettext("a saved move is missing"))
        return row

    def _one(self, query: str, *values: object) -> Any:
        rows = self.connection.execute(query, values).fetchall()
        return rows[0][0] if rows else None


@contextmanager
def read_journal(folder: Path) -> Iterator[JournalReader]:
    with read_only(folder / JOURNAL) as db:
        yield JournalReader(db)
