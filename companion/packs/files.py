"""A pack's files, in a folder or a zip. They are read into memory, and only names of our own shapes count."""

import io
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from stat import S_ISREG
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import tomlkit

from companion.content import BUILTIN
from companion.errors import BadInput
from companion.packs.builtin_words import BARGAINS
from companion.packs.media import medium_of
from companion.storage.zips import ZipKind, open_zip
from companion.text.names import composed
from companion.text.translation import N_, gettext

Files = Mapping[str, bytes]

ABOUT, CARDS, PROGRAMMES, PRISON = "pack.toml", "cards.toml", "programmes.toml", "prison.toml"
MAX_FILES = 500
MAX_MEGABYTES, MEGABYTES_WITH_MEDIA = 2, 10
"""For all the text in a pack; and for the whole of it, zipped or not."""
MAX_BYTES = MAX_MEGABYTES * 10**6
_READ = re.compile(
    r"(pack|cards|programmes|prison|(words|encounters|games)/\w[\w ,()'’-]{0,59})\.toml"
    r"|locale/[a-z]{2,3}(_[A-Z]{2})?\.po"
)


def is_read(name: str) -> bool:
    return _READ.fullmatch(name) is not None or medium_of(name) is not None


def builtin_files() -> Files:
    """The built-in pack's files. The Bargains, which are kept with the spirits, become a file of words."""
    paths = (
        BUILTIN / ABOUT,
        BUILTIN / PROGRAMMES,
        BUILTIN / PRISON,
        *BUILTIN.glob("words/*.toml"),
        *BUILTIN.glob("encounters/*.toml"),
        *BUILTIN.glob("games/*.toml"),
    )
    files = {path.relative_to(BUILTIN).as_posix(): path.read_bytes() for path in paths}
    return files | {"words/bargains.toml": tomlkit.dumps({"bargains": BARGAINS}).encode()}


def paths_in(folder: Path) -> dict[str, Path]:
    """The files in the folder and those just below it, by their names in the pack."""
    top = _entries(folder)
    named = {one.name: one for one in top} | {
        f"{inner.name}/{one.name}": one for inner in top if inner.is_dir() for one in _entries(inner)
    }
    return {composed(name): Path(one) for name, one in named.items() if _is_pack_file(name)}


def readable_paths_in(folder: Path) -> dict[str, Path]:
    """Raises BadInput unless they are plain files, within the limits."""
    paths, inside = paths_in(folder), folder.resolve()
    linked = {one.name for one in _entries(folder) if one.is_symlink()}
    sizes = {}
    for name, path in paths.items():
        status = path.lstat()
        is_plain = S_ISREG(status.st_mode) and name.partition("/")[0] not in linked
        if not (is_plain or (path.resolve().is_relative_to(inside) and path.is_file())):
            raise BadInput(
                gettext("%(name)s is not a plain file inside the pack: put a copy of it there.", name=name)
            )
        sizes[name] = (status if is_plain else path.stat()).st_size
    check_size(sizes)
    return paths


def files_in(folder: Path) -> Files:
    if not folder.is_dir():
        raise BadInput(gettext("%(folder)s is not a folder.", folder=folder))
    if folder.resolve() == BUILTIN.resolve():
        return builtin_files()
    return {name: path.read_bytes() for name, path in readable_paths_in(folder).items()}


def zipped(files: Files) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name in sorted(files):
            archive.writestr(ZipInfo(name), files[name], ZIP_DEFLATED)  # undated: the clock may say 1970
    return buffer.getvalue()


def unzipped(content: bytes) -> Files:
    with open_zip(io.BytesIO(content), PACK_ZIP) as archive:
        check_size({name: member.file_size for name, member in archive.members.items()})
        return {name: archive.read(name) for name in archive.members}


def check_size(sizes: Mapping[str, int]) -> None:
    PACK_ZIP.require_within(len(sizes), sum(sizes.values()))
    if sum(size for name, size in sizes.items() if not medium_of(name)) > MAX_BYTES:
        raise BadInput(gettext("A pack may hold up to %(megabytes)s MB of text.", megabytes=MAX_MEGABYTES))


def _entries(folder: os.PathLike[str]) -> list[os.DirEntry[str]]:
    with suppress(FileNotFoundError, PermissionError), os.scandir(folder) as entries:
        return list(entries)
    return []


def _is_pack_file(name: str) -> bool:
    """Whether it is meant as a pack's file. "words.toml.txt" is, so that the mistake is reported."""
    leaf = name.rpartition("/")[2]
    return not leaf.startswith((".", "#")) and (
        leaf.lower().endswith((".toml", ".toml.txt", ".po")) or bool(medium_of(name))
    )


PACK_ZIP = ZipKind(
    marker=ABOUT,
    megabytes=MEGABYTES_WITH_MEDIA,
    unpacked_megabytes=MEGABYTES_WITH_MEDIA,
    members=MAX_FILES,
    member_megabytes=lambda name: MEGABYTES_WITH_MEDIA,
    damaged=N_("That file is not a zip, or it is damaged."),
    wrong_kind=N_("That zip must hold one pack, with one pack.toml."),
    too_large=N_("A pack may hold up to %(members)s files and %(megabytes)s MB, packed or unpacked."),
    wanted=_is_pack_file,
)
