"""The packs on this box, each a folder under packs/, and which of them is chosen."""

import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from companion.errors import BadInput
from companion.files import sync_folder
from companion.packs.edits import Edit, apply, files_or_new, removal_edit
from companion.packs.files import ABOUT, Files, builtin_files, files_in, paths_in, readable_paths_in
from companion.packs.links import plain
from companion.packs.loader import builtin_pack, read_pack
from companion.packs.media import key_of, medium_of
from companion.packs.problems import BrokenPack
from companion.packs.schema import Pack
from companion.storage.settings import change_settings, load_settings, usable_settings
from companion.text.names import numbered, slug
from companion.text.toml_errors import parse_toml
from companion.text.translation import gettext

MAX_PACKS = 50
SCRATCH = ".scratch-"
SET_ASIDE = ".replaced-"
SAFE_NAME = re.compile(r"(?:[^/\0]{1,200}(?<!\.)/)?[^/\0]{1,200}(?<!\.)")
"""A name that stays inside the pack. It need not be one that is read: a backup brings back mistakes too."""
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
        return usable_settings(self._data).settings.pack

    def names(self) -> list[str]:
        return sorted(path.name for path in self.folder.glob("[!.]*") if path.is_dir())

    def files(self, name: str | None) -> Files:
        return builtin_files() if name is None else files_in(self._folder_of(name))

    def readable(self) -> Iterator[tuple[str, Files]]:
        """Every pack's files, with or without mistakes in them."""
        for name in self.names():
            try:
                files = self.files(name)
            except (BadInput, OSError):
                continue
            yield name, files

    def medium(self, key: str) -> bytes | None:
        """One of the chosen pack's pictures or sounds, by its key in `Pack.media`."""
        with suppress(BadInput, OSError):
            for file, path in (
                readable_paths_in(self._folder_of(chosen)) if (chosen := self.chosen) else {}
            ).items():
                if key_of(medium_of(file), PurePosixPath(file).stem) == key:
                    return path.read_bytes()
        return None

    def unreadable(self) -> list[str]:
        """Those that a backup leaves out."""

        def can_read(name: str) -> bool:
            with suppress(BadInput, OSError):
                return all(
                    os.access(path, os.R_OK) for path in readable_paths_in(self.folder / name).values()
                )
            return False

        return [name for name in self.names() if not can_read(name)]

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

    def require_choosable(self) -> None:
        """Raises BadInput if the settings are faulty, before a pack is written that could not be chosen."""
        load_settings(self._data)

    def size_of(self, name: str) -> int:
        with suppress(OSError):
            return sum(path.stat().st_size for path in paths_in(self.folder / name).values())
        return 0

    def title_of(self, name: str) -> str:
        """Without reading the rest of the pack."""
        with suppress(OSError), (self.folder / name / ABOUT).open("rb") as about:
            return _title_in(about.read(10_000)) or name
        return name

    def add(self, files: Files, *, with_mistakes: bool = False) -> str:
        """Add a pack, whole or not at all, and return its name. It never replaces another."""
        if not with_mistakes:
            read_pack(files)
            if len(self.names()) >= MAX_PACKS:
                raise BadInput(gettext("The box holds %(limit)s packs: remove one first.", limit=MAX_PACKS))
        stem = slug(plain(_title_in(files.get(ABOUT, b""))))[:40] or "pack"
        name = next(one for one in numbered(stem, "-") if not (self.folder / one).exists())
        with self._written(files) as draft:
            draft.rename(self.folder / name)
        return name

    def replace(self, name: str, files: Files) -> None:
        folder, old = self._folder_of(name), self.folder / f"{SET_ASIDE}{name}"
        read_pack(files)
        with self._written(files) as draft:
            folder.rename(old)
            draft.rename(folder)
            old.rename(draft)

    def discard_unfinished(self) -> None:
        """After a kill: put back a pack that was being replaced, and delete scratch folders."""
        for old in self.folder.glob(f"{SET_ASIDE}*"):
            if not (folder := self.folder / old.name.removeprefix(SET_ASIDE)).exists():
                old.rename(folder)
        for scratch in *self.folder.glob(f"{SCRATCH}*"), *self.folder.glob(f"{SET_ASIDE}*"):
            shutil.rmtree(scratch)

    def remove(self, name: str) -> None:
        folder = self._folder_of(name)
        if name == self.chosen:
            self.choose(None)
        with TemporaryDirectory(dir=self.folder, prefix=SCRATCH) as scratch:
            shutil.move(folder, scratch)

    def editable_files(self) -> Files:
        return files_or_new(self._editable_folder())

    def draft(self, edit_of: Callable[[Files], Edit]) -> Edit:
        return edit_of(self.editable_files())

    def keep(self, edit: Edit) -> None:
        """Write a draft to the chosen pack, or with none, to one of the owner's that is then chosen."""
        self.require_choosable()
        folder = self._editable_folder()
        apply(edit, folder)
        self.choose(folder.name)

    def remove_page(self, name: str, file: str) -> None:
        apply(removal_edit(files_or_new(folder := self._folder_of(name)), file), folder)

    @contextmanager
    def _written(self, files: Files) -> Iterator[Path]:
        """A scratch folder that holds the files."""
        self.folder.mkdir(exist_ok=True)
        with TemporaryDirectory(dir=self.folder, prefix=SCRATCH) as scratch:
            for file, content in files.items():
                if not SAFE_NAME.fullmatch(file):
                    raise BadInput(gettext("A pack cannot hold a file called %(name)r.", name=file[:80]))
                path = Path(scratch, "pack", file)
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("wb") as written:
                    written.write(content)
                    written.flush()
                    os.fsync(written.fileno())
            for folder in {Path(scratch, "pack", file).parent for file in files}:
                sync_folder(folder)  # once, and not for each of 500 files
            yield Path(scratch, "pack")

    def _editable_folder(self) -> Path:
        return self._folder_of(self.chosen) if self.chosen else self.folder / OWN

    def _folder_of(self, name: str) -> Path:
        if name not in self.names():
            raise BadInput(gettext("There is no pack called %(name)r on this box.", name=name[:80]))
        return self.folder / name


def _title_in(about: bytes) -> str:
    with suppress(ValueError, RecursionError):
        return str(parse_toml(about.decode("utf-8-sig")).get("title", ""))[:255]
    return ""
