"""One saved table, lifted out of a journal or put into one. Only the moves that stand are taken."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from pydantic import BaseModel, Field

from companion.rules.fields import Name
from companion.storage.journal import Journal
from companion.storage.journal_reader import JournalReader
from companion.storage.schema import UNFINISHED

Count = Annotated[int, Field(ge=0, le=10**9)]


class SavedMove(NamedTuple):
    """Each is JSON, exactly as it was journalled. The state may be a delta on that of the move before."""

    command: str
    draws: str
    state: str


class TableHead(BaseModel):
    number: Annotated[Count, Field(ge=1)]
    uid: Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")] | None = None
    """The same for every copy of the table, on any box. Format 1 has none."""
    opened: Count
    seed: str | None
    names: dict[Count, Name]
    clocks: dict[str, Annotated[float, Field(ge=0, allow_inf_nan=False)]]


@dataclass(frozen=True)
class SavedTable:
    head: TableHead
    moves: Callable[[], Iterator[SavedMove]]
    """Reads them afresh at each call, since they may not fit in memory."""


def uid_of(seed: str) -> str:
    """A table that was restored without its seed has a new one, which begins with its old uid."""
    return seed.partition(":")[0] if ":" in seed else hashlib.sha256(seed.encode()).hexdigest()[:16]


def move_at(journal: JournalReader, entry: int) -> SavedMove:
    query = "SELECT command, draws, state FROM entries WHERE id = ?"
    return SavedMove(*journal.connection.execute(query, [entry]).fetchone())


def read_head(journal: JournalReader, number: int) -> TableHead:
    db = journal.connection
    seed, opened = db.execute("SELECT secret, opened FROM tables WHERE id = ?", [number]).fetchone()
    return TableHead.model_construct(
        number=number,
        uid=uid_of(seed),
        opened=opened,
        seed=seed,
        names=dict(db.execute("SELECT seat, name FROM names WHERE table_id = ?", [number])),
        clocks=dict(db.execute("SELECT name, seconds_left FROM clocks WHERE table_id = ?", [number])),
    )


def read_table(journal: JournalReader, number: int) -> SavedTable:
    head, trail = read_head(journal, number), journal.trail(number)
    return SavedTable(head, lambda: (move_at(journal, entry) for entry in trail))


class TableWriter:
    """Adds a table in steps, each inside a transaction. Nothing lists it until the last."""

    def __init__(self, journal: Journal, head: TableHead, seed: str) -> None:
        """It keeps its number if that is free."""
        self._db, self._head = journal.connection, head
        self._last_entry: int | None = None
        taken = self._db.execute("SELECT 1 FROM tables WHERE id = ?", [head.number]).fetchone()
        query = "INSERT INTO tables (id, secret, opened) VALUES (?, ?, ?) RETURNING id"
        self.table: int = self._db.execute(
            query, (None if taken else head.number, seed, UNFINISHED)
        ).fetchone()[0]

    def add(self, moves: Iterable[SavedMove]) -> None:
        query = "INSERT INTO entries (table_id, command, draws, state, follows) VALUES (?, ?, ?, ?, ?)"
        for move in moves:
            self._last_entry = self._db.execute(query, (self.table, *move, self._last_entry)).lastrowid

    def finish(self) -> None:
        db, table, head = self._db, self.table, self._head
        db.executemany(
            "INSERT INTO names VALUES (?, ?, ?)", [(table, *named) for named in head.names.items()]
        )
        db.executemany(
            "INSERT INTO clocks VALUES (?, ?, ?)", [(table, *left) for left in head.clocks.items()]
        )
        db.execute("UPDATE tables SET opened = ? WHERE id = ?", (head.opened, table))


def write_table(journal: Journal, saved: SavedTable, seed: str) -> None:
    """Add a table in one go, inside a transaction."""
    writer = TableWriter(journal, saved.head, seed)
    writer.add(saved.moves())
    writer.finish()
