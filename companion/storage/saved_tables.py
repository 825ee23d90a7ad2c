"""One saved table, lifted out of a journal or put into one. Only the moves that stand are taken."""

import hashlib
import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from random import Random
from typing import Annotated, NamedTuple, Self

from pydantic import BaseModel, Field
from pydantic_core import from_json

from companion.engine.handler import Command
from companion.engine.position import Position
from companion.engine.views import saved_view
from companion.rules.fields import Name, Names
from companion.rules.state import State
from companion.rules.versions import CannotOpen
from companion.storage.journal import CorruptJournal, Entry, load_state

TRAIL = """
WITH RECURSIVE trail (id) AS (
    SELECT * FROM (SELECT coalesce(restores, id) FROM entries WHERE table_id = ? ORDER BY id DESC LIMIT 1)
    UNION SELECT follows FROM entries JOIN trail USING (id)
)
SELECT command, draws, state FROM entries WHERE id IN trail ORDER BY id
"""

LOTS = re.compile(r'"lots":\[[\d, ]*\]')

Count = Annotated[int, Field(ge=0, le=10**9)]


class Move(NamedTuple):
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
    moves: list[Move]

    @classmethod
    def of(cls, position: Position) -> Self:
        """Where a table stands, without the way there."""
        move = Move('{"do": "seat"}', "{}", position.state.model_dump_json())
        names = position.names.by_seat
        return cls(
            number=position.table, opened=1, seed=position.secret, names=names, clocks={}, moves=[move]
        )

    @property
    def fingerprint(self) -> bytes:
        digest = hashlib.sha256(repr(sorted(self.names.items())).encode())
        for move in self.moves:
            digest.update(LOTS.sub("", move.state).encode())
        return digest.digest()

    def without_secrets(self) -> Self:
        """As it stood before the round under way, and without the seed from which its draws follow."""
        moves = list(self.moves)
        while moves and _may_hold_secrets(moves[-1]):
            moves.pop()
        if moves and (lots := _unread_lots(load_state(moves[-1].state))):
            others = json.dumps(Random(f"{self.seed}/backup").sample(sorted(lots), len(lots)))
            moves = [Move(move.command, "{}", LOTS.sub(f'"lots":{others}', move.state)) for move in moves]
        return self.model_copy(update={"moves": moves, "seed": None})

    def require_whole(self, editions: set[str]) -> None:
        """Raises ValueError for a damaged table, and CannotOpen for one that this version cannot play."""
        if not self.moves:
            raise ValueError("it has no moves")
        for move in self.moves:
            Command.model_validate_json(move.command)
            if not isinstance(from_json(move.state), dict):
                raise ValueError("a state is not a JSON object")
        for move in self.moves:
            state = load_state(move.state)
            if state.edition not in (None, *editions) or not self.names.keys() >= set(state.party.seats):
                raise ValueError("its pack or one of its players is missing")
        saved_view(Position(self.number, "", Names(self.names), Entry(0, {}, state, None), 0))


def _may_hold_secrets(move: Move) -> bool:
    try:
        state = load_state(move.state)
    except CannotOpen:
        return True
    return state.playing or getattr(state.game, "phase", None) == "unveiling"


def _unread_lots(state: State) -> list[int]:
    """They break ties at a journey's end. Until then a backup gets others, drawn as fairly."""
    journey = state.journey
    return journey.lots if journey and journey.stage(state.party) in ("inn", "path", "encounter") else []


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """One steady view of a journal, which changes nothing and never holds up its writer."""
    if not path.exists() or not path.stat().st_size:  # SQLite would delete the log beside an empty file
        raise CorruptJournal("the file is empty or gone")
    address = f"{path.absolute().as_uri()}?mode=ro"
    with closing(sqlite3.connect(address, uri=True, isolation_level=None, timeout=1)) as db:
        db.execute("BEGIN")
        yield db


def table_numbers(db: sqlite3.Connection) -> list[int]:
    return [number for (number,) in db.execute("SELECT id FROM tables ORDER BY id")]


def editions_in(db: sqlite3.Connection) -> Iterator[str]:
    return (stored for (stored,) in db.execute("SELECT pack FROM packs"))


def last_entry_in(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT coalesce(max(id), 0) FROM entries").fetchone()[0])


def state_in_play(db: sqlite3.Connection) -> State:
    last_opened = "SELECT id FROM tables ORDER BY opened DESC LIMIT 1"
    query = f"SELECT state FROM entries WHERE table_id = ({last_opened}) ORDER BY id DESC LIMIT 1"
    row = db.execute(query).fetchone()
    with suppress(CannotOpen):  # the box then starts with nobody seated
        return load_state(row[0]) if row else State()
    return State()


def read_table(db: sqlite3.Connection, number: int) -> SavedTable:
    seed, opened = db.execute("SELECT secret, opened FROM tables WHERE id = ?", [number]).fetchone()
    return SavedTable.model_construct(
        number=number,
        opened=opened,
        seed=seed,
        names=dict(db.execute("SELECT seat, name FROM names WHERE table_id = ?", [number])),
        clocks=dict(db.execute("SELECT name, seconds_left FROM clocks WHERE table_id = ?", [number])),
        moves=[Move(*row) for row in db.execute(TRAIL, [number])],
    )


def write_table(db: sqlite3.Connection, saved: SavedTable, seed: str) -> None:
    """Inside a transaction. The table keeps its number if that is free."""
    taken = db.execute("SELECT 1 FROM tables WHERE id = ?", [saved.number]).fetchone()
    row = None if taken else saved.number, seed, saved.opened
    table = db.execute("INSERT INTO tables (id, secret, opened) VALUES (?, ?, ?)", row).lastrowid
    db.executemany("INSERT INTO names VALUES (?, ?, ?)", [(table, *named) for named in saved.names.items()])
    db.executemany("INSERT INTO clocks VALUES (?, ?, ?)", [(table, *left) for left in saved.clocks.items()])
    query = "INSERT INTO entries (table_id, command, draws, state, follows) VALUES (?, ?, ?, ?, ?)"
    follows = None
    for move in saved.moves:
        follows = db.execute(query, (table, *move, follows)).lastrowid
