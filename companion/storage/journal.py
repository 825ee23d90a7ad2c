"""The journal is the save file. Every entry holds a command, its draws and the whole state after it."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from companion.errors import BadInput
from companion.rules.fields import Names
from companion.rules.state import State

FORMAT = 2

SCHEMA = f"""
BEGIN;
CREATE TABLE tables (id INTEGER PRIMARY KEY, secret TEXT NOT NULL, opened INTEGER NOT NULL);
CREATE TABLE names (table_id INTEGER, seat INTEGER, name TEXT NOT NULL, PRIMARY KEY (table_id, seat));
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    table_id INTEGER NOT NULL,
    command TEXT NOT NULL,
    draws TEXT NOT NULL,
    state TEXT NOT NULL,
    follows INTEGER,  -- the entry that stood before this one; none for a seating or an undo
    restores INTEGER  -- for an undo, the entry that stands again
);
CREATE INDEX entries_of_table ON entries (table_id, id);
CREATE TABLE clocks (table_id INTEGER, name TEXT, seconds_left REAL NOT NULL, PRIMARY KEY (table_id, name));
CREATE TABLE packs (edition TEXT PRIMARY KEY, pack TEXT NOT NULL);
CREATE TABLE receipts (id TEXT PRIMARY KEY) WITHOUT ROWID;
PRAGMA user_version = {FORMAT};
COMMIT;
"""
MIGRATIONS = {
    1: "",  # States gain a version, which format 1's reader would take for damage. No row changes.
}
"""The SQL that takes a journal from each format to the next."""


class NotSaved(Exception):
    """The journal could not be written, so nothing happened."""


class CorruptJournal(sqlite3.DatabaseError):
    """The file's bytes are wrong in a way that SQLite does not notice."""


def load_state(text: str) -> State:
    """Raises CorruptJournal for what is not a JSON object, and CannotOpen for one that does not fit."""
    return State.load(_json_object(text))


def _json_object(text: object) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):  # their messages may quote the state
        if isinstance(text, str) and isinstance(parsed := json.loads(text), dict):
            return parsed
    raise CorruptJournal("a saved move is damaged")


@dataclass(frozen=True)
class Entry:
    id: int
    command: dict[str, Any]
    state: State
    follows: int | None


