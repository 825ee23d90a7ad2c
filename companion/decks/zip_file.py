"""A taught deck as one zip file, to keep or to carry to another box.

It holds `deck.json`, and `faces/N.jpg` and perhaps `photos/N.jpg` for the Nth card there.
"""

import io
import warnings
from collections.abc import Iterator
from typing import IO
from zipfile import ZipFile, ZipInfo

from PIL import Image
from pydantic import BaseModel

from companion.decks.model import Card
from companion.decks.store import MAX_CARDS, DeckStore, TaughtCard
from companion.errors import BadInput
from companion.storage.zips import SafeZip, ZipKind, open_zip
from companion.text.translation import N_, gettext

FORMAT = 1
MAX_MEGABYTES = 1000
MAX_MEMBER_MEGABYTES = 5
SIDES = range(16, 2049)
"""Of a picture, in pixels."""


class _Manifest(BaseModel):
    format: int
    name: str
    cards: tuple[Card, ...]


DECK_ZIP = ZipKind(
    marker="deck.json",
    megabytes=MAX_MEGABYTES,
    unpacked_megabytes=MAX_MEGABYTES,
    members=10 * MAX_CARDS,
    member_megabytes=lambda name: MAX_MEMBER_MEGABYTES,
    damaged=N_("That file is not a zip, or it is damaged."),
    wrong_kind=N_("That zip is not one exported deck: it has no deck.json, or several."),
    too_large=N_("That zip unpacks to more than %(megabytes)s MB or %(members)s files."),
)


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
    with open_zip(file, DECK_ZIP) as archive:
        manifest = _manifest(archive)
        name = manifest.name if name is None else name
        store.create(name, _cards(archive, manifest))
    return name


def _manifest(archive: SafeZip) -> _Manifest:
    manifest = archive.manifest(_Manifest, FORMAT)
    if len(manifest.cards) > MAX_CARDS:
        raise BadInput(gettext("A deck holds at most %(limit)s cards.", limit=MAX_CARDS))
    if len({card.id for card in manifest.cards}) < len(manifest.cards):
        raise BadInput(gettext("deck.json in that zip gives two cards the same id."))
    return manifest


def _cards(archive: SafeZip, manifest: _Manifest) -> Iterator[TaughtCard]:
    members = archive.members
    for number, card in enumerate(manifest.cards, start=1):
        face, photo = f"faces/{number}.jpg", f"photos/{number}.jpg"
        yield TaughtCard(card, _jpeg(archive, face), _jpeg(archive, photo) if photo in members else None)


def _jpeg(archive: SafeZip, name: str) -> bytes:
    data = archive.read(name)
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), formats=["JPEG"]) as image,
        ):
            if image.width not in SIDES or image.height not in SIDES:
                raise BadInput(
                    gettext(
                        "%(name)s in that zip must be %(min)s to %(max)s pixels each way.",
                        name=name,
                        min=SIDES[0],
                        max=SIDES[-1],
                    )
                )
            image.load()
    except (OSError, Image.DecompressionBombError) as error:
        raise BadInput(gettext("%(name)s in that zip is not a whole JPEG picture.", name=name)) from error
    return data
