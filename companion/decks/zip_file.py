"""A taught deck as one zip file, to keep or to carry to another box.

It holds `deck.json`, and `faces/N.jpg` and perhaps `photos/N.jpg` for the Nth card there.
"""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, Annotated
from zipfile import ZipFile, ZipInfo

from PIL import Image
from pydantic import BaseModel, Field

from companion.decks.model import Card, Deck
from companion.decks.store import MAX_CARDS, MAX_TEXT, DeckStore, TaughtCard, check_deck_size
from companion.decks.teaching import cache_of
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
    id: Annotated[str, Field(min_length=1, max_length=2 * MAX_TEXT)] | None = None
    """Without one, it is the name."""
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
    deck = store.deck(name)
    manifest = _Manifest(format=FORMAT, name=deck.name, id=deck.id, cards=deck.cards)
    with ZipFile(file, "w") as archive:  # undated: a zip cannot hold the 1970 of a Pi with no network
        archive.writestr(ZipInfo("deck.json"), manifest.model_dump_json(indent=1, exclude_none=True))
        for number, card in enumerate(manifest.cards, start=1):
            taught = store.taught(name, card.id)
            archive.writestr(ZipInfo(f"faces/{number}.jpg"), taught.face)
            if taught.photo:
                archive.writestr(ZipInfo(f"photos/{number}.jpg"), taught.photo)


class DeckZip:
    def __init__(self, archive: SafeZip) -> None:
        self._archive, manifest = archive, _manifest(archive)
        self.deck = Deck(name=manifest.name, id=manifest.id or manifest.name, cards=manifest.cards)

    def cards(self) -> Iterator[TaughtCard]:
        for number, card in enumerate(self.deck.cards, start=1):
            face, photo = _jpeg(self._archive, f"faces/{number}.jpg"), f"photos/{number}.jpg"
            yield TaughtCard(
                card, face, _jpeg(self._archive, photo) if photo in self._archive.members else None
            )

    def add_to(self, store: DeckStore, name: str) -> str:
        """All of it arrives, ready to be read, or none. Returns its id in that store."""
        cards = (replace(taught, cache=cache_of(taught.face)) for taught in self.cards())
        return store.create(name, cards, self.deck.id)


@contextmanager
def open_deck_zip(file: IO[bytes]) -> Iterator[DeckZip]:
    with open_zip(file, DECK_ZIP) as archive:
        yield DeckZip(archive)


def import_deck(store: DeckStore, file: IO[bytes], name: str | None = None) -> str:
    """Add the deck, under `name` or else its own, and return that."""
    with open_deck_zip(file) as zipped:
        name = zipped.deck.name if name is None else name
        zipped.add_to(store, name)
    return name


def _manifest(archive: SafeZip) -> _Manifest:
    manifest = archive.manifest(_Manifest, FORMAT)
    check_deck_size(len(manifest.cards))
    if len({card.id for card in manifest.cards}) < len(manifest.cards):
        raise BadInput(gettext("deck.json in that zip gives two cards the same id."))
    return manifest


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