class Journal:
    """Used by one thread at a time. Write only inside `transaction`."""

    def __init__(self, path: Path | None) -> None:
        """With no path it lives in memory."""
        self.path = path
        self._open()

    def _open(self) -> None:
        try:
            self._connect(cramped=False)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname != "SQLITE_IOERR_SHMSIZE":
                raise
            self._connect(cramped=True)

    def _connect(self, cramped: bool) -> None:
        self.cramped = cramped
        """The disk had no room for the file by which connections share a journal, so this is the only one."""
        self._db = sqlite3.connect(self.path or ":memory:", isolation_level=None, check_same_thread=False)
        try:
            if cramped:
                self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
            version = self._one("PRAGMA user_version")
            if version > FORMAT:
                raise BadInput(f"{self.path} was saved by a newer Table Companion: upgrade to open it.")
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute("PRAGMA synchronous = FULL")
            if version == 0:
                self._db.executescript(SCHEMA)
            for old in range(version or FORMAT, FORMAT):
                self._db.executescript(f"BEGIN; {MIGRATIONS[old]} PRAGMA user_version = {old + 1}; COMMIT;")
        except BaseException:
            self.close()
            raise

    @property
    def connection(self) -> sqlite3.Connection:
        """For moving whole tables between journals."""
        return self._db

    def reopen(self) -> None:
        self.close()
        self._open()

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        try:
            with self._db:
                self._db.execute("BEGIN")
                yield
        except sqlite3.Error as error:
            raise NotSaved(f"The move could not be saved, so it was not made: {error}.") from error

    def new_table(self, secret: str) -> int:
        table: int = self._one("INSERT INTO tables (secret, opened) VALUES (?, 0) RETURNING id", secret)
        self.open_table(table)
        return table

    def open_table(self, table: int) -> None:
        self._db.execute(
            "UPDATE tables SET opened = (SELECT max(opened) + 1 FROM tables) WHERE id = ?", [table]
        )

    def tables(self, most: int) -> list[int]:
        """The last opened first. Order is counted, because an offline Pi does not know the date."""
        return [
            table
            for (table,) in self._db.execute("SELECT id FROM tables ORDER BY opened DESC LIMIT ?", [most])
        ]

    def put_last(self, table: int) -> None:
        self._db.execute("UPDATE tables SET opened = 0 WHERE id = ?", [table])

    def tables_begun_by(self, *commands: str) -> list[int]:
        """The oldest first."""
        first = "SELECT command FROM entries WHERE table_id = tables.id ORDER BY entries.id LIMIT 1"
        rows = self._db.execute(f"SELECT id, ({first}) FROM tables ORDER BY id")
        return [table for table, command in rows if _json_object(command).get("do") in commands]

    def secret_of(self, table: int) -> str | None:
        secret: str | None = self._one("SELECT secret FROM tables WHERE id = ?", table)
        return secret

    def names_at(self, table: int) -> Names:
        return Names(dict(self._db.execute("SELECT seat, name FROM names WHERE table_id = ?", [table])))

    def keep_names(self, table: int, names: Names) -> None:
        rows = [(table, seat, name) for seat, name in names.by_seat.items()]
        self._db.executemany("REPLACE INTO names VALUES (?, ?, ?)", rows)

    def append(
        self,
        table: int,
        command: Mapping[str, object],
        draws: Mapping[str, object],
        state: State,
        *,
        follows: int | None = None,
        restores: int | None = None,
    ) -> int:
        row = table, json.dumps(command), json.dumps(draws), state.model_dump_json(), follows, restores
        entry: int = self._one("INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?) RETURNING id", *row)
        return entry

    def entry(self, entry_id: int) -> Entry:
        query = "SELECT command, state, follows FROM entries WHERE id = ?"
        command, state, follows = self._required_row(query, entry_id)
        return Entry(entry_id, _json_object(command), load_state(state), follows)

    def head(self, table: int) -> tuple[int, Entry]:
        """The id of the table's last entry, and the entry that stands: after an undo they differ."""
        query = "SELECT id, coalesce(restores, id) FROM entries WHERE table_id = ? ORDER BY id DESC LIMIT 1"
        last, standing = self._required_row(query, table)
        return last, self.entry(standing)

    def seconds_left(self, table: int, clock: str) -> float | None:
        query = "SELECT seconds_left FROM clocks WHERE table_id = ? AND name = ?"
        left: float | None = self._one(query, table, clock)
        return left

    def keep_seconds_left(self, table: int, clock: str, left: float) -> None:
        self._db.execute("REPLACE INTO clocks VALUES (?, ?, ?)", [table, clock, left])

    def pack(self, edition: str) -> str:
        stored: str = self._one("SELECT pack FROM packs WHERE edition = ?", edition)
        return stored

    def keep_pack(self, edition: str, stored: str) -> None:
        self._db.execute("INSERT OR IGNORE INTO packs VALUES (?, ?)", [edition, stored])

    def has_receipt(self, receipt: str) -> bool:
        return bool(self._one("SELECT 1 FROM receipts WHERE id = ?", receipt))

    def keep_receipt(self, receipt: str) -> None:
        self._db.execute("INSERT INTO receipts VALUES (?)", [receipt])

    def _required_row(self, query: str, *values: object) -> Any:
        if (row := self._db.execute(query, values).fetchone()) is None:
            raise CorruptJournal("a saved move is missing")
        return row

    def _one(self, query: str, *values: object) -> Any:
        rows = self._db.execute(query, values).fetchall()
        return rows[0][0] if rows else None
