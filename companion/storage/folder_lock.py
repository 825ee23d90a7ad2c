"""One table at a time may run from a data folder."""

from pathlib import Path

from filelock import BaseFileLock, FileLock

LOCK = "lock"


def folder_lock(data: Path) -> BaseFileLock:
    """Acquiring it raises `filelock.Timeout` at once if another holds it. A process that dies lets go."""
    return FileLock(data / LOCK, blocking=False, thread_local=False)
