"""A taught deck as one zip file, to keep or to carry to another box.

It holds `deck.json`, and `faces/N.jpg` and perhaps `photos/N.jpg` for the Nth card there. Members are only
ever read into memory, by those names, so no name in a zip reaches the file system.
"""

import io
import warnings
import zlib
from collections.abc import Iterator
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from PIL import Image
from pydantic import BaseModel, ValidationError

from companion.decks.model import Card
from companion.decks.store import MAX_CARDS, DeckStore, TaughtCard
from companion.errors import BadInput

FORMAT = 1
MAX_MEGABYTES = 1000
MAX_MEMBER_MEGABYTES = 5
SIDES = range(16, 2049)
"""Of a picture, in pixels."""


class _Version(BaseModel):
    format: int


class _Manifest(_Version):
    name: str
    cards: tuple[Card, ...]


def export_deck(store: DeckStore, name: str, file: IO[bytes]) -> None:
    manifest = _Manifest(format=FORMAT, name=name, cards=store.deck(name).cards)
    with ZipFile(file, "w") as archive:  # undated: a zip cannot hold the 1970 of a Pi with no network
        archive.writestr(ZipInfo("deck.json"), manifest.model_dump_json(indent=1, exclude_none=True))
        for number, card in enumerate(manifest.cards, start=1):
            taught = store.taught(name, card.id)
            archive.writestr(ZipInfo(f"faces/{number}.jpg"), taught.face)
            if taught.photo:
                archive.writestr(ZipInfo(f"photos/{number}.jpg"), taught.photo)


def import_deck(store: DeckStore, file: IO[bytes], name: str | None = None) -> str:
    """Adds the deck, under `name` or else its own, and returns that. All of it arrives, or none."""
    if file.seek(0, io.SEEK_END) > MAX_MEGABYTES * 10**6:
        raise BadInput(f"That file is larger than {MAX_MEGABYTES} MB.")
    try:
        with ZipFile(file) as archive:
            _check_members(archive)
            manifest = _manifest(archive)
            name = manifest.name if name is None else name
            store.create(name, _cards(archive, manifest))
    except (BadZipFile, EOFError, NotImplementedError, UnicodeDecodeError, zlib.error) as error:
        raise BadInput("That file is not a zip, or it is damaged.") from error
    return name


def _check_members(archive: ZipFile) -> None:
    members = archive.infolist()
    if sum(member.file_size for member in members) > MAX_MEGABYTES * 10**6:
        raise BadInput(f"That zip unpacks to more than {MAX_MEGABYTES} MB.")
    for member in members:
        if member.file_size > MAX_MEMBER_MEGABYTES * 10**6:
            raise BadInput(f"{member.filename!r} in that zip is larger than {MAX_MEMBER_MEGABYTES} MB.")
        encrypted = member.flag_bits & 1
        if encrypted or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadInput("That zip has a password or an unusual compression; export the deck again.")


def _member(archive: ZipFile, name: str) -> bytes:
    try:
        with archive.open(name) as member:
            # With no count, a member that lies about its size would be unpacked whole.
            return member.read(MAX_MEMBER_MEGABYTES * 10**6)
    except KeyError:
        raise BadInput(f"That zip is not an exported deck: it has no {name}.") from None


def _manifest(archive: ZipFile) -> _Manifest:
    text = _member(archive, "deck.json")
    try:
        if _Version.model_validate_json(text).format > FORMAT:
            raise BadInput("That deck was exported by a newer Table Companion; update this one to use it.")
        manifest = _Manifest.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "its start"
        raise BadInput(f"deck.json in that zip is wrong at {place}: {first['msg']}.") from error
    if len(manifest.cards) > MAX_CARDS:
        raise BadInput(f"A deck holds at most {MAX_CARDS} cards.")
    if len({card.id for card in manifest.cards}) < len(manifest.cards):
        raise BadInput("deck.json in that zip gives two cards the same id.")
    return manifest


def _cards(archive: ZipFile, manifest: _Manifest) -> Iterator[TaughtCard]:
    members = set(archive.namelist())
    for number, card in enumerate(manifest.cards, start=1):
        face, photo = f"faces/{number}.jpg", f"photos/{number}.jpg"
        yield TaughtCard(card, _jpeg(archive, face), _jpeg(archive, photo) if photo in members else None)


def _jpeg(archive: ZipFile, name: str) -> bytes:
    data = _member(archive, name)
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), formats=["JPEG"]) as image,
        ):
            if image.width not in SIDES or image.height not in SIDES:
                raise BadInput(f"{name} in that zip must be {SIDES[0]} to {SIDES[-1]} pixels each way.")
            image.load()
    except (OSError, Image.DecompressionBombError) as error:
        raise BadInput(f"{name} in that zip is not a whole JPEG picture.") from error
    return data
