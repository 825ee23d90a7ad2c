"""Where taught decks are kept. Pictures go in a few at a time, so that nobody waits long for the file."""

import json
import secrets
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

from companion.decks.builtin import BUILTIN_DECKS
from companion.decks.database import transaction
from companion.decks.model import Card, Deck
from companion.errors import BadInput
from companion.text.names import composed, numbered
from companion.text.translation import gettext, number

MAX_CARDS = 1000
MAX_TEXT = 255
MAX_NUMBER = 1_000_000
BATCH = 60

Item = TypeVar("Item")


@dataclass(frozen=True)
class TaughtCard:
    card: Card
    face: bytes
    """The card alone and upright, as a JPEG."""
    photo: bytes | None = None
    """The picture that the face was cut from, so that a better reader can cut it again."""
    cache: bytes | None = None
    """What a reader worked out from the face. It can always be made again."""


class DeckStore:
    """The taught decks in a data folder. Any thread or process may use it at any time."""

    def __init__(self, data: Path) -> None:
        self.folder = data / "decks"
        self._file = self.folder / "decks.sqlite"

    def changed_at(self) -> int:
        """A number that differs after any change, by any process."""
        try:
            return self._file.stat().st_mtime_ns
        except OSError:
            return 0

    def names(self) -> list[str]:
        with transaction(self._file, write=False) as db:
            return _names(db)

    def __contains__(self, name: str) -> bool:
        with transaction(self._file, write=False) as db:
            return _key_of(db, name) is not None

    def deck(self, name: str) -> Deck:
        with self._open(name) as (db, key):
            deck_id, name = db.execute("SELECT id, name FROM decks WHERE key = ?", [key]).fetchone()
            return Deck(id=deck_id, name=name, cards=_cards(db, key))

    def taught(self, name: str, card_id: str) -> TaughtCard:
        with self._open(name) as (db, key):
            card = _card(db, key, name, card_id)
            query = "SELECT face, photo, cache FROM cards WHERE deck = ? AND id = ?"
            return TaughtCard(card, *db.execute(query, (key, card_id)).fetchone())

    def create(self, name: str, cards: Iterable[TaughtCard] = (), wanted_id: str | None = None) -> str:
        """Add a deck, whole or not at all, and return its id. A name that is taken is refused."""
        check_deck_name(name)
        key = secrets.token_hex(8)
        with transaction(self._file, write=True) as db:
            _check_free(db, name)
            db.execute("INSERT INTO decks (key) VALUES (?)", [key])
        try:
            for batch in _batches(cards):
                with transaction(self._file, write=True) as db:
                    _put(db, key, batch)
            with transaction(self._file, write=True) as db:
                _check_free(db, name)
                deck_id = _claim_id(db, wanted_id or name, _card_ids(db, key))
                db.execute("UPDATE decks SET id = ?, name = ? WHERE key = ?", (deck_id, name, key))
                return deck_id
        except BaseException:
            with suppress(BadInput), transaction(self._file, write=True) as db:
                db.execute("DELETE FROM decks WHERE key = ?", [key])
            raise

    def discard_unfinished(self) -> None:
        """Clear away what a killed import left."""
        with transaction(self._file, write=False) as db:
            if db.execute("SELECT 1 FROM decks WHERE id IS NULL").fetchone():
                db.execute("DELETE FROM decks WHERE id IS NULL")

    def put(self, name: str, cards: Iterable[TaughtCard]) -> None:
        """Add cards to a deck, new or old. One that is there already gets the new pictures and no more."""
        if name not in self:
            self.create(name, cards)
            return
        for batch in _batches(cards):
            with self._open(name, write=True) as (db, key):
                _put(db, key, batch)

    def edit(self, name: str, card: Card) -> None:
        """Change what the card with this id is called and means. A role leaves the card that had it."""
        with self._open(name, write=True) as (db, key):
            _card(db, key, name, card.id)
            _describe(db, key, card)

    def delete_card(self, name: str, card_id: str) -> None:
        with self._open(name, write=True) as (db, key):
            _card(db, key, name, card_id)
            db.execute("DELETE FROM cards WHERE deck = ? AND id = ?", (key, card_id))

    def rename(self, name: str, new_name: str) -> None:
        check_deck_name(new_name)
        with self._open(name, write=True) as (db, key):
            if _key_of(db, new_name) != key:
                _check_free(db, new_name)
            db.execute("UPDATE decks SET name = ? WHERE key = ?", (new_name, key))

    def delete(self, name: str) -> None:
        """Its id stays taken, so that its saved games never play with another deck."""
        with self._open(name, write=True) as (db, key):
            query = "UPDATE decks SET name = NULL, last_cards = ? WHERE key = ?"
            db.execute(query, (_card_ids(db, key), key))
            db.execute("DELETE FROM cards WHERE deck = ?", [key])

    def caches(self, name: str) -> Iterator[tuple[str, bytes | None]]:
        with self._open(name) as (db, key):
            yield from db.execute("SELECT id, cache FROM cards WHERE deck = ? ORDER BY id", [key])

    def make_caches(self, name: str, card_ids: Iterable[str], from_face: Callable[[bytes], bytes]) -> None:
        for batch in _batches(card_ids):
            faces = {card_id: self.taught(name, card_id).face for card_id in batch}
            made = [(from_face(face), card_id, face) for card_id, face in faces.items()]
            with self._open(name, write=True) as (db, key):
                query = "UPDATE cards SET cache = ? WHERE id = ? AND face = ? AND deck = ?"
                db.executemany(query, ((*row, key) for row in made))

    @contextmanager
    def _open(self, name: str, *, write: bool = False) -> Iterator[tuple[sqlite3.Connection, str]]:
        """One transaction, and the key of the deck of this name."""
        with transaction(self._file, write=write) as db:
            if (key := _key_of(db, name)) is not None:
                yield db, key
            elif name in BUILTIN_DECKS:
                raise BadInput(
                    gettext("The deck %(name)r is built in, and this needs a taught one.", name=name)
                )
            else:
                known = ", ".join([*BUILTIN_DECKS, *_names(db)])
                raise BadInput(
                    gettext(
                        "No deck is named %(name)r; the decks here are: %(known)s.", name=name, known=known
                    )
                )


