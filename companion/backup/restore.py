"""Restoring a backup. It only adds: what the box has already is skipped, and nothing is replaced."""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO

from companion.backup.archive import BackupReader, read_backup
from companion.backup.new_ids import NewIds
from companion.backup.recovery import quarantine_corrupt_decks
from companion.backup.report import Report
from companion.backup.restore_games import GameRestorer
from companion.backup.scheduler import BackupScheduler, backups_in
from companion.decks.catalogue import DeckCatalogue
from companion.decks.model import Deck
from companion.decks.store import DeckStore
from companion.decks.zip_file import DeckZip, open_deck_zip
from companion.engine.command import Command
from companion.engine.command_queue import CommandQueue
from companion.engine.table import Table
from companion.errors import BadInput, Refused
from companion.packs.files import ABOUT, Files, unzipped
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
                new_ids = NewIds(self._restore_decks(backup, report))  # first, so that a game finds its deck
                self._restore_packs(backup, new_ids, report)
                GameRestorer(self._data, self._queue, report, own=False).from_backup(backup, new_ids)
        return report

    def recover(self) -> Report:
        """Bring back what can be read of each corrupt journal, and the rest from its last good backup."""
        with self._restoring() as report:
            games = GameRestorer(self._data, self._queue, report, own=True)
            for folder in self._backups.damaged:
                games.from_corrupt_journal(folder)
                _from_the_last_good_backup(folder, games, report)
            if report.added or report.already_here or not report.notes:  # else the offer stands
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

    def _restore_decks(self, backup: BackupReader, report: Report) -> dict[str, str]:
        """Returns the id on this box of each deck that has another in the backup."""
        if backup.manifest.decks and (folder := quarantine_corrupt_decks(self._data)):
            report.notes.append(
                gettext("The box's own decks were damaged, and are set aside in %(folder)s.", folder=folder)
            )
        ids = {}
        for name in backup.manifest.members("decks"):
            with TemporaryFile(dir=self._data) as file, backup.archive.open(name) as member:
                copyfileobj(member, file)
                try:
                    with open_deck_zip(file) as zipped:
                        ids[zipped.deck.id] = f"{zipped.deck.id} (left out)"  # never another deck's
                        ids[zipped.deck.id] = self._add_deck(zipped, report)
                except BadInput as error:
                    report.notes.append(gettext("A deck was left out: %(reason)s", reason=error))
        return {theirs: ours for theirs, ours in ids.items() if theirs != ours}

    def _add_deck(self, zipped: DeckZip, report: Report) -> str:
        store, name = self._decks.store, zipped.deck.name
        self._decks.notice_changes()
        for deck in list(self._decks.taught.values()):
            may_be_it = (
                deck.id == zipped.deck.id or deck.name == name or deck.name.startswith(f"{name[:240]} (")
            )
            if may_be_it and _holds_all_of(store, deck, zipped):
                report.already_here += 1
                return deck.id
        names = chain([name], (f"{name[:240]} ({number})" for number in count(2)))
        free = next(one for one in names if one not in store)
        deck_id = zipped.add_to(store, free)
        report.added["deck"] += 1
        if free != name:
            report.notes.append(
                gettext(
                    "Another deck is called %(name)r, so the backup's is %(other)r.", name=name, other=free
                )
            )
        return deck_id

    def _restore_packs(self, backup: BackupReader, new_ids: NewIds, report: Report) -> None:
        here = {_fingerprint({ABOUT: b"", **files}) for _, files in self._packs.readable()}
        for number, name in enumerate(backup.manifest.members("packs"), start=1):
            try:
                files = new_ids.in_files(as_written := unzipped(backup.archive.read(name)))
                if here & {_fingerprint(files), _fingerprint(as_written)}:
                    report.already_here += 1
                    continue
                added = self._packs.add(files, with_mistakes=True)
                report.added["pack"] += 1
                if self._packs.read(added).faults:
                    report.notes.append(
                        gettext("The pack %(name)r has mistakes: see Menu, Packs.", name=added)
                    )
                elif number == backup.manifest.chosen_pack and self._packs.chosen is None:
                    with suppress(BadInput):  # the panel says what is wrong with the settings
                        self._packs.choose(added)
            except BadInput as error:
                report.notes.append(gettext("A pack was left out: %(reason)s", reason=error))


def _from_the_last_good_backup(folder: Path, games: GameRestorer, report: Report) -> None:
    for path in backups_in(folder):
        try:
            with path.open("rb") as file, read_backup(file) as backup:
                backup.require_complete()
                games.from_backup(backup, NewIds())
                return
        except BadInput as error:
            report.notes.append(
                gettext("The backup %(name)s was passed over: %(reason)s", name=path.name, reason=error)
            )


def _holds_all_of(store: DeckStore, deck: Deck, zipped: DeckZip) -> bool:
    """Whether it has every card with the same picture. It may have been taught more, or edited, since."""
    ids = {card.id for card in store.deck(deck.name).cards}
    if not zipped.deck.cards:
        return not ids
    return all(
        one.card.id in ids and store.taught(deck.name, one.card.id).face == one.face for one in zipped.cards()
    )


def _open_the_last_table(table: Table) -> None:
    """Open the most recent saved table, if nobody is seated."""
    if not table.position.table:
        for number in table.journal.tables(most=1):
            with suppress(Refused):
                table.execute(Command(do="open", table=number))


def _fingerprint(files: Files) -> frozenset[tuple[str, bytes]]:
    return frozenset((name, hashlib.sha256(content).digest()) for name, content in files.items())
