"""Coarse shapes and hues, to pick out the few cards of a deck that are worth a close look."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.taught.geometry import UNIT, Array, shrunk, turned, within

THUMB, THUMB_SOURCE = (18, 24), (72, 72)
OPPONENTS = np.array([(0.25, 0.42, 0.33), (0.0, 0.8, -0.8), (0.7, -0.35, -0.35)], np.float32)
"""From blue, green and red to brightness and two opposed hues."""


def thumbnail(face: Array) -> Array:
    light = np.log(shrunk(face, THUMB).astype(np.float32) + 0.12 * max(cv2.mean(face)) + 1)[1:-1, 1:-1]
    tones = cv2.transform(light, OPPONENTS)
    band = cv2.GaussianBlur(tones, (3, 3), 0.6) - cv2.blur(tones, (7, 7))
    # The root keeps a glint or a black border from outweighing the rest.
    tamed: Array = band / np.sqrt(np.sqrt(cv2.transform(band * band, np.ones((3, 3), np.float32)) + 0.05**2))
    return tamed


@dataclass(frozen=True)
class Candidate:
    """A taught card, and the quad of its face that fills the outline on the table."""

    card: int
    framing: Array
    upside_down: bool
    score: float

    def pose(self, quad: Array) -> Array:
        """Where its corners are, if its framing is at `quad`."""
        corners = cv2.perspectiveTransform(UNIT[None], cv2.getPerspectiveTransform(self.framing, UNIT))[0]
        return within(turned(quad, 2 * self.upside_down), corners)


class Gallery:
    """A deck's thumbnails, all compared in one matrix product."""

    def __init__(self, framings: Sequence[Array]) -> None:
        self._cards = np.repeat(np.arange(len(framings)), [len(each) for each in framings])
        joined = np.concatenate(framings)
        self._quads = joined["quad"].copy()
        thumbnails = joined["thumbnail"].astype(np.float32)
        self._rows = _folded(thumbnails)
        self._energies = _folded((thumbnails**2).sum(axis=3))
        self._whole_energies = np.repeat((thumbnails**2).sum(axis=(1, 2, 3)), 2)

    def best(self, thumbnails: Array, visible: Array) -> list[Candidate]:
        """For each of many thumbnails, the card that is most like it."""
        return [self._candidate(row, int(row.argmax())) for row in self._scores(thumbnails, visible)]

    def likeliest(self, thumbnail: Array, visible: Array, most: int) -> list[Candidate]:
        """In order, and each card once each way up."""
        (scores,) = self._scores(thumbnail[None], visible)
        found: dict[tuple[int, int], Candidate] = {}
        for index in np.argsort(-scores)[:most].tolist():
            found.setdefault((self._cards[index // 2], index % 2), self._candidate(scores, index))
        return list(found.values())

    def _candidate(self, scores: Array, index: int) -> Candidate:
        row, upside_down = divmod(index, 2)
        return Candidate(int(self._cards[row]), self._quads[row], bool(upside_down), float(scores[index]))

    def _scores(self, thumbnails: Array, visible: Array) -> Array:
        """Correlations over the visible part: for each thumbnail, every framing upright and upside down."""
        mask = (shrunk(visible, THUMB)[1:-1, 1:-1] / np.float32(255)) ** 2
        seen = thumbnails * mask[..., None]
        lengths = np.sqrt((seen * thumbnails).sum(axis=(1, 2, 3)))[:, None]
        energies = (
            self._whole_energies
            if mask.min() == 1
            else _products(_folded(mask[None]), self._energies).clip(0)
        )
        scores: Array = _products(_folded(seen), self._rows) / (lengths * np.sqrt(energies) + 1e-3)
        return scores


def _folded(pictures: Array) -> tuple[Array, Array]:
    """The part of each that a half turn leaves alone, and the part whose sign it changes."""
    middle = pictures.shape[1] // 2
    top, bottom = pictures[:, :middle], pictures[:, : middle - 1 : -1, ::-1]
    return (top + bottom).reshape(len(pictures), -1), (top - bottom).reshape(len(pictures), -1)


def _products(seen: tuple[Array, Array], taught: tuple[Array, Array]) -> Array:
    """Of each seen with each taught, upright and then upside down, for the cost of one way."""
    even, odd = seen[0] @ taught[0].T, seen[1] @ taught[1].T
    return np.stack([(even + odd) / 2, (even - odd) / 2], axis=2).reshape(len(even), -1)
