"""The journal is the save file. Every entry holds a command, its draws and the state after it."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from companion.errors import BadInput
from companion.rules.fields import Names
from companion.rules.refusal import Refusal
from companion.rules.state import State
from companion.storage.deltas import StateText
from companion.storage.journal_reader import Entry, JournalReader
from companion.storage.schema import FORMAT, GIVEN, MOVED, PHONE, UNFINISHED, bring_up_to_date, format_of
from companion.text.translation import gettext

MAX_STATE_CHARACTERS = 1_000_000
"""A round that goes on for some ten thousand moves. Every move copies the state."""
INSERT_ENTRY = "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?) RETURNING id"


class NotSaved(Exception):
    """The journal could not be written, so nothing happened."""


class Journal(JournalReader):
    """Used by one thread at a time. Write only inside `transaction`."""

    def __init__(self, path: Path | None) -> None:
        """With no path it lives in memory."""
        self.path = path
        self._open()

    def _open(self) -> None:
        try:
            self._connect(exclusive=False)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname != "SQLITE_IOERR_SHMSIZE":
                raise
            self._connect(exclusive=True)

    def _connect(self, exclusive: bool) -> None:
        self.exclusive = exclusive
        """The disk had no room for SQLite's shared-memory file, so no other connection can be opened."""
        self.connection = sqlite3.connect(
            self.path or ":memory:", isolation_level=None, check_same_thread=False
        )
        try:
            if exclusive:
                self.connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            if format_of(self.connection) > FORMAT:
                raise BadInput(
                    gettext(
                        "%(path)s was saved by a newer Table Companion: upgrade to open it.", path=self.path
                    )
                )
            self.connection.execute("PRAGMA journal_mode = WAL")
            self.connection.execute("PRAGMA synchronous = FULL")
            bring_up_to_date(self.connection)
        except BaseException:
            self.close()
            raise

    def reopen(self) -> None:
        self.close()
        self._open()

    def flush(self) -> None:
        """Write the log into the file. Closing does that too, but fails in silence."""
        self.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.connection.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        try:
            with self.connection:
                self.connection.execute("BEGIN")
                yield
        except sqlite3.Error as error:
            raise NotSaved(
                gettext("The move could not be saved, so it was not made: %(cause)s.", cause=error)
            ) from error

    def new_table(self, secret: str) -> int:
        table: int = self._one("INSERT INTO tables (secret, opened) VALUES (?, 0) RETURNING id", secret)
        self.open_table(table)
        return table

    def open_table(self, table: int) -> None:
        self.connection.execute(
            "UPDATE tables SET opened = (SELECT max(opened) + 1 FROM tables) WHERE id = ?", [table]
        )

    def put_last(self, table: int) -> None:
        self.connection.execute("UPDATE tables SET opened = 0 WHERE id = ?", [table])

    def withdraw(self, table: int) -> None:
        """Mark a table as seated by mistake, by changing the command that began it."""
        first = "SELECT min(id) FROM entries WHERE table_id = ?"
        query = f"UPDATE entries SET command = ? WHERE id = ({first})"
        self.connection.execute(query, [json.dumps({"do": "withdrawn"}), table])

    def keep_names(self, table: int, names: Names) -> None:
        rows = [(table, seat, name) for seat, name in names.by_seat.items()]
        self.connection.executemany("REPLACE INTO names VALUES (?, ?, ?)", rows)

    def append(
        self,
        table: int,
        command: Mapping[str, object],
        draws: Mapping[str, object],
        state: State,
        follows: Entry | None = None,
    ) -> Entry:
        if len(whole := state.model_dump_json()) > MAX_STATE_CHARACTERS:
            raise Refusal("table.too_long")
        stored, text = follows.text.followed_by(whole) if follows else (whole, StateText(whole))
        earlier = follows.id if follows else None
        entry = self._one(INSERT_ENTRY, table, json.dumps(command), json.dumps(draws), stored, earlier, None)
        return Entry(entry, dict(command), state, earlier, text)

    def amend(self, entry: Entry, state: State) -> Entry:
        """Change the entry that stands, so that no revision tells of it."""
        if len(whole := state.model_dump_json()) > MAX_STATE_CHARACTERS:
            raise Refusal("table.too_long")
        self.connection.execute("UPDATE entries SET state = ? WHERE id = ?", (whole, entry.id))
        return Entry(entry.id, entry.command, state, entry.follows, StateText(whole))

    def append_undo(self, table: int, restores: int) -> int:
        entry: int = self._one(INSERT_ENTRY, table, json.dumps({"do": "undo"}), "{}", "{}", None, restores)
        return entry

    def discard_unfinished(self) -> None:
        """Clear away what a restore that was cut short left."""
        unfinished = f"SELECT id FROM tables WHERE opened = {UNFINISHED}"
        self.connection.execute(f"DELETE FROM entries WHERE table_id IN ({unfinished})")
        self.connection.execute(f"DELETE FROM tables WHERE id IN ({unfinished})")

    def keep_counter(self, table: int, name: str, value: float) -> None:
        self.connection.execute("REPLACE INTO clocks VALUES (?, ?, ?)", [table, name, value])

    def keep_phones(
        self, table: int, seats: Mapping[str, int], given: Mapping[int, int], moved: Mapping[int, int]
    ) -> None:
        """In place of any others, of any table."""
        for prefix, counters in (PHONE, seats), (GIVEN, given), (MOVED, moved):
            self.connection.execute("DELETE FROM clocks WHERE name LIKE ?", [f"{prefix}%"])
            for name, value in counters.items():
                self.keep_counter(table, f"{prefix}{name}", value)

    def keep_pack(self, edition: str, stored: str) -> None:
        self.connection.execute("INSERT OR IGNORE INTO packs VALUES (?, ?)", [edition, stored])

    def keep_receipt(self, receipt: str) -> None:
        self.connection.execute("INSERT INTO receipts VALUES (?)", [receipt])
