"""The one zip reader, for decks, packs and backups.

Members are read by names that we choose, so no name in a zip reaches the file system.
"""

import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from pydantic import BaseModel, ValidationError

from companion.errors import BadInput
from companion.text.names import composed
from companion.text.translation import N_, gettext, number
from companion.text.validation import explain

MAX_READ_BYTES = 11 * 10**6
"""More than any member that is read whole."""

Manifest = TypeVar("Manifest", bound=BaseModel)


@dataclass(frozen=True)
class ZipKind:
    """What a zip should hold, and its limits. The messages are marked with `N_`."""

    marker: str
    """The file at the top. The folder that holds it is taken for the whole, as when a folder is zipped."""
    megabytes: int
    unpacked_megabytes: int
    members: int
    member_megabytes: Callable[[str], int]
    damaged: str
    wrong_kind: str
    too_large: str
    """With the blanks `megabytes`, unpacked, and `members`."""
    member_too_large: str = N_("%(name).80s in that zip is larger than %(megabytes)s MB.")
    wanted: Callable[[str], bool] = lambda name: True
    """Other members are passed over."""

    def require_within(self, members: int, unpacked_bytes: int) -> None:
        if members > self.members or unpacked_bytes > self.unpacked_megabytes * 10**6:
            raise self.too_large_error()

    def too_large_error(self) -> BadInput:
        return BadInput(
            gettext(self.too_large, megabytes=self.unpacked_megabytes, members=number(self.members))
        )

    def require_readable(self, name: str, member: ZipInfo) -> None:
        if member.file_size > (megabytes := self.member_megabytes(name)) * 10**6:
            raise BadInput(gettext(self.member_too_large, name=name, megabytes=megabytes))
        encrypted = member.flag_bits & 1
        if encrypted or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadInput(gettext("That zip has a password or an unusual compression: make a plain one."))


class _Format(BaseModel):
    format: int


class _ShortReads(io.RawIOBase):
    """Refuses a list of millions of members, which `ZipFile` would read in one go and unfold in memory."""

    def __init__(self, file: IO[bytes], kind: ZipKind) -> None:
        self._file, self._kind = file, kind

    def read(self, size: int = -1) -> bytes:
        if size > MAX_READ_BYTES:
            raise self._kind.too_large_error()
        return self._file.read(size)

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._file.seek(offset, whence)


class SafeZip:
    def __init__(self, archive: ZipFile, kind: ZipKind) -> None:
        self._archive, self._kind = archive, kind
        named = {composed(one.filename).replace("\\", "/"): one for one in archive.infolist()}
        tops = [name.removesuffix(kind.marker) for name in named if name.rpartition("/")[2] == kind.marker]
        if len(tops) != 1:
            raise BadInput(gettext(kind.wrong_kind))
        inside = {name.removeprefix(tops[0]): one for name, one in named.items() if name.startswith(tops[0])}
        self.members = {name: member for name, member in inside.items() if kind.wanted(name)}
        kind.require_within(len(self.members), sum(member.file_size for member in self.members.values()))
        for name, member in self.members.items():
            kind.require_readable(name, member)

    def open(self, name: str) -> IO[bytes]:
        if name not in self.members:
            raise BadInput(gettext("That zip is not whole: it has no %(name)s.", name=name))
        return self._archive.open(self.members[name])

    def read(self, name: str) -> bytes:
        with self.open(name) as member:
            # With no count, a member that lies about its size would be unpacked whole.
            return member.read(self.members[name].file_size + 1)

    def require_checksums(self) -> None:
        for name in self.members:
            with self.open(name) as member:
                while member.read(2**20):
                    pass

    def manifest(self, model: type[Manifest], newest_format: int) -> Manifest:
        """The marker file, as JSON with a `format`."""
        text = self.read(self._kind.marker)
        try:
            if _Format.model_validate_json(text).format > newest_format:
                raise BadInput(
                    gettext("That zip was made by a newer Table Companion: upgrade this one to use it.")
                )
            return model.model_validate_json(text)
        except ValidationError as error:
            raise BadInput(explain(error, gettext("%(name)s in that zip", name=self._kind.marker))) from None


@contextmanager
def open_zip(file: IO[bytes], kind: ZipKind) -> Iterator[SafeZip]:
    """Raises BadInput for a zip that is too large, of another kind, or found damaged at any point."""
    if file.seek(0, io.SEEK_END) > kind.megabytes * 10**6:
        raise BadInput(gettext("That file is larger than %(megabytes)s MB.", megabytes=kind.megabytes))
    try:
        with ZipFile(_ShortReads(file, kind)) as archive:
            yield SafeZip(archive, kind)
    except (BadZipFile, EOFError, NotImplementedError, ValueError, zlib.error) as error:
        raise BadInput(gettext(kind.damaged)) from error
