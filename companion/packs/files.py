"""A pack's files, in a folder or a zip. They are read into memory, and only names of our own shapes count."""

import io
import re
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import tomlkit

from companion.content import BUILTIN
from companion.errors import BadInput
from companion.text.words import BARGAINS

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
    """The Bargains are written beside the spirits, and here become a file of words like any other."""
    paths = (
        BUILTIN / ABOUT,
        BUILTIN / PROGRAMMES,
        *BUILTIN.glob("words/*.toml"),
        *BUILTIN.glob("encounters/*.toml"),
    )
    files = {path.relative_to(BUILTIN).as_posix(): path.read_bytes() for path in paths}
    return files | {"words/bargains.toml": tomlkit.dumps({"bargains": BARGAINS}).encode()}


def files_in(folder: Path) -> Files:
    if not folder.is_dir():
        raise BadInput(f"{folder} is not a folder.")
    if folder.resolve() == BUILTIN.resolve():
        return builtin_files()
    named = {
        path.relative_to(folder).as_posix(): path for depth in ("*", "*/*") for path in folder.glob(depth)
    }
    paths = {name: path for name, path in named.items() if _is_meant(name)}
    for name, path in paths.items():
        if not (path.resolve().is_relative_to(folder.resolve()) and path.is_file()):
            raise BadInput(f"{name} is not a plain file inside the pack: put a copy of it there.")
    check_size(path.stat().st_size for path in paths.values())
    return {name: path.read_bytes() for name, path in paths.items()}


def zipped(files: Files) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name in sorted(files):
            archive.writestr(ZipInfo(name), files[name], ZIP_DEFLATED)  # undated: the clock may say 1970
    return buffer.getvalue()


def unzipped(content: bytes) -> Files:
    """The pack may lie in a folder of the zip, as it does when a folder is compressed."""
    check_size([len(content)])
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            named = {member.filename.replace("\\", "/"): member for member in archive.infolist()}
            tops = [name.removesuffix(ABOUT) for name in named if PurePosixPath(name).name == ABOUT]
            if len(tops) != 1:
                raise BadInput(f"That zip must hold one pack, with one {ABOUT}; it has {len(tops)}.")
            inside = {
                name.removeprefix(tops[0]): one for name, one in named.items() if name.startswith(tops[0])
            }
            members = {name: member for name, member in inside.items() if _is_meant(name)}
            check_size(member.file_size for member in members.values())
            if any(
                one.flag_bits & 1 or one.compress_type not in (ZIP_STORED, ZIP_DEFLATED)
                for one in members.values()
            ):
                raise BadInput("That zip has a password or an unusual compression: make a plain one.")
            # With no count, a member that lies about its size would be unpacked whole.
            return {name: archive.open(member).read(member.file_size + 1) for name, member in members.items()}
    except (BadZipFile, EOFError, NotImplementedError, ValueError, zlib.error) as error:
        raise BadInput("That file is not a zip, or it is damaged.") from error


def check_size(sizes: Iterable[int]) -> None:
    counted = list(sizes)
    if len(counted) > MAX_FILES or sum(counted) > MAX_BYTES:
        raise BadInput(f"A pack may hold up to {MAX_FILES} files and {MAX_MEGABYTES} MB, packed or unpacked.")


def _is_meant(name: str) -> bool:
    """Notes, pictures and hidden files are passed over; "words.toml.txt" is a mistake to report."""
    leaf = PurePosixPath(name).name
    return not leaf.startswith((".", "#")) and leaf.lower().endswith((".toml", ".toml.txt"))
