"""A painted table for those with no camera. Its frames go through the real reader."""

import threading
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import cast

import cv2
import numpy as np

from companion.errors import BadInput
from companion.text.translation import gettext
from hardware.cameras import Picture, StillCamera

COLUMNS, ROWS, SLOT = 4, 3, 360
MAX_CARDS = COLUMNS * ROWS
CARD_HEIGHT = 290
FELT = (62, 84, 38)
LIFTED_FRAMES = 4
"""A lifted card stays out of view this long, so that laying it straight back is not taken for a slide."""


@dataclass(frozen=True)
class LaidCard:
    card: str
    face: Picture
    slot: int
    centre: tuple[float, float]
    tilt: float


class DemoCamera(StillCamera):
    def __init__(self, paint: Callable[[str], Picture], rng: Random) -> None:
        self._paint = paint
        self._rng = rng
        self._lock = threading.Lock()  # cards are laid from the page's threads
        self._laid: dict[str, LaidCard] = {}
        self._past_slots: dict[str, deque[int]] = defaultdict(lambda: deque(maxlen=4))
        self._past_tilts: dict[str, float] = {}
        self._lifted: dict[str, int] = {}
        self._watched = False
        self._drawn: list[tuple[str, float]] | None = None
        self._frame: Picture

    @property
    def label(self) -> str:
        return gettext("Demo table, with no real camera")

    @property
    def cards(self) -> tuple[str, ...]:
        return tuple(self._laid)

    def lay(self, cards: Sequence[str]) -> None:
        """Makes these exactly the cards on the table. Those already there keep their places."""
        if len(set(cards)) > MAX_CARDS:
            raise BadInput(gettext("The demo table has room for %(limit)s cards.", limit=MAX_CARDS))
        with self._lock:
            faces = {card: self._paint(card) for card in cards if card not in self._laid}
            laid = {card: place for card, place in self._laid.items() if card in cards}
            for card, face in faces.items():
                laid[card] = self._place(card, face, taken={other.slot for other in laid.values()})
            if self._watched:
                self._lifted |= dict.fromkeys(self._laid.keys() - laid.keys(), LIFTED_FRAMES)
            self._laid = {card: laid[card] for card in cards}

    def capture(self) -> Picture:
        with self._lock:
            self._watched = True
            in_view = [laid for card, laid in self._laid.items() if card not in self._lifted]
            self._lifted = {card: frames - 1 for card, frames in self._lifted.items() if frames > 1}
        drawn = [(laid.card, laid.tilt) for laid in in_view]
        if drawn != self._drawn:
            self._drawn, self._frame = drawn, _felt().copy()
            for laid in in_view:
                _draw(laid, self._frame)
        return self._frame

    def rest(self) -> None:
        with self._lock:
            self._watched, self._lifted = False, {}

    def _place(self, card: str, face: Picture, taken: set[int]) -> LaidCard:
        """Somewhere that the card has not lately been, and leaning the other way."""
        free = [slot for slot in range(MAX_CARDS) if slot not in taken]
        slot = self._rng.choice([slot for slot in free if slot not in self._past_slots[card]] or free)
        leaned_left = self._past_tilts.get(card, self._rng.uniform(-1, 1)) > 0
        tilt = self._rng.uniform(5, 11) * (-1 if leaned_left else 1)
        self._past_slots[card].append(slot)
        self._past_tilts[card] = tilt
        centre = SLOT / 2 + self._rng.uniform(-30, 30), SLOT / 2 + self._rng.uniform(-8, 8)
        return LaidCard(card, _sized(face), slot, centre, tilt)


@cache
def _felt() -> Picture:
    """Green baize under a lamp."""
    down, across = np.linspace(-1, 1, ROWS * SLOT)[:, None], np.linspace(-1, 1, COLUMNS * SLOT)
    light = (255 - 40 * (down**2 + across**2)).astype(np.uint8)
    return cast(Picture, cv2.merge([cv2.convertScaleAbs(light, alpha=level / 220) for level in FELT]))


def _sized(face: Picture) -> Picture:
    size = round(face.shape[1] * CARD_HEIGHT / face.shape[0]), CARD_HEIGHT
    return cast(Picture, cv2.resize(face, size, interpolation=cv2.INTER_AREA))


def _draw(laid: LaidCard, frame: Picture) -> None:
    row, column = divmod(laid.slot, COLUMNS)
    slot = frame[row * SLOT : (row + 1) * SLOT, column * SLOT : (column + 1) * SLOT]
    height, width = laid.face.shape[:2]
    pose = cv2.getRotationMatrix2D((width / 2, height / 2), laid.tilt, 1)
    pose[:, 2] += np.subtract(laid.centre, (width / 2, height / 2))
    face = cv2.warpAffine(laid.face, pose, (SLOT, SLOT), borderMode=cv2.BORDER_REPLICATE)
    cover = cv2.warpAffine(_rounded(width, height), pose, (SLOT, SLOT))[..., None] / np.float32(255)
    shade = 1 - 0.4 * cv2.blur(cover, (9, 9))[..., None]
    slot[:] = face * cover + slot * shade * (1 - cover)


def _rounded(width: int, height: int) -> Picture:
    radius = height // 24
    inner = np.zeros((height, width), np.uint8)
    inner[radius:-radius, radius:-radius] = 255
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1, 2 * radius + 1))
    return cast(Picture, cv2.dilate(inner, disc))
