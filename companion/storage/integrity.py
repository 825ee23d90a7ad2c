"""Tells a corrupt SQLite file from every other fault. Only a corrupt one is ever set aside."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from companion.storage.schema import FORMAT, SCHEMA, format_of
from companion.text.translation import gettext


class CorruptFile(sqlite3.DatabaseError):
    """The file's bytes are wrong in a way that SQLite does not notice."""


def is_corrupt(error: sqlite3.Error) -> bool:
    """Whether the error means a corrupt file, and not a full, locked or read-only disk, or our own bug."""
    if (code := getattr(error, "sqlite_errorcode", None)) is not None:
        return code & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
    return isinstance(error, CorruptFile | sqlite3.OperationalError)  # the second: text that is not UTF-8


@contextmanager
def read_only(path: Path) -> Iterator[sqlite3.Connection]:
    """A consistent, read-only view of a database, which never blocks writes."""
    if not path.exists() or not path.stat().st_size:  # SQLite would delete the log beside an empty file
        raise CorruptFile(gettext("the file is empty or gone"))
    address = f"{path.absolute().as_uri()}?mode=ro"
    with closing(sqlite3.connect(address, uri=True, isolation_level=None, timeout=1)) as db:
        db.execute("BEGIN")
        yield db


def require_whole_pages(db: sqlite3.Connection) -> None:
    if db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        raise CorruptFile(gettext("the file is damaged"))


def require_journal(db: sqlite3.Connection) -> None:
    """A quick check that the file is a journal. A newer format passes, for `Journal` to refuse."""
    query = "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c"
    with closing(sqlite3.connect(":memory:")) as empty:
        columns = {*empty.executescript(SCHEMA).execute(query)}
    if format_of(db) == 0 or (format_of(db) <= FORMAT and not columns <= {*db.execute(query)}):
        raise CorruptFile(gettext("the file is not a journal"))


def require_sound_journal(db: sqlite3.Connection) -> None:
    """Read every page. SQLite checks its own structure, but not the text in it."""
    garbled = """SELECT 1 FROM entries WHERE NOT (json_valid(command) AND json_valid(state))
                 UNION ALL SELECT 1 FROM packs WHERE NOT json_valid(pack)"""
    require_whole_pages(db)
    require_journal(db)
    if db.execute(garbled).fetchone():
        raise CorruptFile(gettext("the file is damaged"))
