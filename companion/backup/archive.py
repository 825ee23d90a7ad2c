"""A backup is one zip. Members are read by our own names, so no name in it reaches the file system.

backup.json        the format, and how many of each kind there are
games/N.jsonl      a saved table, then one move a line
editions/N.json    the copies of packs that saved tables play by
decks/N.zip        as exported from the Decks page
packs/N.zip        as exported from the Packs page
"""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from pydantic import BaseModel, ValidationError

from companion.decks.store import DeckStore
from companion.decks.zip_file import export_deck
from companion.errors import BadInput
from companion.packs.files import Files, zipped
from companion.storage.saved_tables import SavedTable, editions_in, last_entry_in, read_table, table_numbers

FORMAT = 2
MANIFEST = "backup.json"
MAX_MEGABYTES, MAX_UNPACKED_MEGABYTES, MAX_MEMBERS = 2000, 5000, 50_000
MEGABYTES_OF = {"games": 100, "editions": 10, "decks": 1000, "packs": 2, MANIFEST: 1}
"""For one member, unpacked."""


class _Version(BaseModel):
    format: int


class Manifest(_Version):
    last_entry: int = 0
    games: int = 0
    editions: int = 0
    decks: int = 0
    packs: int = 0
    chosen_pack: int | None = None

    def members(self, kind: str, ending: str) -> Iterator[str]:
        return (f"{kind}/{number}.{ending}" for number in range(1, getattr(self, kind) + 1))


class Packing:
    def __init__(self, archive: ZipFile) -> None:
        self.manifest = Manifest(format=FORMAT)
        self._archive = archive

    def games(self, db: sqlite3.Connection, *, with_secrets: bool) -> None:
        self.manifest.last_entry = last_entry_in(db)
        for number in table_numbers(db):
            saved = read_table(db, number)
            saved = saved if with_secrets else saved.without_secrets()
            if saved.moves:
                with self._next("games", "jsonl") as member:
                    member.write(saved.model_dump_json(exclude={"moves"}).encode())
                    member.writelines(f"\n{json.dumps(move)}".encode() for move in saved.moves)
        for stored in editions_in(db):
            with self._next("editions", "json") as member:
                member.write(stored.encode())

    def decks(self, store: DeckStore, names: Iterable[str]) -> None:
        for name in names:
            with self._next("decks", "zip") as member:
                export_deck(store, name, member)

    def packs(self, packs: Mapping[str, Files], chosen: str | None) -> None:
        for name, files in packs.items():
            with self._next("packs", "zip") as member:
                member.write(zipped(files))
            if name == chosen:
                self.manifest.chosen_pack = self.manifest.packs

    def _next(self, kind: str, ending: str) -> IO[bytes]:
        setattr(self.manifest, kind, number := getattr(self.manifest, kind) + 1)
        return self._archive.open(f"{kind}/{number}.{ending}", "w")


@contextmanager
def packing(file: IO[bytes]) -> Iterator[Packing]:
    """The manifest goes in last, so that half a backup is never taken for a whole one."""
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        yield (packed := Packing(archive))
        with archive.open(MANIFEST, "w") as member:
            member.write(packed.manifest.model_dump_json(indent=1).encode())


class Backup:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        _check_sizes(archive)
        if MANIFEST not in archive.namelist():
            raise BadInput("That zip is not a backup. A deck or a pack is imported on its own page.")
        self.manifest = _manifest_from(self.read(MANIFEST))

    def require_whole(self) -> None:
        manifest, present = self.manifest, set(self._archive.namelist())
        kinds = {"games": "jsonl", "editions": "json", "decks": "zip", "packs": "zip"}
        listed = (name for kind, ending in kinds.items() for name in manifest.members(kind, ending))
        if not all(name in present for name in listed) or self._archive.testzip():
            raise BadInput("That backup is damaged, or part of it is missing.")

    def open(self, name: str) -> IO[bytes]:
        return self._archive.open(name)

    def read(self, name: str) -> bytes:
        with self.open(name) as member:
            # With no count, a member that lies about its size would be unpacked whole.
            return member.read(self._archive.getinfo(name).file_size)

    def saved(self, name: str) -> SavedTable:
        head, _, moves = self.read(name).partition(b"\n")
        return SavedTable.model_validate_json(
            b'%b, "moves": [%b]}' % (head.rstrip().removesuffix(b"}"), moves.strip().replace(b"\n", b","))
        )


@contextmanager
def unpacking(file: IO[bytes]) -> Iterator[Backup]:
    try:
        with ZipFile(file) as archive:
            yield Backup(archive)
    except (BadZipFile, EOFError, NotImplementedError, ValueError, zlib.error) as error:
        raise BadInput("That file is not a backup, or it is damaged.") from error


def _check_sizes(archive: ZipFile) -> None:
    members = archive.infolist()
    if len(members) > MAX_MEMBERS or sum(one.file_size for one in members) > MAX_UNPACKED_MEGABYTES * 10**6:
        raise BadInput(f"A backup may unpack to {MAX_MEMBERS:,} files and {MAX_UNPACKED_MEGABYTES} MB.")
    for member in members:
        most = MEGABYTES_OF.get(member.filename.partition("/")[0], 1)
        if member.file_size > most * 10**6:
            raise BadInput(f"{member.filename[:80]!r} in that zip is larger than the {most} MB allowed.")
        if member.flag_bits & 1 or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadInput("That zip has a password or an unusual compression: use the backup as it came.")


def _manifest_from(text: bytes) -> Manifest:
    try:
        if _Version.model_validate_json(text).format > FORMAT:
            raise BadInput("That backup was made by a newer Table Companion: upgrade this one to restore it.")
        return Manifest.model_validate_json(text)
    except ValidationError:
        raise BadInput(f"{MANIFEST} in that backup is damaged.") from None
