"""One saved table, lifted out of a journal or put into one. Only the moves that stand are taken."""

from typing import Annotated, NamedTuple

from pydantic import BaseModel, Field

from companion.rules.fields import Name
from companion.storage.journal import Journal
from companion.storage.journal_reader import JournalReader

Count = Annotated[int, Field(ge=0, le=10**9)]


class SavedMove(NamedTuple):
    """Each is JSON, exactly as it was journalled."""

    command: str
    draws: str
    state: str


class SavedTable(BaseModel):
    number: Annotated[Count, Field(ge=1)]
    opened: Count
    seed: str | None
    names: dict[Count, Name]
    clocks: dict[str, Annotated[float, Field(ge=0, allow_inf_nan=False)]]
    moves: list[SavedMove]


def read_table(journal: JournalReader, number: int) -> SavedTable:
    db, move = journal.connection, "SELECT command, draws, state FROM entries WHERE id = ?"
    seed, opened = db.execute("SELECT secret, opened FROM tables WHERE id = ?", [number]).fetchone()
    return SavedTable.model_construct(
        number=number,
        opened=opened,
        seed=seed,
        names=dict(db.execute("SELECT seat, name FROM names WHERE table_id = ?", [number])),
        clocks=dict(db.execute("SELECT name, seconds_left FROM clocks WHERE table_id = ?", [number])),
        moves=[SavedMove(*row) for entry in journal.trail(number) for row in db.execute(move, [entry])],
    )


def write_table(journal: Journal, saved: SavedTable, seed: str) -> None:
    """Add a table to the journal, inside a transaction. It keeps its number if that is free."""
    db = journal.connection
    taken = db.execute("SELECT 1 FROM tables WHERE id = ?", [saved.number]).fetchone()
    row = None if taken else saved.number, seed, saved.opened
    table = db.execute("INSERT INTO tables (id, secret, opened) VALUES (?, ?, ?)", row).lastrowid
    db.executemany("INSERT INTO names VALUES (?, ?, ?)", [(table, *named) for named in saved.names.items()])
    db.executemany("INSERT INTO clocks VALUES (?, ?, ?)", [(table, *left) for left in saved.clocks.items()])
    query = "INSERT INTO entries (table_id, command, draws, state, follows) VALUES (?, ?, ?, ?, ?)"
    follows = None
    for move in saved.moves:
        follows = db.execute(query, (table, *move, follows)).lastrowid