def check_deck_name(name: str) -> None:
    _check_text(name, gettext("A deck's name"))
    if name.strip().casefold() in BUILTIN_DECKS:
        raise BadInput(gettext("%(name)r is the name of a built-in deck; choose another.", name=name))


def check_deck_size(cards: int) -> None:
    if cards > MAX_CARDS:
        raise BadInput(gettext("A deck holds at most %(limit)s cards.", limit=MAX_CARDS))


def check_card(card: Card) -> None:
    texts = (
        (card.id, gettext("A card's id")),
        (card.name, gettext("A card's name")),
        (card.suit, gettext("A card's suit")),
        (card.spirit, gettext("A card's spirit")),
    )
    for text, what in texts:
        if text is not None:
            _check_text(text, what)
    if card.number is not None and abs(card.number) > MAX_NUMBER:
        raise BadInput(
            gettext("A card's number must be between -%(limit)s and %(limit)s.", limit=number(MAX_NUMBER))
        )


def _check_text(text: str, what: str) -> None:
    if not text.strip() or len(text) > MAX_TEXT:
        raise BadInput(gettext("%(what)s must have 1 to %(limit)s characters.", what=what, limit=MAX_TEXT))
    if any(letter < " " or "\ud800" <= letter <= "\udfff" for letter in text):
        raise BadInput(
            gettext("%(what)s must be plain text on one line, which %(text)r is not.", what=what, text=text)
        )


def _batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, BATCH)), [])


def _check_free(db: sqlite3.Connection, name: str) -> None:
    if _key_of(db, name) is not None:
        raise BadInput(
            gettext(
                "There is already a deck named %(name)r; choose another name, or delete it first.", name=name
            )
        )


def _claim_id(db: sqlite3.Connection, wanted: str, card_ids: str) -> str:
    """A free id. A deleted deck's goes only to one with the same cards, which its games then play with."""
    taken = dict(db.execute("SELECT id, last_cards FROM decks WHERE id IS NOT NULL"))
    ids = numbered(wanted, " ")
    deck_id = next(one for one in ids if one not in BUILTIN_DECKS and taken.get(one, card_ids) == card_ids)
    db.execute("DELETE FROM decks WHERE id = ?", [deck_id])
    return deck_id


def _key_of(db: sqlite3.Connection, name: str) -> str | None:
    keys: dict[str, str] = dict(db.execute("SELECT name, key FROM decks WHERE name IS NOT NULL"))
    return keys.get(name) or {composed(one): key for one, key in keys.items()}.get(composed(name))


def _names(db: sqlite3.Connection) -> list[str]:
    query = "SELECT name FROM decks WHERE name IS NOT NULL ORDER BY name COLLATE NOCASE"
    return [name for (name,) in db.execute(query)]


def _card_ids(db: sqlite3.Connection, key: str) -> str:
    return json.dumps(
        [one for (one,) in db.execute("SELECT id FROM cards WHERE deck = ? ORDER BY id", [key])]
    )


def _cards(db: sqlite3.Connection, key: str) -> tuple[Card, ...]:
    rows = db.execute("SELECT card FROM cards WHERE deck = ? ORDER BY rowid", [key])
    return tuple(Card.model_validate_json(text) for (text,) in rows)


def _card(db: sqlite3.Connection, key: str, name: str, card_id: str) -> Card:
    row = db.execute("SELECT card FROM cards WHERE deck = ? AND id = ?", (key, card_id)).fetchone()
    if row is None:
        raise BadInput(gettext("The deck %(name)r has no card %(card)r.", name=name, card=card_id))
    return Card.model_validate_json(row[0])


def _put(db: sqlite3.Connection, key: str, cards: Iterable[TaughtCard]) -> None:
    known = {card_id for (card_id,) in db.execute("SELECT id FROM cards WHERE deck = ?", [key])}
    for taught in cards:
        check_card(taught.card)
        db.execute(
            "INSERT INTO cards VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (deck, id) DO UPDATE"
            " SET cache = excluded.cache, face = excluded.face, photo = excluded.photo",
            (key, taught.card.id, taught.card.model_dump_json(), taught.cache, taught.face, taught.photo),
        )
        if taught.card.role and taught.card.id not in known:
            _describe(db, key, taught.card)
        known.add(taught.card.id)
        check_deck_size(len(known))


def _describe(db: sqlite3.Connection, key: str, card: Card) -> None:
    check_card(card)
    former = [one for one in _cards(db, key) if one.role == card.role] if card.role else []
    for changed in *(one.model_copy(update={"role": None}) for one in former), card:
        query = "UPDATE cards SET card = ? WHERE deck = ? AND id = ?"
        db.execute(query, (changed.model_dump_json(), key, changed.id))
