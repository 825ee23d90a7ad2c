"""What a straightened card looks like once the lighting is taken out."""

from functools import cached_property

import cv2
import numpy as np

from companion.vision.taught.geometry import Array

SIZE = WIDTH, HEIGHT = 96, 128
"""Every card is stretched to this, whatever its real shape."""
HALF = WIDTH // 2, HEIGHT // 2
THUMB, THUMB_SOURCE = (18, 24), (72, 72)

RIM = 4
WIDEST_INK = np.ones((21, 21), np.uint8)
"""At half size. Anything dark that is wider than this is taken for shadow."""

# From blue, green and red ink to darkness and two opposed hues.
OPPONENTS = np.array([(0.25, 0.42, 0.33), (0.0, 0.8, -0.8), (0.7, -0.35, -0.35)], np.float32) / 255


def shrunk(picture: Array, size: tuple[int, int] = HALF) -> Array:
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def blurred(picture: Array, sigma: float) -> Array:
    taps = 2 * round(2 * sigma) + 1
    return cv2.GaussianBlur(picture, (taps, taps), sigma)


def ink_of(face: Array) -> Array:
    """How much of each colour the card holds back from the paper around it, whatever shadow falls there."""
    small = cv2.blur(shrunk(face), (2, 2))
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, WIDEST_INK)
    floor = (0.45 * np.array(cv2.mean(paper)[:3]) + 1).astype(np.uint8)
    paper = cv2.resize(np.maximum(paper, floor), SIZE)
    return cv2.bitwise_not(cv2.divide(face, paper, scale=255))


class Look:
    def __init__(self, ink: Array) -> None:
        # Ink on the rim that does not go on further in is the table, or the card's own edge.
        further_in = cv2.copyMakeBorder(ink[RIM:-RIM, RIM:-RIM], RIM, RIM, RIM, RIM, cv2.BORDER_REFLECT)
        self.ink: Array = np.minimum(ink, further_in)

    @cached_property
    def tones(self) -> Array:
        """Darkness and two hues, at half size."""
        return cv2.transform(shrunk(self.ink).astype(np.float32), OPPONENTS)

    @cached_property
    def detail(self) -> Array:
        """Lines and lettering, at full size."""
        dark = cv2.transform(self.ink.astype(np.float32), OPPONENTS[:1])
        return cv2.subtract(blurred(dark, 0.9), cv2.blur(dark, (9, 9)))

    @cached_property
    def soft_tones(self) -> Array:
        return blurred(self.tones, 1)

    @cached_property
    def energy(self) -> Array:
        """How much detail there is, at half size."""
        return shrunk(self.detail * self.detail)

    @cached_property
    def softness(self) -> float:
        """Grows with the square of the blur."""
        detail = self.detail
        steps = cv2.norm(detail[1:], detail[:-1], cv2.NORM_L2SQR)
        steps += cv2.norm(detail[:, 1:], detail[:, :-1], cv2.NORM_L2SQR)
        return cv2.norm(detail, cv2.NORM_L2SQR) / (steps + 1e-6)

    def detail_as_soft_as(self, other: "Look") -> Array:
        """A card is taught from close by, and may be seen from afar."""
        lacking = 1.2 * (other.softness - self.softness)
        return blurred(self.detail, min(lacking**0.5, 1.6)) if lacking > 0.3 else self.detail

    def relief(self, sigma: float) -> Array:
        """Shapes at an even contrast, at half size, for lining two cards up."""
        dark = blurred(np.ascontiguousarray(self.tones[..., 0]), sigma)
        span = 2 * round(2.5 * sigma + 1) + 1
        band = dark - cv2.blur(dark, (span, span))
        relief: Array = band / np.sqrt(cv2.blur(band * band, (15, 15)) + 0.02**2)
        return relief


def thumbnail(face: Array) -> Array:
    """Coarse shapes and hues, to pick the likely cards of a deck by one matrix product."""
    light = np.log(shrunk(face, THUMB).astype(np.float32) + 0.12 * max(cv2.mean(face)) + 1)[1:-1, 1:-1]
    tones = cv2.transform(light, OPPONENTS * 255)
    band = blurred(tones, 0.6) - cv2.blur(tones, (7, 7))
    # The root keeps a glint or a black border from outweighing the rest.
    tamed: Array = band / np.sqrt(np.sqrt(cv2.transform(band * band, np.ones((3, 3), np.float32)) + 0.05**2))
    return tamed
