"""One table at a time may run from a data folder."""

from pathlib import Path

from filelock import BaseFileLock, FileLock

LOCK = "lock"


def folder_lock(data: Path) -> BaseFileLock:
    """The folder's lock. Acquiring it raises `filelock.Timeout` at once if another process holds it."""
    return FileLock(data / LOCK, blocking=False, thread_local=False)
