"""Where taught decks are kept: one SQLite file, so that a change is made whole or not at all."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from companion.decks.builtin import BUILTIN_DECKS
from companion.decks.model import Card, Deck
from companion.errors import BadInput
from companion.text.translation import gettext, number

FORMAT = 1
MAX_CARDS = 1000
MAX_TEXT = 255
MAX_NUMBER = 1_000_000

SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS decks (name TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS cards (
    deck TEXT NOT NULL REFERENCES decks ON UPDATE CASCADE ON DELETE CASCADE,
    id TEXT NOT NULL,
    card TEXT NOT NULL,
    cache BLOB,
    face BLOB NOT NULL,
    photo BLOB,
    PRIMARY KEY (deck, id)
);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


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
        with self._open() as db:
            return _names(db)

    def deck(self, name: str) -> Deck:
        with self._open(name) as db:
            return Deck(name=name, cards=_cards(db, name))

    def taught(self, name: str, card_id: str) -> TaughtCard:
        with self._open(name) as db:
            card = _card(db, name, card_id)
            query = "SELECT face, photo, cache FROM cards WHERE deck = ? AND id = ?"
            return TaughtCard(card, *db.execute(query, (name, card_id)).fetchone())

    def create(self, name: str, cards: Iterable[TaughtCard] = ()) -> None:
        """Add a deck. A name that is taken is refused."""
        check_deck_name(name)
        with self._open(write=True) as db:
            _check_free(db, name)
            _put(db, name, cards)

    def put(self, name: str, cards: Iterable[TaughtCard]) -> None:
        """Adds cards to a deck, new or old. One that is there already gets the new pictures and no more."""
        check_deck_name(name)
        with self._open(write=True) as db:
            _put(db, name, cards)

    def edit(self, name: str, card: Card) -> None:
        """Changes what the card with this id is called and means. A role leaves the card that had it."""
        with self._open(name, write=True) as db:
            _card(db, name, card.id)
            _describe(db, name, card)

    def delete_card(self, name: str, card_id: str) -> None:
        with self._open(name, write=True) as db:
            _card(db, name, card_id)
            db.execute("DELETE FROM cards WHERE deck = ? AND id = ?", (name, card_id))

    def rename(self, name: str, new_name: str) -> None:
        check_deck_name(new_name)
        with self._open(name, write=True) as db:
            if new_name != name:
                _check_free(db, new_name)
            db.execute("UPDATE decks SET name = ? WHERE name = ?", (new_name, name))

    def delete(self, name: str) -> None:
        with self._open(name, write=True) as db:
            db.execute("DELETE FROM decks WHERE name = ?", (name,))

    def caches(self, name: str) -> Iterator[tuple[str, bytes | None]]:
        with self._open(name) as db:
            yield from db.execute("SELECT id, cache FROM cards WHERE deck = ? ORDER BY id", (name,))

    def make_caches(self, name: str, card_ids: Iterable[str], from_face: Callable[[bytes], bytes]) -> None:
        with self._open(name, write=True) as db:
            db.create_function("from_face", 1, from_face)
            query = "UPDATE cards SET cache = from_face(face) WHERE deck = ? AND id = ?"
            db.executemany(query, ((name, card_id) for card_id in card_ids))

    @contextmanager
    def _open(self, needed: str | None = None, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """One transaction, in which the deck `needed` exists. Merely looking leaves no file behind."""
        if write:
            self.folder.mkdir(parents=True, exist_ok=True)
        file = self._file if write or self._file.exists() else ":memory:"
        try:
            with closing(sqlite3.connect(file, timeout=30, isolation_level=None)) as db, db:
                self._prepare(db)
                db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                if needed is not None and needed not in _names(db):
                    if needed in BUILTIN_DECKS:
                        raise BadInput(
                            gettext(
                                "The deck %(name)r is built in, and this needs a taught one.", name=needed
                            )
                        )
                    known = ", ".join([*BUILTIN_DECKS, *_names(db)])
                    raise BadInput(
                        gettext(
                            "No deck is named %(name)r; the decks here are: %(known)s.",
                            name=needed,
                            known=known,
                        )
                    )
                yield db
        except sqlite3.DatabaseError as error:
            raise BadInput(
                gettext("The decks in %(path)s cannot be used: %(cause)s.", path=self._file, cause=error)
            ) from error

    def _prepare(self, db: sqlite3.Connection) -> None:
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise BadInput(
                gettext(
                    "%(path)s was made by a newer Table Companion; update this one to use it.",
                    path=self._file,
                )
            )
        db.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL;")
        if version == 0:
            db.executescript("PRAGMA auto_vacuum = FULL;" + SCHEMA)


def check_deck_name(name: str) -> None:
    _check_text(name, gettext("A deck's name"))
    if name.strip().casefold() in BUILTIN_DECKS:
        raise BadInput(gettext("%(name)r is the name of a built-in deck; choose another.", name=name))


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


def _check_free(db: sqlite3.Connection, name: str) -> None:
    if name in _names(db):
        raise BadInput(
            gettext(
                "There is already a deck named %(name)r; choose another name, or delete it first.", name=name
            )
        )


def _names(db: sqlite3.Connection) -> list[str]:
    return [name for (name,) in db.execute("SELECT name FROM decks ORDER BY name COLLATE NOCASE")]


def _cards(db: sqlite3.Connection, name: str) -> tuple[Card, ...]:
    rows = db.execute("SELECT card FROM cards WHERE deck = ? ORDER BY rowid", (name,))
    return tuple(Card.model_validate_json(text) for (text,) in rows)


def _card(db: sqlite3.Connection, name: str, card_id: str) -> Card:
    row = db.execute("SELECT card FROM cards WHERE deck = ? AND id = ?", (name, card_id)).fetchone()
    if row is None:
        raise BadInput(gettext("The deck %(name)r has no card %(card)r.", name=name, card=card_id))
    return Card.model_validate_json(row[0])


def _put(db: sqlite3.Connection, name: str, cards: Iterable[TaughtCard]) -> None:
    db.execute("INSERT OR IGNORE INTO decks VALUES (?)", (name,))
    known = {card.id for card in _cards(db, name)}
    for taught in cards:
        check_card(taught.card)
        db.execute(
            "INSERT INTO cards VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (deck, id) DO UPDATE"
            " SET cache = excluded.cache, face = excluded.face, photo = excluded.photo",
            (name, taught.card.id, taught.card.model_dump_json(), taught.cache, taught.face, taught.photo),
        )
        if taught.card.id not in known:
            _describe(db, name, taught.card)
        known.add(taught.card.id)
        if len(known) > MAX_CARDS:
            raise BadInput(gettext("A deck holds at most %(limit)s cards.", limit=MAX_CARDS))


def _describe(db: sqlite3.Connection, name: str, card: Card) -> None:
    check_card(card)
    former = Deck(name=name, cards=_cards(db, name)).standing_for(card.role) if card.role else None
    for changed in (former.model_copy(update={"role": None}), card) if former else (card,):
        query = "UPDATE cards SET card = ? WHERE deck = ? AND id = ?"
        db.execute(query, (changed.model_dump_json(), name, changed.id))
