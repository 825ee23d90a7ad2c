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
    quarantine_corrupt_decks,
    sound_editions,
)
from companion.backup.scheduler import backups_in
from companion.cli.running_box import Box
from companion.decks.store import DeckStore
from companion.decks.zip_file import import_deck
from companion.engine.handler import Command
from companion.engine.table import Refused, Table
from companion.errors import BadInput
from companion.packs.files import unzipped
from companion.packs.schema import Pack
from companion.packs.store import PackStore
from companion.rules.versions import CannotOpen
from companion.storage.saved_tables import SavedTable, read_table, reading, table_numbers, write_table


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
        for folder in box.backups.damaged:
            restorer.salvage(folder / JOURNAL)
            for path in backups_in(folder):
                with suppress(BadInput), path.open("rb") as file, unpacking(file) as backup:
                    backup.require_whole()
                    restorer.games(backup)
                    break
        box.backups.settle()
    return restorer.report


@contextmanager
def _restoring(box: Box) -> Iterator["_Restorer"]:
    try:
        yield _Restorer(box)
    except OSError as error:
        raise BadInput(f"The restore stopped: {error.strerror}. Make room, and restore again.") from None
    finally:
        box.decks.reload()
        box.backups.note_a_change()
        chosen = PackStore(box.data).read(PackStore(box.data).chosen).pack
        box.queue.call(lambda table: table.use_pack(chosen))
        box.queue.call(_take_up_the_last_table)


class _Restorer:
    def __init__(self, box: Box) -> None:
        self.report = Report()
        self._box = box
        self._unmatched: Counter[bytes] = Counter()
        """Two evenings may have gone alike, so each table here answers for only one in a backup."""
        self._moves_by_seed: dict[str | None, int] = {}
        with reading(box.data / JOURNAL) as db:
            for saved in map(partial(read_table, db), table_numbers(db)):
                self._unmatched[saved.fingerprint] += 1
                self._note_the_seed_of(saved)

    def games(self, backup: Backup) -> None:
        editions = {}
        for name in backup.manifest.members("editions", "json"):
            with suppress(ValueError):  # the games that need it are reported
                pack = Pack.restored(backup.read(name).decode())
                editions[pack.edition] = pack.stored
        self._box.queue.call(partial(_keep_editions, editions))
        for name in backup.manifest.members("games", "jsonl"):
            try:
                self._add_from_a_backup(backup.saved(name), set(editions))
            except ValueError:
                self.report.notes.append(f"The saved table in {name} is damaged, and was left out.")

    def salvage(self, journal: Path) -> None:
        with suppress(sqlite3.Error), reading(journal) as db:
            editions = sound_editions(db)
            self._box.queue.call(partial(_keep_editions, editions))
            for number in table_numbers(db):
                with suppress(sqlite3.Error, ValueError, CannotOpen):  # the backups may have it whole
                    saved = _checked_table(db, number)
                    saved.require_whole(set(editions))
                    self._add_game(saved)

    def decks(self, backup: Backup) -> None:
        if backup.manifest.decks and (folder := quarantine_corrupt_decks(self._box.data)):
            self.report.notes.append(f"The box's own decks were damaged, and are set aside in {folder}.")
        for name in backup.manifest.members("decks", "zip"):
            with (
                self._leaving_out("A deck"),
                TemporaryDirectory(dir=self._box.data, prefix=".") as scratch,
                TemporaryFile(dir=scratch) as file,
                backup.open(name) as member,
            ):
                copyfileobj(member, file)
                staging = DeckStore(Path(scratch))
                self._add_deck(staging, import_deck(staging, file))

    def packs(self, backup: Backup) -> None:
        packs = PackStore(self._box.data)
        for number, name in enumerate(backup.manifest.members("packs", "zip"), start=1):
            with self._leaving_out("A pack"):
                files = unzipped(backup.read(name))
                if files in packs.readable().values():
                    self.report.already_here += 1
                    continue
                added = packs.add(files)
                self.report.added["pack"] += 1
                if number == backup.manifest.chosen_pack and packs.chosen is None:
                    packs.choose(added)

    def _add_from_a_backup(self, saved: SavedTable, editions: set[str]) -> None:
        """A table that this version cannot open is kept all the same, for one that can."""
        try:
            saved.require_whole(editions)
        except CannotOpen as reason:
            self.report.notes.append(f"Table {saved.number} is kept, but cannot be opened: {reason}.")
        self._add_game(saved)

    def _add_game(self, saved: SavedTable) -> None:
        has_gone_further = saved.seed and self._moves_by_seed.get(saved.seed, 0) >= len(saved.moves)
        if self._unmatched[saved.fingerprint] > 0 or has_gone_further:
            self._unmatched[saved.fingerprint] -= 1
            self.report.already_here += 1
        else:
            self._box.queue.call(partial(_write_table, saved))
            self._note_the_seed_of(saved)
            self.report.added["saved table"] += 1

    def _note_the_seed_of(self, saved: SavedTable) -> None:
        self._moves_by_seed[saved.seed] = max(len(saved.moves), self._moves_by_seed.get(saved.seed, 0))

    def _add_deck(self, staging: DeckStore, name: str) -> None:
        store, cards = self._box.decks.store, staging.deck(name).cards
        for candidate in chain([name], (f"{name[:240]} ({number})" for number in count(2))):
            if candidate not in store.names():
                break
            if store.deck(candidate).cards == cards and all(
                store.taught(candidate, card.id).face == staging.taught(name, card.id).face for card in cards
            ):
                self.report.already_here += 1
                return
        store.create(candidate, (staging.taught(name, card.id) for card in cards))
        self.report.added["deck"] += 1
        if candidate != name:
            self.report.notes.append(f"Another deck is called {name!r}, so the backup's is {candidate!r}.")

    @contextmanager
    def _leaving_out(self, what: str) -> Iterator[None]:
        try:
            yield
        except BadInput as error:
            self.report.notes.append(f"{what} was left out: {error}")


def _checked_table(db: sqlite3.Connection, number: int) -> SavedTable:
    return SavedTable.model_validate(dict(read_table(db, number)))


def _keep_editions(editions: Mapping[str, str], table: Table) -> None:
    with table.handler.journal.transaction():
        for edition in editions.items():
            table.handler.journal.keep_pack(*edition)


def _write_table(saved: SavedTable, table: Table) -> None:
    journal = table.handler.journal
    with journal.transaction():
        write_table(journal.connection, saved, saved.seed or secrets.token_hex())
        journal.open_table(table.handler.position.table)  # so that a restart comes back to it


def _take_up_the_last_table(table: Table) -> None:
    if not table.handler.position.table:
        for number in table.handler.journal.tables(most=1):
            with suppress(Refused):
                table.execute(Command(do="open", table=number))
