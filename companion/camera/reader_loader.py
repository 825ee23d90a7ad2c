"""Keeps the camera's reader in step with the table's deck. Building one is slow, so it has a thread."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

from companion.camera.loop import CameraLoop
from companion.camera.tray import Tray
from companion.decks.catalogue import DeckCatalogue
from companion.decks.model import Deck
from companion.decks.teaching import reader_for
from companion.errors import Refused
from companion.text.translation import N_, gettext
from companion.vision.detection import CardReader, Detection, Hint, Picture
from companion.vision.standard.letters import Indices

log = logging.getLogger(__name__)

CHECK_SECONDS = 1.0
STOP_SECONDS = 10.0
SPARE_CHECKS = 30
"""The reader of a deck that is only being tested is dropped after so many checks without a use."""

UNREADABLE = N_(
    "This deck is gone, empty or damaged, so the camera cannot read it: enter the cards by tapping."
)


@dataclass(frozen=True, eq=False)
class SharedReader:
    """A card reader behind a lock, because a test read comes from another thread than the camera's."""

    reader: CardReader
    lock: threading.Lock = field(default_factory=threading.Lock)

    def read(self, picture: Picture, hint: Hint | None = None) -> list[Detection]:
        with self.lock:
            return self.reader.read(picture, hint)


@dataclass(frozen=True)
class _Wanted:
    deck: Deck
    version: str
    indices: Indices


class ReaderLoader:
    def __init__(self, decks: DeckCatalogue, camera_loop: CameraLoop, republish: Callable[[], None]) -> None:
        """`republish` has the command queue call `follow` again."""
        self.reader: SharedReader | None = None
        """None while it is being built, and if it cannot be."""
        self.indices: Indices = "auto"
        self._decks = decks
        self._camera_loop = camera_loop
        self._republish = republish
        self._published = decks.version
        self._wanted: _Wanted | None = None
        self._built: _Wanted | None = None
        self._swap_lock = threading.Lock()
        self._build_lock = threading.Lock()
        self._needed = camera_loop.has_camera
        self._spare: tuple[_Wanted, SharedReader] | None = None
        self._spare_unused = 0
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

    def use_indices(self, indices: Indices) -> None:
        self.indices = indices
        self._republish()

    def follow(self, deck: Deck, awaited: bool = False) -> None:
        """Switch to this deck. The old reader is dropped at once, before another frame can reach it."""
        self._decks.in_use = deck
        self._published = self._decks.version
        if (wanted := self._wanted_for(deck)) != self._wanted:
            with self._swap_lock:
                self._wanted, self.reader = wanted, None
                self._camera_loop.use_reader(None)
            self._wakeup.set()
        if awaited and not self._needed:  # with no camera, a photo may come
            self._needed = True
            self._wakeup.set()

    def reader_of(self, deck: Deck) -> CardReader:
        """Any deck's reader, which is built now if need be. Raises Refused if it cannot be."""
        wanted = self._wanted_for(deck)
        if wanted == self._wanted:
            self._build_the_one_in_use()
        with self._swap_lock:
            reader, in_use = self.reader, wanted == self._wanted
        if not (reader := reader if in_use else self._spare_reader(wanted)):
            raise Refused(gettext(UNREADABLE))
        return reader

    def is_current(self, tray: Tray) -> bool:
        """Whether the report is from the present reader: the deck may have changed during a frame."""
        return tray.reader is None or tray.reader is self.reader

    def step(self) -> None:
        self._decks.notice_changes()
        if self._decks.version != self._published:
            self._republish()
        self._decks.remember_the_one_in_use()
        if self._needed:
            self._build_the_one_in_use()
        self._spare_unused += 1
        if self._spare_unused > SPARE_CHECKS:
            self._spare = None

    def _run(self) -> None:
        while not self._stopping:
            self._wakeup.clear()
            self.step()
            if not self._stopping:
                self._wakeup.wait(CHECK_SECONDS)

    def _wanted_for(self, deck: Deck) -> _Wanted:
        return _Wanted(deck, self._decks.version_of(deck.name), self.indices if deck.is_ordinary else "auto")

    def _build_the_one_in_use(self) -> None:
        with self._build_lock:
            if (wanted := self._wanted) is None or wanted is self._built:
                return
            spare, self._spare, self._built = self._spare, None, wanted
            reader = spare[1] if spare and spare[0] == wanted else self._build(wanted)
            with self._swap_lock:
                if wanted is self._wanted:
                    self.reader = reader
                    self._camera_loop.use_reader(reader, fault=None if reader else gettext(UNREADABLE))

    def _spare_reader(self, wanted: _Wanted) -> SharedReader | None:
        with self._build_lock:
            self._spare_unused = 0
            if (spare := self._spare) and spare[0] == wanted:
                return spare[1]
            self._spare = spare = None
            reader = self._build(wanted)
            self._spare = (wanted, reader) if reader else None
            return reader

    def _build(self, wanted: _Wanted) -> SharedReader | None:
        if wanted.deck.gone:  # another deck may have its name by now
            return None
        try:
            return SharedReader(reader_for(wanted.deck.name, self._decks.data, wanted.indices))
        except Exception as error:
            log.warning("The deck %r cannot be read: %s", wanted.deck.name, error)
            return None
