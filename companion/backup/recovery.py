"""Opening the journal, and setting a damaged one aside in damaged/N with its log and its backups."""

import logging
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from companion.backup.games import require_valid
from companion.decks.store import DeckStore
from companion.engine.table import Table
from companion.errors import BadInput
from companion.files import sync_folder
from companion.packs.schema import Pack
from companion.rules.versions import CannotOpen
from companion.storage.integrity import is_corrupt, read_only, require_journal, require_whole_pages
from companion.storage.journal import Journal, NotSaved
from companion.storage.journal_reader import JournalReader
from companion.storage.quarantine import DAMAGED, quarantine
from companion.storage.saved_tables import SavedMove, SavedTable, TableHead, read_table, write_table
from companion.storage.schema import JOURNAL
from companion.text.translation import gettext

log = logging.getLogger(__name__)

BACKUPS = "backups"
ENDINGS = ("", "-wal", "-shm")
DISMISSED = "settled"
"""An empty file in damaged/N, once the GM has restored from it or declined to."""


@contextmanager
def open_table(data: Path, table_on: Callable[[Journal], Table]) -> Iterator[Table]:
    """Resume the table in play. Only it is read, so that a year of games does not slow the start."""
    try:
        table = _resumed(data, table_on)
        if table is None:
            _new_journal(data, lambda journal: None)
            table = table_on(Journal(data / JOURNAL))
    except (sqlite3.Error, NotSaved) as error:
        raise BadInput(
            gettext(
                "%(path)s cannot be opened: %(cause)s. Check that its disk has room.",
                path=data / JOURNAL,
                cause=error.__cause__ or error,
            )
        ) from None
    with closing(table.journal):
        yield table


def replace_corrupt_journal(table: Table, data: Path) -> None:
    """Call on the command queue. The table in play goes on in a new journal, with its undo if readable."""

    def carry_over(journal: Journal) -> None:
        if table.position.table:
            saved, editions = _salvage(table)
            write_table(journal, saved, table.position.secret)
            for edition in editions.items():
                journal.keep_pack(*edition)

    _new_journal(data, carry_over)
    table.journal.reopen()
    table.journal_replaced()


def quarantine_corrupt_decks(data: Path) -> Path | None:
    """Set the deck store aside if it is corrupt, so that a restore can make a new one."""
    folder = DeckStore(data).folder
    try:
        for file in folder.glob("*.sqlite"):
            with read_only(file) as db:
                require_whole_pages(db)
    except sqlite3.Error as error:
        if is_corrupt(error):
            return quarantine([folder], data, prefix="decks-")
    return None


def journal_files(data: Path) -> list[Path]:
    """The journal's files and backups that exist. With any of them, a missing journal means damage."""
    named = [*(data / f"{JOURNAL}{ending}" for ending in ENDINGS), data / BACKUPS]
    return [path for path in named if path.exists()]


def awaiting_restore(data: Path) -> list[Path]:
    """The folders in damaged/ that the GM has yet to restore from or decline, the newest first."""
    folders = sorted((data / DAMAGED).glob("[0-9]*"), key=lambda path: path.name.zfill(9), reverse=True)
    return [folder for folder in folders if not (folder / DISMISSED).exists()]


def readable_packs(journal: JournalReader) -> dict[str, str]:
    """The stored packs that can be read. Each is named by its own hash, so none passes for another."""
    editions = {}
    with suppress(sqlite3.Error):
        for stored in journal.stored_packs():
            with suppress(ValueError):
                editions[Pack.restored(stored).edition] = stored
    return editions


def _resumed(data: Path, table_on: Callable[[Journal], Table]) -> Table | None:
    """The table that was in play, or None if the journal is corrupt or missing."""
    if not _looks_like_a_journal(data / JOURNAL):
        return None
    journal = Journal(data / JOURNAL)
    try:
        return table_on(journal)
    except BaseException as error:
        with closing(journal):  # only after the move, or closing would write the log into the file
            if not (isinstance(error, sqlite3.Error) and is_corrupt(error)):
                raise
            _quarantine_journal(data)
        return None


def _looks_like_a_journal(path: Path) -> bool:
    try:
        with read_only(path) as db:
            require_journal(db)
    except sqlite3.Error as error:
        return not is_corrupt(error)
    return True


def _salvage(table: Table) -> tuple[SavedTable, dict[str, str]]:
    """The table in play with all its moves, or failing that, only as it stands in memory."""
    position, pack = table.position, table.pack_version.links.pack
    names, own_pack = position.names.by_seat, {pack.edition: pack.stored}
    with suppress(sqlite3.Error, ValueError, TypeError, CannotOpen):
        saved = read_table(table.journal, position.table)
        saved.head.names = names
        editions = readable_packs(table.journal) | own_pack
        require_valid(saved, editions)
        if table.journal.head(position.table)[1].state == position.state:
            return saved, editions
    head = TableHead(number=position.table, opened=1, seed=None, names=names, clocks={})
    move = SavedMove('{"do": "seat"}', "{}", position.state.model_dump_json())
    return SavedTable(head, lambda: iter([move])), own_pack


def _new_journal(data: Path, fill: Callable[[Journal], None]) -> None:
    """Make a journal in a draft file and rename it into place, so that an empty file always means damage."""
    draft = data / f".{JOURNAL}.draft"
    for left_over in data.glob(f"{draft.name}*"):
        left_over.unlink()
    with closing(Journal(draft)) as journal:
        with journal.transaction():
            fill(journal)
        journal.flush()
    _quarantine_journal(data)
    draft.rename(data / JOURNAL)
    sync_folder(data)


def _quarantine_journal(data: Path) -> None:
    """Set the journal aside with its backups, which the new journal's would otherwise push out."""
    if present := journal_files(data):
        folder = quarantine(present, data, prefix="")
        log.warning("The saved games were damaged. They are set aside in %s: see Menu, Backups.", folder)
