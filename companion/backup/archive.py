"""A backup is one zip.

backup.json        the format, and how many of each kind there are
games/N.jsonl      a saved table, then one move a line
editions/N.json    the copies of packs that saved tables play by
decks/N.zip        as exported from the Decks page
packs/N.zip        as exported from the Packs page
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from pydantic import BaseModel, TypeAdapter

from companion.backup.games import without_secrets
from companion.decks.store import DeckStore
from companion.decks.zip_file import export_deck
from companion.errors import BadInput
from companion.packs.files import ABOUT, Files, zipped
from companion.storage.journal import MAX_STATE_CHARACTERS
from companion.storage.journal_reader import JournalReader
from companion.storage.saved_tables import SavedMove, SavedTable, TableHead, read_table
from companion.storage.zips import SafeZip, ZipKind, open_zip
from companion.text.translation import N_, gettext

FORMAT = 2
"""Format 1 has no versions in its states, no deltas and no uids."""
MANIFEST = "backup.json"
ENDINGS = {"games": "jsonl", "editions": "json", "decks": "zip", "packs": "zip"}
MEGABYTES_OF = {"games": 5000, "editions": 10, "decks": 1000, "packs": 11}
"""For one member, unpacked."""
MAX_LINE_BYTES = 10 * MAX_STATE_CHARACTERS
"""Room for the largest state, with every character escaped."""
MOVE = TypeAdapter(SavedMove)
BACKUP_ZIP = ZipKind(
    marker=MANIFEST,
    megabytes=2000,
    unpacked_megabytes=5000,
    members=50_000,
    member_megabytes=lambda name: MEGABYTES_OF.get(name.partition("/")[0], 1),
    damaged=N_("That file is not a backup, or it is damaged."),
    wrong_kind=N_("That zip is not a backup. A deck or a pack is imported on its own page."),
    too_large=N_("A backup may unpack to %(members)s files and %(megabytes)s MB."),
    member_too_large=N_("%(name).80s in that backup is larger than the %(megabytes)s MB allowed for it."),
)


class Manifest(BaseModel):
    format: int
    last_entry: int = 0
    names: int = 0
    """With `last_entry`, it tells whether the journal has changed since: a rename makes no entry."""
    games: int = 0
    editions: int = 0
    decks: int = 0
    packs: int = 0
    chosen_pack: int | None = None

    def members(self, kind: str) -> Iterator[str]:
        return (f"{kind}/{number}.{ENDINGS[kind]}" for number in range(1, getattr(self, kind) + 1))


class BackupWriter:
    def __init__(self, archive: ZipFile) -> None:
        self.manifest = Manifest(format=FORMAT)
        self._archive = archive

    def games(self, journal: JournalReader, *, with_secrets: bool) -> None:
        self.manifest.last_entry, self.manifest.names = journal.last_entry(), journal.names_hash()
        for number in journal.table_numbers():
            if saved := read_table(journal, number) if with_secrets else without_secrets(journal, number):
                with self._next("games") as member:
                    member.write(saved.head.model_dump_json().encode())
                    member.writelines(f"\n{json.dumps(move)}".encode() for move in saved.moves())
        for stored in journal.stored_packs():
            with self._next("editions") as member:
                member.write(stored.encode())

    def decks(self, store: DeckStore, names: Iterable[str]) -> None:
        for name in names:
            with self._next("decks") as member:
                export_deck(store, name, member)

    def packs(self, packs: Iterable[tuple[str, Files]], chosen: str | None) -> None:
        for name, files in packs:
            with self._next("packs") as member:
                member.write(zipped({ABOUT: b"", **files}))  # a restore looks for that file
            if name == chosen:
                self.manifest.chosen_pack = self.manifest.packs

    def _next(self, kind: str) -> IO[bytes]:
        setattr(self.manifest, kind, number := getattr(self.manifest, kind) + 1)
        return self._archive.open(f"{kind}/{number}.{ENDINGS[kind]}", "w", force_zip64=kind == "games")


@contextmanager
def write_backup(file: IO[bytes]) -> Iterator[BackupWriter]:
    """Write a backup. The manifest goes in last, so that half a backup is never taken for a whole one."""
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        yield (writer := BackupWriter(archive))
        with archive.open(MANIFEST, "w") as member:
            member.write(writer.manifest.model_dump_json(indent=1).encode())


class BackupReader:
    def __init__(self, archive: SafeZip) -> None:
        self.archive = archive
        self.manifest = archive.manifest(Manifest, FORMAT)

    def require_complete(self) -> None:
        if not all(name in self.archive.members for kind in ENDINGS for name in self.manifest.members(kind)):
            raise BadInput(gettext("That backup is damaged, or part of it is missing."))
        self.archive.require_checksums()

    def saved_table(self, name: str) -> SavedTable:
        """A damaged one raises ValueError, here or as its moves are read."""
        head = TableHead.model_validate_json(next(self._lines(name), b""))
        return SavedTable(head, lambda: map(MOVE.validate_json, islice(self._lines(name), 1, None)))

    def _lines(self, name: str) -> Iterator[bytes]:
        with self.archive.open(name) as member:
            while line := member.readline(MAX_LINE_BYTES):
                if line.count(b"[") + line.count(b"{") + line.count(b",") > MAX_STATE_CHARACTERS // 2:
                    raise ValueError(gettext("a saved move is damaged"))
                yield line


@contextmanager
def read_backup(file: IO[bytes]) -> Iterator[BackupReader]:
    with open_zip(file, BACKUP_ZIP) as archive:
        yield BackupReader(archive)
