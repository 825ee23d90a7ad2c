"""The packs on this box, each a folder under packs/, and which of them is chosen."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from companion.errors import BadInput
from companion.files import write_whole
from companion.packs.edits import Edit, apply, files_or_new
from companion.packs.files import Files, builtin_files, files_in
from companion.packs.links import plain
from companion.packs.loader import builtin_pack, read_pack
from companion.packs.problems import BrokenPack
from companion.packs.schema import Pack
from companion.storage.settings import change_settings, load_settings
from companion.text.translation import gettext

MAX_PACKS = 50
OWN = "my-pages"
"""Takes imports and links while the built-in pack is chosen."""


@dataclass(frozen=True)
class StoredPack:
    name: str | None
    """None for the built-in pack."""
    pack: Pack | None
    faults: list[str]


class PackStore:
    def __init__(self, data: Path) -> None:
        self.folder = data / "packs"
        self._data = data

    @property
    def chosen(self) -> str | None:
        return load_settings(self._data).pack

    def names(self) -> list[str]:
        return sorted(path.name for path in self.folder.glob("[!.]*") if path.is_dir())

    def files(self, name: str | None) -> Files:
        return builtin_files() if name is None else files_in(self._folder_of(name))

    def readable(self) -> dict[str, Files]:
        """Every pack's files, with or without mistakes in them."""
        packs = {}
        for name in self.names():
            with suppress(BadInput, OSError):
                packs[name] = self.files(name)
        return packs

    def read(self, name: str | None) -> StoredPack:
        """The pack, or its problems. It never raises: a broken pack must not stop the service."""
        try:
            return StoredPack(name, builtin_pack() if name is None else read_pack(self.files(name)), [])
        except BrokenPack as broken:
            return StoredPack(name, None, list(map(str, broken.faults)))
        except (BadInput, OSError) as error:
            return StoredPack(name, None, [str(error)])

    def choose(self, name: str | None) -> None:
        if faults := self.read(name).faults:
            raise BadInput(faults[0])
        change_settings(self._data, pack=name)

    def add(self, files: Files) -> str:
        """Add a valid pack, whole or not at all, and return its name. It never replaces another."""
        title, names = plain(read_pack(files).about.title)[:40], self.names()
        if len(names) >= MAX_PACKS:
            raise BadInput(gettext("The box holds %(limit)s packs: remove one first.", limit=MAX_PACKS))
        stem = title if title[0].isalnum() else "pack"
        numbered = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        name = next(one for one in numbered if not (self.folder / one).exists())
        self.folder.mkdir(exist_ok=True)
        with TemporaryDirectory(dir=self.folder, prefix=".") as scratch:
            for file, content in files.items():
                path = Path(scratch, name, file)
                path.parent.mkdir(parents=True, exist_ok=True)
                write_whole(path, content)
            Path(scratch, name).rename(self.folder / name)
        return name

    def remove(self, name: str) -> None:
        folder = self._folder_of(name)
        if name == self.chosen:
            self.choose(None)
        with TemporaryDirectory(dir=self.folder, prefix=".") as scratch:
            shutil.move(folder, scratch)

    def draft(self, edit_of: Callable[[Files], Edit]) -> Edit:
        return edit_of(files_or_new(self._editable_folder()))

    def edit(self, edit_of: Callable[[Files], Edit]) -> None:
        """Changes the chosen pack, or with none, one of the owner's that is then chosen."""
        folder = self._editable_folder()
        apply(self.draft(edit_of), folder)
        self.choose(folder.name)

    def _editable_folder(self) -> Path:
        return self._folder_of(self.chosen) if self.chosen else self.folder / OWN

    def _folder_of(self, name: str) -> Path:
        if name not in self.names():
            raise BadInput(gettext("There is no pack called %(name)r on this box.", name=name[:80]))
        return self.folder / name
