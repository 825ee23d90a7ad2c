"""Teaching a deck, and getting the reader for any deck. Joins the deck store to vision."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from companion.decks.builtin import BUILTIN_DECKS
from companion.decks.model import Card, Deck
from companion.decks.spirits import SPIRITS_DECK
from companion.decks.store import DeckStore, TaughtCard, check_card
from companion.errors import BadInput
from companion.text.translation import gettext
from companion.vision.detection import FACE_DOWN, CardReader, Picture
from companion.vision.pictures import decode_picture, encode_jpeg
from companion.vision.standard.letters import Indices
from companion.vision.standard.reader import StandardReader
from companion.vision.taught.cutting import is_uncut, the_card_in
from companion.vision.taught.quality import is_blank, is_blurred, lookalikes
from companion.vision.taught.reader import TaughtReader
from companion.vision.taught.template import CardTemplate

MAX_PHOTO = 1280
MIN_PHOTO = 64


@dataclass(frozen=True)
class TeachingWarning:
    """A reason to teach a card again."""

    card: str
    kind: Literal["blank", "blurred", "uncut", "alike"]
    other: str | None = None
    """The id of the card that it is too like."""


def deck_names(data: Path) -> list[str]:
    return [*BUILTIN_DECKS, *DeckStore(data).names()]


def deck_named(name: str, data: Path) -> Deck:
    """The deck with the cards that can be played, so without the back."""
    deck = BUILTIN_DECKS.get(name) or DeckStore(data).deck(name)
    return deck.model_copy(update={"cards": tuple(card for card in deck.cards if card.id != FACE_DOWN)})


def reader_for(name: str, data: Path, indices: Indices = "auto") -> CardReader:
    """A deck's reader. That of a taught deck knows the cards as they are now: ask again after a change."""
    if (builtin := BUILTIN_DECKS.get(name)) and builtin.is_ordinary:
        return StandardReader(indices, {card.id for card in builtin.cards})
    if name == SPIRITS_DECK.name:
        return _spirits_reader()
    templates = _templates(DeckStore(data), name)
    if not templates:
        raise BadInput(gettext("The deck %(name)r has no cards yet.", name=name))
    return TaughtReader(templates)


def from_face(card: Card, face: Picture) -> TaughtCard:
    """A card to teach, from one of the faces that `cut_out` found in the tray."""
    return from_jpeg(card, encode_jpeg(face))


def from_jpeg(card: Card, face: bytes) -> TaughtCard:
    check_card(card)
    return TaughtCard(card, face, cache=cache_of(face))


def from_photo(card: Card, photo: Picture) -> TaughtCard:
    """A card to teach, from a photo or scan of it alone."""
    shorter, longer = sorted(photo.shape[:2])
    if shorter < MIN_PHOTO or longer > 5 * shorter:
        raise BadInput(
            gettext("The picture of %(card)r is too small or too narrow to show a card.", card=card.id)
        )
    if longer > MAX_PHOTO:
        scale = MAX_PHOTO / longer
        photo = np.asarray(
            cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), np.uint8
        )
    taught = from_face(card, the_card_in(photo))
    return TaughtCard(card, taught.face, encode_jpeg(photo), taught.cache)


def teach(store: DeckStore, name: str, cards: list[TaughtCard]) -> list[TeachingWarning]:
    """Adds the cards to a deck, new or old: all or none. One that is there already is taught again."""
    store.put(name, cards)
    return list(warnings_for(store, name, [taught.card.id for taught in cards]))


def warnings_for(store: DeckStore, name: str, card_ids: Iterable[str]) -> Iterator[TeachingWarning]:
    readable = []
    for card_id in card_ids:
        taught = store.taught(name, card_id)
        face = decode_picture(taught.face, card_id)
        if is_blank(face):
            yield TeachingWarning(card_id, "blank")
            continue
        if is_blurred(face):
            yield TeachingWarning(card_id, "blurred")
        if taught.photo and is_uncut(face, decode_picture(taught.photo, card_id)):
            yield TeachingWarning(card_id, "uncut")
        readable.append(card_id)
    for card_id, other in lookalikes(_templates(store, name), readable):
        yield TeachingWarning(card_id, "alike", other)


def _templates(store: DeckStore, name: str) -> dict[str, CardTemplate]:
    """Each card's template, from the cache. That is first made for cards that lack one or have an old one."""
    templates = {card_id: CardTemplate.from_bytes(cache or b"") for card_id, cache in store.caches(name)}
    if stale := [card_id for card_id, template in templates.items() if template is None]:
        store.make_caches(name, stale, cache_of)
        templates = {card_id: CardTemplate.from_bytes(cache or b"") for card_id, cache in store.caches(name)}
    return {card_id: template for card_id, template in templates.items() if template}


def cache_of(face: bytes) -> bytes:
    return CardTemplate.of(decode_picture(face, gettext("A taught card"))).to_bytes()


@cache
def _spirits_reader() -> CardReader:
    """The spirits' reader. It ignores colour: any printer may be used, and no two pictures are alike."""
    from companion.decks.art.faces import back_picture, face_picture

    pictures = {card.id: face_picture(card.id, 400) for card in SPIRITS_DECK.cards}
    pictures[FACE_DOWN] = back_picture(400)
    faces = {card_id: np.asarray(picture)[..., ::-1].copy() for card_id, picture in pictures.items()}
    return TaughtReader.from_faces(faces, colour=False)
