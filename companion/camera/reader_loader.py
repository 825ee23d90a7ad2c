"""Keeps the camera's reader in step with the table's deck. Building one is slow, so it has a thread."""

import logging
import threading
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

from companion.camera.loop import CameraLoop
from companion.camera.tray import Tray
from companion.decks.builtin import BUILTIN_DECKS
from companion.decks.catalogue import DeckCatalogue
from companion.decks.model import Deck
from companion.decks.teaching import reader_for
from companion.text.translation import N_, gettext
from companion.vision.detection import CardReader, Detection, Picture

log = logging.getLogger(__name__)

CHECK_SECONDS = 1.0
STOP_SECONDS = 10.0

UNREADABLE = N_(
    "This deck is gone, empty or damaged, so the camera cannot read it: enter the cards by tapping."
)


@dataclass(frozen=True, eq=False)
class SharedReader:
    """A card reader behind a lock, because a test read comes from another thread than the camera's."""

    reader: CardReader
    lock: threading.Lock = field(default_factory=threading.Lock)

    def read(self, picture: Picture) -> list[Detection]:
        with self.lock:
            return self.reader.read(picture)


@dataclass(frozen=True)
class _Wanted:
    deck: Deck
    version: str


class ReaderLoader:
    def __init__(self, decks: DeckCatalogue, camera_loop: CameraLoop, republish: Callable[[], None]) -> None:
        """`republish` has the command queue call `follow` again."""
        self.reader: SharedReader | None = None
        """None while it is being built, and if it cannot be."""
        self._decks = decks
        self._camera_loop = camera_loop
        self._republish = republish
        self._published = decks.version
        self._wanted: _Wanted | None = None
        self._built: _Wanted | None = None
        self._failed: _Wanted | None = None
        self._swap_lock = threading.Lock()
        self._wakeup = threading.Event()
        self._stopping = False
        self._thread = threading.Thread(target=self._run, name="deck", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping = True
        self._wakeup.set()
        self._thread.join(STOP_SECONDS)

    @property
    def failed(self) -> bool:
        return self._failed is not None and self._failed is self._wanted

    def follow(self, deck: Deck) -> None:
        """Switch to this deck. The old reader is dropped at once, before another frame can reach it."""
        self._decks.in_use = deck
        self._published = self._decks.version
        wanted = _Wanted(deck, self._decks.version_of(deck.name))
        if wanted != self._wanted:
            with self._swap_lock:
                self._wanted, self.reader = wanted, None
                self._camera_loop.use_reader(None)
            self._wakeup.set()

    def is_current(self, tray: Tray) -> bool:
        """Whether the report is from the present reader: the deck may have changed during a frame."""
        return tray.reader is None or tray.reader is self.reader

    def step(self) -> None:
        self._decks.notice_changes()
        if self._decks.version != self._published:
            self._republish()
        if (wanted := self._wanted) and wanted is not self._built:
            self._built = wanted
            self._decks.remember_the_one_in_use()
            if self._camera_loop.has_camera:
                self._build(wanted)

    def _run(self) -> None:
        while not self._stopping:
            self._wakeup.clear()
            self.step()
            if not self._stopping:
                self._wakeup.wait(CHECK_SECONDS)

    def _build(self, wanted: _Wanted) -> None:
        deck, reader = wanted.deck, None
        try:
            if not deck.gone:  # another deck may have its name by now
                reader = SharedReader(reader_for(deck.name, self._decks.data))
        except Exception as error:
            log.warning("The deck %r cannot be read: %s", deck.name, error)
        self._failed, labels = None if reader else wanted, _labels(deck)
        with self._swap_lock:
            if wanted is self._wanted:
                self.reader = reader
                self._camera_loop.use_reader(reader, labels, fault=None if reader else gettext(UNREADABLE))


def _labels(deck: Deck) -> dict[str, str]:
    """The preview's label for each id. A taught card keeps its id when it is renamed."""
    return {} if deck.name in BUILTIN_DECKS else {card.id: _in_ascii(card.name) for card in deck.cards}


def _in_ascii(name: str) -> str:
    """The name in ASCII, which is all that the preview's font can draw."""
    return unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().strip() or "read"
