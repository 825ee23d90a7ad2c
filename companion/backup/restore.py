"""Restoring a backup. It only adds: what the box has already is skipped, and nothing is replaced."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from companion.backup.archive import BackupReader, read_backup
from companion.backup.recovery import quarantine_corrupt_decks
from companion.backup.report import Report
from companion.backup.restore_games import GameRestorer
from companion.backup.scheduler import BackupScheduler, backups_in
from companion.decks.catalogue import DeckCatalogue
from companion.decks.store import DeckStore
from companion.decks.zip_file import import_deck
from companion.engine.command import Command
from companion.engine.command_queue import CommandQueue
from companion.engine.table import Table
from companion.errors import BadInput, Refused
from companion.packs.files import unzipped
from companion.packs.store import PackStore
from companion.text.translation import gettext


class Restorer:
    def __init__(
        self,
        data: Path,
        queue: CommandQueue,
        decks: DeckCatalogue,
        packs: PackStore,
        backups: BackupScheduler,
    ) -> None:
        self._data = data
        self._queue = queue
        self._decks = decks
        self._packs = packs
        self._backups = backups
        self._one_at_a_time = threading.Lock()

    def restore(self, file: IO[bytes]) -> Report:
        with read_backup(file) as backup:
            backup.require_complete()
            with self._restoring() as report:
                self._restore_decks(backup, report)  # first, so that a game finds its deck
                self._restore_packs(backup, report)
                GameRestorer(self._data, self._queue, report).from_backup(backup)
        return report

    def recover(self) -> Report:
        """Bring back what can be read of each corrupt journal, and the rest from its last good backup."""
        with self._restoring() as report:
            games = GameRestorer(self._data, self._queue, report)
            for folder in self._backups.damaged:
                games.from_corrupt_journal(folder)
                for path in backups_in(folder):
                    with suppress(BadInput), path.open("rb") as file, read_backup(file) as backup:
                        backup.require_complete()
                        games.from_backup(backup)
                        break
            self._backups.dismiss_damaged()
        return report

    @contextmanager
    def _restoring(self) -> Iterator[Report]:
        with self._one_at_a_time:
            try:
                yield Report()
            except OSError as error:
                raise BadInput(
                    gettext(
                        "The restore stopped: %(cause)s. Make room, and restore again.", cause=error.strerror
                    )
                ) from None
            finally:
                self._decks.reload()
                self._backups.mark_changed()
                chosen = self._packs.read(self._packs.chosen).pack
                self._queue.call(lambda table: table.use_pack(chosen))
                self._queue.call(_open_the_last_table)

    def _restore_decks(self, backup: BackupReader, report: Report) -> None:
        if backup.manifest.decks and (folder := quarantine_corrupt_decks(self._data)):
            report.notes.append(
                gettext("The box's own decks were damaged, and are set aside in %(folder)s.", folder=folder)
            )
        for name in backup.manifest.members("decks"):
            with (
                TemporaryDirectory(dir=self._data, prefix=".") as scratch,
                TemporaryFile(dir=scratch) as file,
                backup.archive.open(name) as member,
            ):
                copyfileobj(member, file)
                staging = DeckStore(Path(scratch))
                try:
                    self._add_deck(staging, import_deck(staging, file), report)
                except BadInput as error:
                    report.notes.append(gettext("A deck was left out: %(reason)s", reason=error))

    def _add_deck(self, staging: DeckStore, name: str, report: Report) -> None:
        store, cards = self._decks.store, staging.deck(name).cards
        for candidate in chain([name], (f"{name[:240]} ({number})" for number in count(2))):
            if candidate not in store.names():
                break
            if store.deck(candidate).cards == cards and all(
                store.taught(candidate, card.id).face == staging.taught(name, card.id).face for card in cards
            ):
                report.already_here += 1
                return
        store.create(candidate, (staging.taught(name, card.id) for card in cards))
        report.added["deck"] += 1
        if candidate != name:
            report.notes.append(
                gettext(
                    "Another deck is called %(name)r, so the backup's is %(other)r.",
                    name=name,
                    other=candidate,
                )
            )

    def _restore_packs(self, backup: BackupReader, report: Report) -> None:
        for number, name in enumerate(backup.manifest.members("packs"), start=1):
            try:
                files = unzipped(backup.archive.read(name))
                if files in self._packs.readable().values():
                    report.already_here += 1
                    continue
                added = self._packs.add(files)
                report.added["pack"] += 1
                if number == backup.manifest.chosen_pack and self._packs.chosen is None:
                    self._packs.choose(added)
            except BadInput as error:
                report.notes.append(gettext("A pack was left out: %(reason)s", reason=error))


def _open_the_last_table(table: Table) -> None:
    """Open the most recent saved table, if nobody is seated."""
    if not table.position.table:
        for number in table.journal.tables(most=1):
            with suppress(Refused):
                table.execute(Command(do="open", table=number))
