"""What every reader takes and gives."""

from dataclasses import dataclass
from typing import Protocol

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


class CardReader(Protocol):
    def read(self, picture: Picture) -> list[Detection]:
        """One detection for each card in the picture, with corners in the picture's own pixels."""
