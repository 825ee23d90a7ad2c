"""What every reader takes and gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]
"""Rows, columns, then blue, green and red, as OpenCV has them."""

Point = tuple[float, float]

FACE_DOWN = "face down"
"""The id under which a deck's back is taught. It is seen, but never counted as a card."""


@dataclass(frozen=True)
class Detection:
    """One physical card. `card` is None for one that cannot be named for certain."""

    card: str | None
    confidence: float
    corners: tuple[Point, Point, Point, Point]
    needs_language: bool = False
    """Its letter is clear, but means nothing, or two things, in the languages that the reader was given."""


class Window(NamedTuple):
    """A part of a picture, in pixels."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def whole(cls, picture: Picture) -> "Window":
        return cls(0, 0, picture.shape[1], picture.shape[0])

    def of(self, picture: Picture) -> Picture:
        return picture[self.top : self.bottom, self.left : self.right]


@dataclass(frozen=True)
class Hint:
    """What the last frames showed, so that a reader can save time. It may ignore any of it."""

    window: Window
    """Nothing has changed outside this."""
    unchanged: Sequence[Detection] = ()
    """Cards that need not be read again."""
    expected: Sequence[Detection] = ()
    """Cards that are probably still about where they were."""
    hurried: bool = False
    """Things are moving, and a slower search will follow."""


class CardReader(Protocol):
    def read(self, picture: Picture, hint: Hint | None = None) -> list[Detection]:
        """One detection for each card in the picture, with corners in the picture's own pixels."""
