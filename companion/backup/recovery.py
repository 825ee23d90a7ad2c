"""Opening the journal, and setting a damaged one aside in damaged/N with its log and its backups."""

import logging
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from companion.decks.store import DeckStore
from companion.engine.position import Position
from companion.engine.table import Table
from companion.errors import BadInput
from companion.files import sync_folder
from companion.packs.schema import Pack
from companion.rules.versions import CannotOpen
from companion.storage.journal import FORMAT, CorruptJournal, Journal, NotSaved, load_state
from companion.storage.quarantine import DAMAGED, quarantine
from companion.storage.saved_tables import SavedTable, editions_in, read_table, reading, write_table

log = logging.getLogger(__name__)

JOURNAL, BACKUPS = "journal.sqlite", "backups"
ENDINGS = ("", "-wal", "-shm")
SETTLED = "settled"
"""An empty file in damaged/N, once the GM has taken up the offer or turned it down."""


def is_corrupt(error: sqlite3.Error) -> bool:
    """Whether the error means a corrupt file, and not a full, locked or read-only disk, or our own bug."""
    if (code := getattr(error, "sqlite_errorcode", None)) is not None:
        return code & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
    return isinstance(error, CorruptJournal | sqlite3.OperationalError)  # the second: text that is not UTF-8


def require_sound(db: sqlite3.Connection) -> None:
    """Reads every page. SQLite checks its own structure, but not the text in it."""
    garbled = """SELECT 1 FROM entries WHERE NOT (json_valid(command) AND json_valid(state))
                 UNION ALL SELECT 1 FROM packs WHERE NOT json_valid(pack)"""
    _require_whole_pages(db)
    _require_our_columns(db)
    if db.execute(garbled).fetchone():
        raise CorruptJournal("the file is damaged")


def _require_our_columns(db: sqlite3.Connection) -> None:
    """Those of format 1, which every later format has too."""
    query = "SELECT t.name || '.' || c.name FROM sqlite_schema t, pragma_table_info(t.name) c"
    with closing(Journal(None)) as empty:
        if not {*empty.connection.execute(query)} <= {*db.execute(query)}:
            raise CorruptJournal("the file is damaged")


def _require_whole_pages(db: sqlite3.Connection) -> None:
    if db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        raise CorruptJournal("the file is damaged")


@contextmanager
def opened(data: Path, table_on: Callable[[Journal], Table]) -> Iterator[Table]:
    """Reads only the table in play, so that a year of games does not slow the start."""
    try:
        table = _resumed(data, table_on)
        if table is None:
            _begin_again(data, lambda journal: None)
            table = table_on(Journal(data / JOURNAL))
    except (sqlite3.Error, NotSaved) as error:
        cause = error.__cause__ or error
        raise BadInput(f"{data / JOURNAL} cannot be opened: {cause}. Check that its disk has room.") from None
    with closing(table.handler.journal):
        yield table


def start_afresh(table: Table, data: Path) -> None:
    """On the writer's thread. The table in play goes on in a new journal, with its undo if readable."""
    handler, position = table.handler, table.handler.position

    def carry_over(journal: Journal) -> None:
        if position.table:
            saved, editions = _what_is_left(table)
            write_table(journal.connection, saved, position.secret)
            for edition in editions.items():
                journal.keep_pack(*edition)

    _begin_again(data, carry_over)
    handler.journal.reopen()
    if position.table:
        saved = Position.saved(handler.journal, position.table)
        handler.position = replace(position, entry=saved.entry, revision=saved.revision)
        with handler.journal.transaction():
            handler.timekeeper.save()
            handler.slot_timekeeper.save()


def quarantine_corrupt_decks(data: Path) -> Path | None:
    """So that a restore has somewhere to put its own."""
    store = DeckStore(data).folder
    try:
        for file in store.glob("*.sqlite"):
            with reading(file) as db:
                _require_whole_pages(db)
    except sqlite3.Error as error:
        if is_corrupt(error):
            return quarantine([store], data, prefix="decks-")
    return None


def traces_of_games(data: Path) -> list[Path]:
    """With any of these there, a journal that is gone is damage, and not a first start."""
    named = [*(data / f"{JOURNAL}{ending}" for ending in ENDINGS), data / BACKUPS]
    return [path for path in named if path.exists()]


def unsettled(data: Path) -> list[Path]:
    """The folders whose games have yet to be offered back, the newest first."""
    folders = sorted((data / DAMAGED).glob("[0-9]*"), key=lambda path: path.name.zfill(9), reverse=True)
    return [folder for folder in folders if not (folder / SETTLED).exists()]


def _resumed(data: Path, table_on: Callable[[Journal], Table]) -> Table | None:
    if not _looks_like_a_journal(data / JOURNAL):
        return None
    journal = Journal(data / JOURNAL)
    try:
        return table_on(journal)
    except sqlite3.Error as error:
        with closing(journal):  # only after the move, or closing would write the log into the file
            if not is_corrupt(error):
                raise
            _quarantine_journal(data)
        return None


def _looks_like_a_journal(path: Path) -> bool:
    try:
        with reading(path) as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version <= FORMAT:
                _require_our_columns(db)
            return bool(version > 0)
    except sqlite3.Error as error:
        return not is_corrupt(error)


def _what_is_left(table: Table) -> tuple[SavedTable, dict[str, str]]:
    position, pack, db = (
        table.handler.position,
        table.pack_version.links.pack,
        table.handler.journal.connection,
    )
    in_memory = SavedTable.of(position), {pack.edition: pack.stored}
    with suppress(sqlite3.Error, ValueError, CannotOpen):
        saved = read_table(db, position.table).model_copy(update={"names": position.names.by_seat})
        editions = sound_editions(db) | in_memory[1]
        saved.require_whole(set(editions))
        if load_state(saved.moves[-1].state) == position.state:
            return saved, editions
    return in_memory


def sound_editions(db: sqlite3.Connection) -> dict[str, str]:
    """An edition is named by its own hash, so a damaged one passes for no other."""
    editions = {}
    with suppress(sqlite3.Error):
        for stored in editions_in(db):
            with suppress(ValueError):
                editions[Pack.restored(stored).edition] = stored
    return editions


def _begin_again(data: Path, fill: Callable[[Journal], None]) -> None:
    """The new journal takes its name only once it is whole, so an empty file always means damage."""
    draft = data / f".{JOURNAL}.draft"
    for left_over in data.glob(f"{draft.name}*"):
        left_over.unlink()
    with closing(Journal(draft)) as journal:
        with journal.transaction():
            fill(journal)
        journal.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # closing would fail in silence
    _quarantine_journal(data)
    draft.rename(data / JOURNAL)
    sync_folder(data)


def _quarantine_journal(data: Path) -> None:
    """The backups go along, or those of the new journal would push them out."""
    if present := traces_of_games(data):
        folder = quarantine(present, data, prefix="")
        log.warning("The saved games were damaged. They are set aside in %s: see Menu, Backups.", folder)
