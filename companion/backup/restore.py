"""Restoring only ever adds. What the box has already is passed over, and nothing on it is replaced."""

import secrets
import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, count
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from companion.backup.archive import Backup, unpacking
from companion.backup.recovery import (
    JOURNAL,
    set_aside_the_decks_if_damaged,
    sound_editions,
)
from companion.backup.scheduler import backups_in
from companion.cli.running_box import Box
from companion.decks.store import Shelf
from companion.decks.zip_file import import_deck
from companion.engine.handler import Command
from companion.engine.table import Refused, Table
from companion.errors import BadInput
from companion.packs.files import unzipped
from companion.packs.schema import Pack
from companion.packs.store import Library
from companion.rules.versions import CannotOpen
from companion.storage.saved_tables import Record, add_record, numbers_in, reading, record_in


@dataclass
class Report:
    added: Counter[str] = field(default_factory=Counter)
    already_here: int = 0
    notes: list[str] = field(default_factory=list)


def restore(box: Box, file: IO[bytes]) -> Report:
    with unpacking(file) as backup:
        backup.require_whole()
        with _restoring(box) as restorer:
            restorer.decks(backup)  # first, so that a game finds its deck
            restorer.packs(backup)
            restorer.games(backup)
    return restorer.report


def recover(box: Box) -> Report:
    """Brings back what can still be read of each damaged journal, and the rest from its last good backup."""
    with _restoring(box) as restorer:
        for folder in box.caretaker.damaged:
            restorer.salvage(folder / JOURNAL)
            for path in backups_in(folder):
                with suppress(BadInput), path.open("rb") as file, unpacking(file) as backup:
                    backup.require_whole()
                    restorer.games(backup)
                    break
        box.caretaker.settle()
    return restorer.report


@contextmanager
def _restoring(box: Box) -> Iterator["_Restorer"]:
    try:
        yield _Restorer(box)
    except OSError as error:
        raise BadInput(f"The restore stopped: {error.strerror}. Make room, and restore again.") from None
    finally:
        box.decks.reload()
        box.caretaker.note_a_change()
        chosen = Library(box.data).read(Library(box.data).chosen).pack
        box.writer.ask(lambda table: table.use_pack(chosen))
        box.writer.ask(_take_up_the_last_table)


class _Restorer:
    def __init__(self, box: Box) -> None:
        self.report = Report()
        self._box = box
        self._unmatched: Counter[bytes] = Counter()
        """Two evenings may have gone alike, so each table here answers for only one in a backup."""
        self._moves_by_seed: dict[str | None, int] = {}
        with reading(box.data / JOURNAL) as db:
            for record in map(partial(record_in, db), numbers_in(db)):
                self._unmatched[record.fingerprint] += 1
                self._note_the_seed_of(record)

    def games(self, backup: Backup) -> None:
        editions = {}
        for name in backup.manifest.members("editions", "json"):
            with suppress(ValueError):  # the games that need it are reported
                pack = Pack.restored(backup.read(name).decode())
                editions[pack.edition] = pack.stored
        self._box.writer.ask(partial(_keep_editions, editions))
        for name in backup.manifest.members("games", "jsonl"):
            try:
                self._add_from_a_backup(backup.record(name), set(editions))
            except ValueError:
                self.report.notes.append(f"The saved table in {name} is damaged, and was left out.")

    def salvage(self, journal: Path) -> None:
        with suppress(sqlite3.Error), reading(journal) as db:
            editions = sound_editions(db)
            self._box.writer.ask(partial(_keep_editions, editions))
            for number in numbers_in(db):
                with suppress(sqlite3.Error, ValueError, CannotOpen):  # the backups may have it whole
                    record = _checked_record(db, number)
                    record.require_whole(set(editions))
                    self._add_game(record)

    def decks(self, backup: Backup) -> None:
        if backup.manifest.decks and (folder := set_aside_the_decks_if_damaged(self._box.data)):
            self.report.notes.append(f"The box's own decks were damaged, and are set aside in {folder}.")
        for name in backup.manifest.members("decks", "zip"):
            with (
                self._leaving_out("A deck"),
                TemporaryDirectory(dir=self._box.data, prefix=".") as scratch,
                TemporaryFile(dir=scratch) as file,
                backup.open(name) as member,
            ):
                copyfileobj(member, file)
                porch = Shelf(Path(scratch))
                self._add_deck(porch, import_deck(porch, file))

    def packs(self, backup: Backup) -> None:
        library = Library(self._box.data)
        for number, name in enumerate(backup.manifest.members("packs", "zip"), start=1):
            with self._leaving_out("A pack"):
                files = unzipped(backup.read(name))
                if files in library.readable().values():
                    self.report.already_here += 1
                    continue
                added = library.add(files)
                self.report.added["pack"] += 1
                if number == backup.manifest.chosen_pack and library.chosen is None:
                    library.choose(added)

    def _add_from_a_backup(self, record: Record, editions: set[str]) -> None:
        """A table that this version cannot open is kept all the same, for one that can."""
        try:
            record.require_whole(editions)
        except CannotOpen as reason:
            self.report.notes.append(f"Table {record.number} is kept, but cannot be opened: {reason}.")
        self._add_game(record)

    def _add_game(self, record: Record) -> None:
        has_gone_further = record.seed and self._moves_by_seed.get(record.seed, 0) >= len(record.moves)
        if self._unmatched[record.fingerprint] > 0 or has_gone_further:
            self._unmatched[record.fingerprint] -= 1
            self.report.already_here += 1
        else:
            self._box.writer.ask(partial(_keep_record, record))
            self._note_the_seed_of(record)
            self.report.added["saved table"] += 1

    def _note_the_seed_of(self, record: Record) -> None:
        self._moves_by_seed[record.seed] = max(len(record.moves), self._moves_by_seed.get(record.seed, 0))

    def _add_deck(self, porch: Shelf, name: str) -> None:
        shelf, cards = self._box.decks.shelf, porch.deck(name).cards
        for candidate in chain([name], (f"{name[:240]} ({number})" for number in count(2))):
            if candidate not in shelf.names():
                break
            if shelf.deck(candidate).cards == cards and all(
                shelf.taught(candidate, card.id).face == porch.taught(name, card.id).face for card in cards
            ):
                self.report.already_here += 1
                return
        shelf.create(candidate, (porch.taught(name, card.id) for card in cards))
        self.report.added["deck"] += 1
        if candidate != name:
            self.report.notes.append(f"Another deck is called {name!r}, so the backup's is {candidate!r}.")

    @contextmanager
    def _leaving_out(self, what: str) -> Iterator[None]:
        try:
            yield
        except BadInput as error:
            self.report.notes.append(f"{what} was left out: {error}")


def _checked_record(db: sqlite3.Connection, number: int) -> Record:
    return Record.model_validate(dict(record_in(db, number)))


def _keep_editions(editions: Mapping[str, str], table: Table) -> None:
    with table.keeper.journal.transaction():
        for edition in editions.items():
            table.keeper.journal.keep_pack(*edition)


def _keep_record(record: Record, table: Table) -> None:
    journal = table.keeper.journal
    with journal.transaction():
        add_record(journal.connection, record, record.seed or secrets.token_hex())
        journal.open_table(table.keeper.position.table)  # so that a restart comes back to it


def _take_up_the_last_table(table: Table) -> None:
    if not table.keeper.position.table:
        for number in table.keeper.journal.tables(most=1):
            with suppress(Refused):
                table.obey(Command(do="open", table=number))
