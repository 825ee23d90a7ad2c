"""Compares a card on the table with a taught one, cell by cell, once the two are lined up."""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.network import Floats, Network
from companion.vision.taught.geometry import Array, shrunk

SIZE = WIDTH, HEIGHT = 96, 128
"""Every card is stretched to this, whatever its real shape."""
CELL = 8
GRID = WIDTH // CELL, HEIGHT // CELL
ANSWERS = ("same", "recoloured", "redrawn", "hidden")
STRONGEST_CAST = 0.55
"""No lamp leaves less than this of one colour; beyond it, the paper itself is coloured."""
WIDEST_INK = np.ones((17, 17), np.uint8)


@dataclass(frozen=True)
class Match:
    """The chance of each answer in each cell. What is left over is the chance that the cell is hidden."""

    same: Floats
    recoloured: Floats
    """The same lines, in other colours."""
    redrawn: Floats

    @property
    def covered(self) -> Array:
        """The cells inside the rim that seem hidden, and the rim beside them."""
        hidden = self.same + self.recoloured + self.redrawn < 0.5
        return np.pad(hidden[1:-1, 1:-1], 1, mode="edge")


def paired(seen: Array, taught: Array, visible: Array) -> Floats:
    """The network's input: the taught face, how the seen one differs, and how their lines agree."""
    one, other = evened(seen, taught, visible)
    lines, other_lines = _lines(one), _lines(other)
    # Faint print is made as bold as any other.
    boldness = 0.5 / (cv2.meanStdDev(other[6:-6, 6:-6])[1].max() + 0.08)
    planes = np.empty((9, HEIGHT, WIDTH), np.float32)
    cv2.split(cv2.addWeighted(other, boldness, other, 0, -0.8 * boldness), list(planes[:3]))
    cv2.split(cv2.addWeighted(one, 2 * boldness, other, -2 * boldness, 0), list(planes[3:6]))
    planes[6:] = lines - other_lines, 0.5 * lines * other_lines, cv2.resize(_tint(one) - _tint(other), SIZE)
    if not visible.all():
        planes *= visible > 0
    return planes.clip(-3, 3, out=planes)


def evened(seen: Array, taught: Array, visible: Array) -> tuple[Array, Array]:
    """In the same light and focus."""
    one, other = (_against_white(face, visible) for face in (seen, taught))
    lacking = _softness(one) - _softness(other)
    return _softened(one, -lacking), _softened(other, lacking)


def _against_white(face: Array, visible: Array) -> Array:
    samples = face[6:-6:4, 6:-6:4][visible[6:-6:4, 6:-6:4] > 0]
    white = (
        np.sort(samples, axis=0, kind="stable")[len(samples) * 9 // 10] + 4.0 if len(samples) else np.ones(3)
    )
    return cv2.transform(
        face.astype(np.float32), np.diag(1 / np.maximum(white, STRONGEST_CAST * white.max()))
    )


def _softness(face: Array) -> float:
    """Grows with the square of the blur."""
    green = cv2.extractChannel(face, 1)[6:-6, 6:-6]
    detail = cv2.blur(green, (2, 2)) - cv2.blur(green, (8, 8))
    steps = cv2.norm(detail[1:], detail[:-1], cv2.NORM_L2SQR) + cv2.norm(
        detail[:, 1:], detail[:, :-1], cv2.NORM_L2SQR
    )
    return cv2.norm(detail, cv2.NORM_L2SQR) / (steps + 1e-6)


def _softened(face: Array, by: float) -> Array:
    """A card is taught from close by, and may be seen from afar; or the other way round."""
    return cv2.GaussianBlur(face, (5, 5), min(1.2 * by**0.5, 1.3)) if by > 0.15 else face


def _lines(face: Array) -> Array:
    """Fine shapes at an even contrast, whatever light falls on them."""
    grey = cv2.transform(face, np.full((1, 3), 1 / 3))
    band = cv2.GaussianBlur(grey, (3, 3), 0.7) - cv2.blur(grey, (7, 7))
    lines: Array = band / cv2.sqrt(cv2.blur(band * band, (11, 11)) + 0.025**2)
    return lines


def _tint(face: Array) -> Array:
    """Where there is any ink at all, however pale; at half size. What is dark and wide is a shadow."""
    blue, green, red = cv2.split(shrunk(face, (WIDTH // 2, HEIGHT // 2)))
    light = cv2.blur(cv2.convertScaleAbs(cv2.min(cv2.min(blue, green), red), alpha=150, beta=15), (2, 2))
    ink = 1 - cv2.divide(light, cv2.morphologyEx(light, cv2.MORPH_CLOSE, WIDEST_INK), dtype=cv2.CV_32F)
    tint: Array = 3 * ink / (ink + 0.15)
    return tint


class Checker:
    def __init__(self) -> None:
        self._network = Network("checker")

    def compare(self, seen: Array, taught: Array, visible: Array) -> Match:
        """`visible` is 255 where the seen card is in the picture and not under a known card, else 0."""
        odds = self._network(paired(seen, taught, visible)[None])[0]
        chances = np.exp(odds - odds.max(axis=0))
        chances /= chances.sum(axis=0)
        if not visible.all():
            in_view = (shrunk(visible, GRID) > 190).view(np.uint8)
            chances[0] *= in_view
            # A card on top may have a border, a sleeve or a shadow beyond its taught face.
            chances[1:] *= cv2.erode(in_view, np.ones((3, 3)))
        return Match(*chances[:3])
