"""Where damaged files go. The box never deletes one."""

from itertools import count
from pathlib import Path

from companion.files import sync_folder

DAMAGED = "damaged"


def quarantine(paths: list[Path], data: Path, prefix: str) -> Path:
    folder = next(path for number in count(1) if not (path := data / DAMAGED / f"{prefix}{number}").exists())
    folder.mkdir(parents=True)
    for path in paths:
        path.rename(folder / path.name)
    sync_folder(folder)
    return folder
