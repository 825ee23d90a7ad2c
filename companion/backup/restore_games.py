"""Adds the saved tables of a backup, or of a corrupt journal, to the box's own."""

import secrets
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from companion.backup.archive import BackupReader
from companion.backup.games import require_valid
from companion.backup.known_tables import KnownTables
from companion.backup.new_ids import NewIds
from companion.backup.recovery import readable_packs
from companion.backup.report import Report
from companion.engine.command_queue import CommandQueue
from companion.engine.table import Table
from companion.packs.schema import Pack
from companion.rules.versions import CannotOpen
from companion.storage.journal import Journal
from companion.storage.journal_reader import read_journal
from companion.storage.saved_tables import SavedMove, SavedTable, TableHead, TableWriter, read_table
from companion.storage.schema import OTHER_BOX
from companion.text.translation import gettext

BYTES_AT_ONCE = 100_000
"""Of moves written between two taps."""

Result = TypeVar("Result")


class GameRestorer:
    def __init__(self, data: Path, queue: CommandQueue, report: Report, *, own: bool) -> None:
        """Unless they are known to be the box's `own`, slot groups stay out of the days that it has."""
        self._queue = queue
        self._report = report
        self._write(Journal.discard_unfinished)
        self._known = KnownTables(data)
        with read_journal(data) as journal:
            apart = not own and journal.own_slot_tables()
            self._other_box = 1 + max(journal.other_boxes().values(), default=0) if apart else 0

    def from_backup(self, backup: BackupReader, new_ids: NewIds) -> None:
        editions = set()
        for name in backup.manifest.members("editions"):
            with suppress(ValueError):  # the games that need it are reported
                pack = Pack.restored(backup.archive.read(name).decode())
                editions.add(pack.edition)
                pack = new_ids.in_edition(pack)
                self._write(partial(Journal.keep_pack, edition=pack.edition, stored=pack.stored))
        for name in backup.manifest.members("games"):
            cannot_open = None
            try:
                require_valid(saved := backup.saved_table(name), editions)
            except ValueError:
                note = gettext("The saved table in %(name)s is damaged, and was left out.", name=name)
                self._report.notes.append(note)
                continue
            except CannotOpen as reason:
                cannot_open = reason  # it is still restored, for a version that can
            if (number := self._add(saved, new_ids)) and cannot_open:
                self._report.notes.append(
                    gettext(
                        "Table %(number)s is kept, but cannot be opened: %(reason)s.",
                        number=number,
                        reason=cannot_open,
                    )
                )

    def from_corrupt_journal(self, folder: Path) -> None:
        with suppress(sqlite3.Error), read_journal(folder) as journal:
            editions = readable_packs(journal)
            for edition, stored in editions.items():
                self._write(partial(Journal.keep_pack, edition=edition, stored=stored))
            for number in journal.table_numbers():
                with suppress(sqlite3.Error, ValueError, TypeError, CannotOpen):  # a backup may have it whole
                    saved = read_table(journal, number)
                    TableHead.model_validate(dict(saved.head))
                    require_valid(saved, editions)
                    self._add(saved, NewIds())

    def _add(self, saved: SavedTable, new_ids: NewIds) -> int | None:
        """The table's number on this box, or None if it was here already."""
        as_written, saved = saved, new_ids.in_table(saved)
        if self._known.has(as_written) or (new_ids.decks and self._known.has(saved)):
            self._report.already_here += 1
            return None
        head = saved.head.model_copy(deep=True)
        if self._other_box:
            head.clocks[OTHER_BOX] = self._other_box + head.clocks.get(OTHER_BOX, 0)
        seed = head.seed or ":".join(filter(None, (head.uid, secrets.token_hex())))
        writer = self._write(lambda journal: TableWriter(journal, head, seed))
        for batch in _batches(saved.moves()):
            self._write(partial(_add_moves, writer, batch))
        self._queue.call(partial(_finish, writer))
        self._known.add(writer.table)
        self._report.added["saved table"] += 1
        return writer.table

    def _write(self, step: Callable[[Journal], Result]) -> Result:
        def in_a_transaction(table: Table) -> Result:
            with table.journal.transaction():
                return step(table.journal)

        return self._queue.call(in_a_transaction)


def _batches(moves: Iterable[SavedMove]) -> Iterator[list[SavedMove]]:
    batch, size = [], 0
    for move in moves:
        batch.append(move)
        if (size := size + sum(map(len, move))) > BYTES_AT_ONCE:
            yield batch
            batch, size = [], 0
    yield batch


def _add_moves(writer: TableWriter, moves: list[SavedMove], _: Journal) -> None:
    writer.add(moves)


def _finish(writer: TableWriter, table: Table) -> None:
    with table.journal.transaction():
        writer.finish()
        table.journal.open_table(table.position.table)  # so that a restart comes back to it
