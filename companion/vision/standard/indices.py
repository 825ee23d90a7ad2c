"""The index: the rank over a small suit sign, in a card's corner.

Points and vectors here are complex numbers, x + iy in the picture's pixels, so that multiplying by one
turns and scales.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = "SHDC"

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Pose:
    """Where an index lies. `down` runs from the top of the rank to the foot of the suit."""

    centre: complex
    down: complex

    @property
    def size(self) -> float:
        return abs(self.down)

    @property
    def right(self) -> complex:
        return self.down * -1j

    def coincides(self, other: "Pose") -> bool:
        """The same mark, found twice."""
        near = abs(self.centre - other.centre) < 0.25 * min(self.size, other.size)
        return near and abs(other.down / self.down - 1) < 0.5


@dataclass(frozen=True, eq=False)
class Index:
    """What one index says, and what it shows of its card's shape."""

    pose: Pose
    ranks: Floats
    """The chance of each rank. What is short of 1 is the chance that none can be seen."""
    suits: Floats
    corner: complex
    """The card's nearest corner."""
    across: complex
    """Along the card's top edge, for one index's height. A slanted view skews it from `pose.right`."""
    on_right: float
    """The chance that this is a top right index, which only four-corner decks have."""
    card_length: float
    """In index heights; a rough guess."""

    @property
    def card(self) -> str:
        return RANKS[self.ranks.argmax()] + SUITS[self.suits.argmax()]

    @property
    def confidence(self) -> float:
        return float(self.ranks.max() * self.suits.max())

    @property
    def presence(self) -> float:
        """The chance that this is a whole index, whichever it is."""
        return float(self.ranks.sum() * self.suits.sum())
