"""Every deck that a table may ask for, held in memory, so that play does not wait for the disk."""

import logging
import threading
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from companion.decks.builtin import BUILTIN_DECKS
from companion.decks.builtin_faces import builtin_face
from companion.decks.model import Deck
from companion.decks.standard import STANDARD
from companion.decks.store import DeckStore
from companion.decks.teaching import deck_named
from companion.errors import BadInput
from companion.files import write_whole
from companion.text.names import composed
from companion.text.translation import gettext
from companion.vision.detection import Picture
from companion.vision.pictures import decode_picture

log = logging.getLogger(__name__)


class DeckCatalogue:
    """The built-in and the taught decks. Any thread may call these methods."""

    def __init__(self, data: Path) -> None:
        self.data = data
        self.store = DeckStore(data)
        self.in_use = STANDARD
        self.taught: dict[str, Deck] = {}
        self.faults: list[str] = []
        self.version = ""
        """Changes with any change to a taught deck."""
        self._played = _Played(data / "played-decks.json")
        self._loaded_at: int | None = None
        self._loads = 0
        self._loading = threading.RLock()
        self.reload()

    def named(self, name: str) -> Deck:
        """The deck that a person means by this name, or an empty one that is gone."""
        self.notice_changes()
        alike = (deck for deck in self.all() if composed(deck.name) == composed(name))
        return self.taught.get(name) or next(alike, Deck(name=name, cards=(), gone=True))

    def with_id(self, deck_id: str) -> Deck:
        """It never fails: a saved game must go on, even if its deck is gone."""
        if deck_id != self.in_use.id:
            self.notice_changes()
        return next((deck for deck in self.all() if deck.id == deck_id), None) or self._played.recall(deck_id)

    def all(self) -> list[Deck]:
        return [*BUILTIN_DECKS.values(), *self.taught.values()]

    def version_of(self, name: str) -> str:
        return "" if name in BUILTIN_DECKS else self.version

    def face(self, name: str, card_id: str) -> bytes:
        """A card's picture, as a JPEG."""
        return builtin_face(name, card_id) if name in BUILTIN_DECKS else self.store.taught(name, card_id).face

    def face_in_use(self, card_id: str) -> bytes:
        if self.in_use.gone:  # another deck may have its name by now
            raise BadInput(gettext("That card's picture is gone."))
        return self.face(self.in_use.name, card_id)

    def paint(self, card_id: str, deck: Deck | None = None) -> Picture:
        """A card of the deck in use, or of another."""
        face = self.face(deck.name, card_id) if deck else self.face_in_use(card_id)
        return decode_picture(face, gettext("A card's picture"))

    def notice_changes(self) -> None:
        """Reload if the store has changed, as `companion deck` does from another process."""
        with self._loading:
            if self.store.changed_at() != self._loaded_at:
                self.reload()

    def reload(self) -> None:
        with self._loading:
            self._loaded_at, self._loads = self.store.changed_at(), self._loads + 1
            self.taught, self.faults = self._load_all()
            self.version = f"{self._loaded_at:x}.{self._loads}"

    def remember_the_one_in_use(self) -> None:
        if self.in_use.name not in BUILTIN_DECKS and not self.in_use.gone:
            self._played.remember(self.in_use)

    def _load_all(self) -> tuple[dict[str, Deck], list[str]]:
        decks, faults = {}, []
        try:
            for name in self.store.names():
                try:
                    decks[name] = deck_named(name, self.data)
                except (BadInput, ValueError):
                    faults.append(
                        gettext(
                            "The deck %(name)r is damaged: import it again under another name.", name=name
                        )
                    )
        except (BadInput, OSError) as error:
            faults.append(str(error))
        return decks, faults


class _PlayedFile(BaseModel):
    format: Literal[1] = 1
    decks: dict[str, Deck] = {}


class _Played:
    """Remembers the cards of each taught deck that was played with, so that saved games outlive the deck."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._decks: dict[str, Deck] = {}
        self._is_ours = True
        try:
            if path.exists():
                self._decks = _PlayedFile.model_validate_json(path.read_bytes()).decks
        except (OSError, ValueError):
            log.warning("%s is damaged or from a newer version, so it is left alone.", path)
            self._is_ours = False

    def recall(self, deck_id: str) -> Deck:
        return self._decks.get(deck_id, Deck(name=deck_id, cards=())).model_copy(update={"gone": True})

    def remember(self, deck: Deck) -> None:
        if self._decks.get(deck.id) == deck:
            return
        self._decks[deck.id] = deck
        try:
            if self._is_ours:
                write_whole(self._path, _PlayedFile(decks=self._decks).model_dump_json().encode())
        except OSError as error:
            log.warning("%s cannot be written: %s.", self._path, error.strerror)
