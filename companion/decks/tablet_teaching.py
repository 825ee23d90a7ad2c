"""Teaching from the tablet: cards are cut out, wait in memory for their names, and are then kept."""

import secrets
import threading
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, field_validator

from companion.decks import teaching
from companion.decks.model import Card
from companion.decks.sheets import NO_CARD_FOUND
from companion.decks.store import DeckStore, TaughtCard
from companion.decks.teaching import TeachingWarning
from companion.errors import BadInput
from companion.rules.games import ROLE_GAMES
from companion.rules.party import TOKEN
from companion.text.names import name_key, numbered
from companion.text.translation import gettext, listed
from companion.vision.detection import FACE_DOWN, Picture
from companion.vision.pictures import decode_picture, encode_jpeg
from companion.vision.taught.quality import is_blank, is_blurred

MAX_AT_ONCE = 150
MAX_WAITING = 2 * MAX_AT_ONCE

BACK = Card(id=FACE_DOWN, name=FACE_DOWN)


class CardDetails(BaseModel):
    """What the owner says of a card."""

    model_config = ConfigDict(str_strip_whitespace=True)

    name: str = ""
    suit: str | None = None
    number: int | None = None
    role: str | None = None

    @field_validator("role")
    @classmethod
    def _is_a_known_role(cls, role: str | None) -> str | None:
        if role not in (None, *ROLE_GAMES):
            raise ValueError(gettext("it should be %(expected)s", expected=listed(ROLE_GAMES, "or")))
        return role


class Naming(CardDetails):
    cut: str
    turned: bool = False
    quarter: bool = False
    """`turned` is half a turn, and this a quarter, clockwise."""
    back: bool = False

    @property
    def is_the_back(self) -> bool:
        return self.back or self.name.casefold() == FACE_DOWN


@dataclass(frozen=True)
class CutOut:
    id: str
    face: bytes
    photo: bytes | None
    flaw: Literal["blank", "blurred"] | None


class Teaching:
    def __init__(self, store: DeckStore) -> None:
        self._store = store
        self._waiting: dict[str, CutOut] = {}
        self._lock = threading.Lock()
        self._naming = threading.Lock()
        """Held from seeing that a name is free until it is taken."""

    def hold(self, faces: Iterable[Picture]) -> list[CutOut]:
        """Take the cards that were cut from a picture. That is not kept: it may show more than the cards."""
        cuts = [self._hold(face, None) for face in islice(faces, MAX_AT_ONCE + 1)]
        if len(cuts) > MAX_AT_ONCE:
            raise BadInput(
                gettext(
                    "More than %(limit)s cards were found: take fewer, or use `companion deck teach`.",
                    limit=MAX_AT_ONCE,
                )
            )
        if not cuts:
            raise BadInput(gettext(NO_CARD_FOUND))
        return cuts

    def cut_one(self, photo: Picture) -> CutOut:
        unnamed = gettext("that card")
        taught = teaching.from_photo(Card(id=unnamed, name=unnamed), photo)
        return self._hold(decode_picture(taught.face, gettext("A card")), taught.photo)

    def waiting(self, cut: str) -> CutOut:
        if cut_out := self._waiting.get(cut):
            return cut_out
        raise BadInput(
            gettext("Those pictures are no longer in the box: discard them, and cut the cards out again.")
        )

    def keep(self, deck: str, namings: Sequence[Naming]) -> list[TeachingWarning]:
        """Add the cards, all or none. A name that is taken is refused, so that no picture is replaced."""
        _require_one_of_each_role(namings)
        with self._naming:
            cards, taught = list(self._store.deck(deck).cards), []
            for naming in namings:
                cards.append(_new_card(naming, cards))
                taught.append(self._taught_card(cards[-1], naming))
            return self._teach(deck, taught, namings)

    def teach_again(self, deck: str, card_id: str, naming: Naming) -> list[TeachingWarning]:
        card = self._store.taught(deck, card_id).card
        return self._teach(deck, [self._taught_card(card, naming)], [naming])

    def describe(self, deck: str, card_id: str, details: CardDetails) -> None:
        if card_id == FACE_DOWN:
            raise BadInput(gettext("The back has no name, suit, number or role."))
        with self._naming:
            spirit = self._store.taught(deck, card_id).card.spirit
            others = [card for card in self._store.deck(deck).cards if card.id != card_id]
            self._store.edit(deck, _described(card_id, details, others).model_copy(update={"spirit": spirit}))

    def _hold(self, face: Picture, photo: bytes | None) -> CutOut:
        cut = CutOut(secrets.token_hex(8), encode_jpeg(face), photo, _flaw_of(face))
        with self._lock:
            self._waiting[cut.id] = cut
            if len(self._waiting) > MAX_WAITING:
                del self._waiting[next(iter(self._waiting))]
        return cut

    def _taught_card(self, card: Card, naming: Naming) -> TaughtCard:
        cut = self.waiting(naming.cut)
        face = decode_picture(cut.face, gettext("A card"))
        taught = teaching.from_face(card, np.rot90(face, -2 * naming.turned - naming.quarter).copy())
        return replace(taught, photo=cut.photo)

    def _teach(self, deck: str, cards: list[TaughtCard], namings: Sequence[Naming]) -> list[TeachingWarning]:
        warnings = teaching.teach(self._store, deck, cards)
        with self._lock:
            for naming in namings:
                self._waiting.pop(naming.cut, None)
        return warnings


def _flaw_of(face: Picture) -> Literal["blank", "blurred"] | None:
    if is_blank(face):
        return "blank"
    return "blurred" if is_blurred(face) else None


def _require_one_of_each_role(namings: Sequence[Naming]) -> None:
    roles = Counter("back" if naming.is_the_back else naming.role for naming in namings)
    for role, times in roles.items():
        if role == "back" and times > 1:
            raise BadInput(gettext("Only one card can be the back."))
        if role and times > 1:
            raise BadInput(gettext("Only one card can be the %(role)s.", role=role.capitalize()))


def _new_card(naming: Naming, others: Sequence[Card]) -> Card:
    if not naming.is_the_back:
        return _described(_free_id(naming.name, others), naming, others)
    if any(card.id == FACE_DOWN for card in others):
        raise BadInput(gettext("This deck has a back already. To replace it, open it and teach it again."))
    return BACK


def _described(card_id: str, details: CardDetails, others: Sequence[Card]) -> Card:
    name = name_key(details.name)
    if not name:
        raise BadInput(gettext("Every card needs a name."))
    if name == FACE_DOWN or any(name_key(card.name) == name for card in others):
        raise BadInput(
            gettext("The name “%(name)s” is taken in this deck: give each card its own.", name=details.name)
        )
    return Card(
        id=card_id, name=details.name, suit=details.suit or None, number=details.number, role=details.role
    )


def _free_id(name: str, cards: Sequence[Card]) -> str:
    """An id for a new card: its name, changed if another card has that id or it looks like a token."""
    taken, stem = {card.id for card in cards}, f"card {name}" if name.startswith(TOKEN) else name
    return next(card_id for card_id in numbered(stem, " ") if card_id not in taken)
