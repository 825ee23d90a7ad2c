"""Adds the saved tables of a backup, or of a corrupt journal, to the box's own."""

import secrets
import sqlite3
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from companion.backup.archive import BackupReader
from companion.backup.games import fingerprint, require_valid
from companion.backup.recovery import readable_packs
from companion.backup.report import Report
from companion.engine.command_queue import CommandQueue
from companion.engine.table import Table
from companion.packs.schema import Pack
from companion.rules.versions import CannotOpen
from companion.storage.journal_reader import read_journal
from companion.storage.saved_tables import SavedTable, read_table, write_table
from companion.text.translation import gettext


class GameRestorer:
    def __init__(self, data: Path, queue: CommandQueue, report: Report) -> None:
        self._queue = queue
        self._report = report
        self._unmatched: Counter[bytes] = Counter()
        """Fingerprints of the box's tables. Two may be alike, so each matches only one in a backup."""
        self._moves_by_seed: dict[str | None, int] = {}
        with read_journal(data) as journal:
            for saved in map(partial(read_table, journal), journal.table_numbers()):
                self._unmatched[fingerprint(saved)] += 1
                self._note_the_seed_of(saved)

    def from_backup(self, backup: BackupReader) -> None:
        editions = {}
        for name in backup.manifest.members("editions"):
            with suppress(ValueError):  # the games that need it are reported
                pack = Pack.restored(backup.archive.read(name).decode())
                editions[pack.edition] = pack.stored
        self._queue.call(partial(_keep_editions, editions))
        for name in backup.manifest.members("games"):
            try:
                saved = backup.saved_table(name)
                self._note_if_unplayable(saved, editions)
            except ValueError:
                note = gettext("The saved table in %(name)s is damaged, and was left out.", name=name)
                self._report.notes.append(note)
            else:
                self._add(saved)

    def from_corrupt_journal(self, folder: Path) -> None:
        with suppress(sqlite3.Error), read_journal(folder) as journal:
            editions = readable_packs(journal)
            self._queue.call(partial(_keep_editions, editions))
            for number in journal.table_numbers():
                with suppress(sqlite3.Error, ValueError, TypeError, CannotOpen):  # a backup may have it whole
                    saved = SavedTable.model_validate(dict(read_table(journal, number)))
                    require_valid(saved, editions)
                    self._add(saved)

    def _note_if_unplayable(self, saved: SavedTable, editions: Mapping[str, str]) -> None:
        """Report a table that this version cannot open. It is still restored, for a version that can."""
        try:
            require_valid(saved, editions)
        except CannotOpen as reason:
            self._report.notes.append(
                gettext(
                    "Table %(number)s is kept, but cannot be opened: %(reason)s.",
                    number=saved.number,
                    reason=reason,
                )
            )

    def _add(self, saved: SavedTable) -> None:
        has_gone_further = saved.seed and self._moves_by_seed.get(saved.seed, 0) >= len(saved.moves)
        if self._unmatched[fingerprint(saved)] > 0 or has_gone_further:
            self._unmatched[fingerprint(saved)] -= 1
            self._report.already_here += 1
        else:
            self._queue.call(partial(_write_table, saved))
            self._note_the_seed_of(saved)
            self._report.added["saved table"] += 1

    def _note_the_seed_of(self, saved: SavedTable) -> None:
        self._moves_by_seed[saved.seed] = max(len(saved.moves), self._moves_by_seed.get(saved.seed, 0))


def _keep_editions(editions: Mapping[str, str], table: Table) -> None:
    with table.journal.transaction():
        for edition in editions.items():
            table.journal.keep_pack(*edition)


def _write_table(saved: SavedTable, table: Table) -> None:
    with table.journal.transaction():
        write_table(table.journal, saved, saved.seed or secrets.token_hex())
        table.journal.open_table(table.position.table)  # so that a restart comes back to it
