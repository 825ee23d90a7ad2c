"""Checks the journal and backs it up, on a thread and a connection of its own, so that no tap waits."""

import logging
import os
import shutil
import sqlite3
import threading
from collections.abc import Callable
from contextlib import suppress
from math import inf
from pathlib import Path
from typing import Self

from companion.backup.archive import read_backup, write_backup
from companion.backup.recovery import BACKUPS, DISMISSED, awaiting_restore, replace_corrupt_journal
from companion.engine.command_queue import CommandQueue
from companion.engine.snapshot import Snapshot
from companion.engine.table import Table
from companion.errors import BadInput
from companion.files import sync_folder
from companion.storage.integrity import is_corrupt, require_sound_journal
from companion.storage.journal import Journal, NotSaved
from companion.storage.journal_reader import JournalReader, read_journal

log = logging.getLogger(__name__)

KEPT = 5
POLL_SECONDS = 2.0
MAX_BYTES_CHECKED_AT_START = 5 * 10**6
"""A larger journal is checked in the background, while play begins."""
QUIET_SECONDS, MIN_INTERVAL, MAX_INTERVAL = 10, 5 * 60, 15 * 60
"""Back up at the first pause after 5 minutes, or after 15 at the latest."""
MIN_FREE_TO_REOPEN = 100_000
MIN_FREE_TO_BACK_UP = 5 * 10**6
"""With less free than this, no backup is made: the game needs it more."""


def backups_in(folder: Path) -> list[Path]:
    """The newest first. They are counted, because an offline Pi does not know the date."""
    return sorted((folder / BACKUPS).glob("[0-9]" * 8 + ".zip"), reverse=True)


class BackupScheduler:
    def __init__(self, data: Path, journal: Journal, queue: CommandQueue, now: Callable[[], float]) -> None:
        self.damaged = awaiting_restore(data)
        """Journals that were set aside, and whose games the GM has yet to be offered."""
        self._data, self._queue, self._now = data, queue, now
        self._journal = journal
        self._seen: Snapshot | None = None
        self._check_requested = self._changed = True
        self._changed_at = self._now()
        self._tried_at = self._now() if backups_in(data) else -inf
        self._stepping = threading.Lock()
        self._stepped, self._wakeup, self._stopping = threading.Event(), threading.Event(), False
        self._thread = threading.Thread(target=self._run, name="backups", daemon=True)

    def __enter__(self) -> Self:
        if self._journal.path:
            self._thread.start()
            if self._journal.path.stat().st_size < MAX_BYTES_CHECKED_AT_START:
                self._stepped.wait(POLL_SECONDS)
        return self

    def __exit__(self, *_: object) -> None:
        if self._journal.path:
            self._stopping = True
            self._wakeup.set()
            self._thread.join()
            self.step(hurry=True)

    @property
    def disk_was_full(self) -> bool:
        """Whether the disk was full at the start, so that no second connection can read the journal yet."""
        return self._journal.exclusive

    def follow(self, snapshot: Snapshot) -> None:
        last, self._seen = self._seen or snapshot, snapshot
        if (snapshot.revision, snapshot.names.by_seat) != (last.revision, last.names.by_seat):
            self.mark_changed()
        if snapshot.storage_fault not in (None, last.storage_fault):
            self.request_check()

    def mark_changed(self) -> None:
        self._changed, self._changed_at = True, self._now()

    def request_check(self) -> None:
        """Check the journal for corruption as soon as possible."""
        self._check_requested = True
        self._wakeup.set()

    def dismiss_damaged(self) -> None:
        """Stop offering the damaged journals for restoring. Their files stay."""
        for folder in self.damaged:
            (folder / DISMISSED).touch()
        self.damaged = awaiting_restore(self._data)
        self._queue.call(Table.publish)

    def step(self, hurry: bool = False) -> None:
        with self._stepping:
            try:
                self._check_or_back_up(hurry)
            except (sqlite3.Error, ValueError, OSError, NotSaved) as error:
                # Only SQLite's and the system's own words are sure to hold no secret.
                cause = error if isinstance(error, OSError | NotSaved) else type(error).__name__
                log.warning("The saved games could not be backed up: %s", cause)

    def _run(self) -> None:
        while not self._stopping:
            self._wakeup.clear()
            self.step()
            self._stepped.set()
            if not self._stopping:
                self._wakeup.wait(POLL_SECONDS)

    def _check_or_back_up(self, hurry: bool) -> None:
        if self._journal.exclusive and self._has_room(MIN_FREE_TO_REOPEN):
            self._queue.call(lambda table: self._journal.reopen())
        due = self._changed and (hurry or self._backup_is_due()) and self._has_room(MIN_FREE_TO_BACK_UP)
        if self._journal.exclusive or not (due or self._check_requested):
            return
        self._check_requested = False
        try:
            with read_journal(self._data) as journal:
                if due:
                    self._back_up(journal)
                else:
                    require_sound_journal(journal.connection)
        except sqlite3.Error as error:
            if not is_corrupt(error):
                raise
            self._queue.call(self._replace_the_journal)

    def _backup_is_due(self) -> bool:
        waited, quiet = self._now() - self._tried_at, self._now() - self._changed_at
        return waited >= MAX_INTERVAL or (waited >= MIN_INTERVAL and quiet >= QUIET_SECONDS)

    def _has_room(self, size: int) -> bool:
        return shutil.disk_usage(self._data).free >= size

    def _back_up(self, journal: JournalReader) -> None:
        older, tried_before = backups_in(self._data), self._tried_at
        self._changed, self._tried_at = False, self._now()
        require_sound_journal(journal.connection)
        if not journal.last_entry() or (older and _is_up_to_date(older[0], journal)):
            self._tried_at = tried_before
            return
        folder, draft = self._data / BACKUPS, self._data / ".backup.draft"
        try:
            with draft.open("wb") as file:
                with write_backup(file) as backup:
                    backup.games(journal, with_secrets=True)
                file.flush()
                os.fsync(file.fileno())
            folder.mkdir(mode=0o700, exist_ok=True)
            draft.rename(folder / f"{int(older[0].stem) + 1 if older else 1:08}.zip")
        except BaseException:
            self._changed = True
            draft.unlink(missing_ok=True)
            raise
        sync_folder(folder)
        for path in older[KEPT - 1 :]:
            path.unlink()

    def _replace_the_journal(self, table: Table) -> None:
        try:
            replace_corrupt_journal(table, self._data)
        finally:
            self.damaged = awaiting_restore(self._data)
            table.publish()
        self._changed, self._tried_at = True, -inf


def _is_up_to_date(path: Path, journal: JournalReader) -> bool:
    with suppress(BadInput, OSError), path.open("rb") as file, read_backup(file) as backup:
        return (backup.manifest.last_entry, backup.manifest.names) == (
            journal.last_entry(),
            journal.names_hash(),
        )
    return False
