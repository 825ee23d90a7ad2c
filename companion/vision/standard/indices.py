"""The index: the rank over a small suit sign, in a card's corner.

Points and vectors here are complex numbers, x + iy in the picture's pixels, so that multiplying by one
turns and scales.
"""

from dataclasses import dataclass

from companion.vision.network import Floats
from companion.vision.standard.letters import LETTERS

SUITS = "SHDC"


@dataclass(frozen=True)
class Pose:
    """Where an index lies."""

    centre: complex
    down: complex
    """From the top of the rank to the foot of the suit."""
    slant: complex = 1
    """What a slanted view does to the card's top edge: 1 leaves it square to `down`, and as long."""

    @property
    def size(self) -> float:
        return abs(self.down)

    @property
    def across(self) -> complex:
        """Along the card's top edge, for one index's height."""
        return self.down * -1j * self.slant

    def to_picture(self, vector: complex) -> complex:
        """`vector` counts in `across` and `down`."""
        return vector.real * self.across + vector.imag * self.down

    def from_picture(self, vector: complex) -> complex:
        upright = vector / self.down * 1j
        across = upright.real / self.slant.real
        return complex(across, upright.imag - across * self.slant.imag)

    def coincides(self, other: "Pose") -> bool:
        """The same mark, found twice."""
        near = abs(self.centre - other.centre) < 0.25 * min(self.size, other.size)
        return near and abs(other.down / self.down - 1) < 0.5

    def overlaps(self, other: "Pose") -> bool:
        """Too close to be two indices. In a tight fan, those of one size stand half a height apart."""
        small, large = sorted((self.size, other.size))
        return abs(self.centre - other.centre) < (0.55 if large > 1.5 * small else 0.3) * large


@dataclass(frozen=True, eq=False)
class Index:
    """What one index says, and what it shows of its card's shape."""

    pose: Pose
    letters: Floats
    """The chance of each of LETTERS. What is short of 1 is the chance that none can be seen."""
    suits: Floats
    corner: complex
    """The card's nearest corner."""
    on_right: float
    """The chance that this is a top right index, which only four-corner decks have."""
    card_length: float
    """In index heights; a rough guess."""
    sharpness: float = 1
    """The steepest step from one pixel of its patch to the next, as a share of the step from ink to paper."""

    @property
    def text(self) -> str:
        """As it is printed, such as "DH" for a German queen of hearts."""
        return LETTERS[self.letters.argmax()] + SUITS[self.suits.argmax()]

    @property
    def confidence(self) -> float:
        return float(self.letters.max() * self.suits.max())

    @property
    def presence(self) -> float:
        """The chance that this is a whole index, whichever it is."""
        return float(self.letters.sum() * self.suits.sum())
