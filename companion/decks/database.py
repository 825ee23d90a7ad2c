"""The taught decks' SQLite file: its tables, its migration, and one transaction on it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from companion.errors import BadInput
from companion.text.translation import gettext

FORMAT = 2

TO_FORMAT_1 = (
    "CREATE TABLE decks (name TEXT PRIMARY KEY)",
    """CREATE TABLE cards (
        deck TEXT NOT NULL REFERENCES decks ON UPDATE CASCADE ON DELETE CASCADE,
        id TEXT NOT NULL,
        card TEXT NOT NULL,
        cache BLOB,
        face BLOB NOT NULL,
        photo BLOB,
        PRIMARY KEY (deck, id)
    )""",
)
TO_FORMAT_2 = (
    "ALTER TABLE decks RENAME COLUMN name TO key",  # only joins a deck to its cards
    "ALTER TABLE decks ADD COLUMN id TEXT",  # what saved games know it by; null while its cards arrive
    "ALTER TABLE decks ADD COLUMN name TEXT",  # null until then too, and again once it is deleted
    "ALTER TABLE decks ADD COLUMN last_cards TEXT",  # the card ids of a deleted deck, as JSON
    "UPDATE decks SET id = key, name = key",
)
MIGRATIONS = TO_FORMAT_1, TO_FORMAT_2


@contextmanager
def transaction(file: Path, *, write: bool) -> Iterator[sqlite3.Connection]:
    """Merely looking leaves no file behind."""
    if write:
        file.parent.mkdir(parents=True, exist_ok=True)
    where = file if write or file.exists() else ":memory:"
    try:
        with closing(sqlite3.connect(where, timeout=30, isolation_level=None)) as db, db:
            _bring_up_to_date(db, file)
            db.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL;")
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield db
    except sqlite3.DatabaseError as error:
        raise BadInput(
            gettext("The decks in %(path)s cannot be used: %(cause)s.", path=file, cause=error)
        ) from error


def _bring_up_to_date(db: sqlite3.Connection, file: Path) -> None:
    if (found := _format_of(db)) > FORMAT:
        raise BadInput(
            gettext("%(path)s was made by a newer Table Companion; update this one to use it.", path=file)
        )
    if found < FORMAT:
        db.executescript("PRAGMA auto_vacuum = FULL; BEGIN IMMEDIATE;")
        for migration in MIGRATIONS[_format_of(db) :]:  # another process may have got there first
            for statement in migration:
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {FORMAT}")
        db.commit()


def _format_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])
