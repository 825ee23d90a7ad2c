"""A pack's files, in a folder or a zip. They are read into memory, and only names of our own shapes count."""

import io
import re
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import tomlkit

from companion.content import BUILTIN
from companion.errors import BadInput
from companion.packs.builtin_words import BARGAINS
from companion.storage.zips import ZipKind, open_zip
from companion.text.names import composed
from companion.text.translation import N_, gettext

Files = Mapping[str, bytes]

ABOUT, CARDS, PROGRAMMES = "pack.toml", "cards.toml", "programmes.toml"
MAX_FILES = 500
MAX_MEGABYTES = 2
"""For a zip, and again for all the text in a pack."""
MAX_BYTES = MAX_MEGABYTES * 10**6
_READ = re.compile(r"(pack|cards|programmes|(words|encounters)/\w[\w ,()'’-]{0,59})\.toml")


def is_read(name: str) -> bool:
    return _READ.fullmatch(name) is not None


def builtin_files() -> Files:
    """The built-in pack's files. The Bargains, which are kept with the spirits, become a file of words."""
    paths = (
        BUILTIN / ABOUT,
        BUILTIN / PROGRAMMES,
        *BUILTIN.glob("words/*.toml"),
        *BUILTIN.glob("encounters/*.toml"),
    )
    files = {path.relative_to(BUILTIN).as_posix(): path.read_bytes() for path in paths}
    return files | {"words/bargains.toml": tomlkit.dumps({"bargains": BARGAINS}).encode()}


def paths_in(folder: Path) -> dict[str, Path]:
    found = (path for depth in ("*", "*/*") for path in folder.glob(depth) if _is_pack_file(path.name))
    return {composed(path.relative_to(folder).as_posix()): path for path in found}


def files_in(folder: Path) -> Files:
    if not folder.is_dir():
        raise BadInput(gettext("%(folder)s is not a folder.", folder=folder))
    if folder.resolve() == BUILTIN.resolve():
        return builtin_files()
    paths = paths_in(folder)
    for name, path in paths.items():
        if not (path.resolve().is_relative_to(folder.resolve()) and path.is_file()):
            raise BadInput(
                gettext("%(name)s is not a plain file inside the pack: put a copy of it there.", name=name)
            )
    check_size(path.stat().st_size for path in paths.values())
    return {name: path.read_bytes() for name, path in paths.items()}


def zipped(files: Files) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name in sorted(files):
            archive.writestr(ZipInfo(name), files[name], ZIP_DEFLATED)  # undated: the clock may say 1970
    return buffer.getvalue()


def unzipped(content: bytes) -> Files:
    with open_zip(io.BytesIO(content), PACK_ZIP) as archive:
        return {name: archive.read(name) for name in archive.members}


def check_size(sizes: Iterable[int]) -> None:
    counted = list(sizes)
    PACK_ZIP.require_within(len(counted), sum(counted))


def _is_pack_file(name: str) -> bool:
    """Whether it is meant as a pack's file. "words.toml.txt" is, so that the mistake is reported."""
    leaf = PurePosixPath(name).name
    return not leaf.startswith((".", "#")) and leaf.lower().endswith((".toml", ".toml.txt"))


PACK_ZIP = ZipKind(
    marker=ABOUT,
    megabytes=MAX_MEGABYTES,
    unpacked_megabytes=MAX_MEGABYTES,
    members=MAX_FILES,
    member_megabytes=lambda name: MAX_MEGABYTES,
    damaged=N_("That file is not a zip, or it is damaged."),
    wrong_kind=N_("That zip must hold one pack, with one pack.toml."),
    too_large=N_("A pack may hold up to %(members)s files and %(megabytes)s MB, packed or unpacked."),
    wanted=_is_pack_file,
)
