"""What makes a taught card hard to read."""

from collections.abc import Iterable, Iterator, Mapping

import cv2
import numpy as np

from companion.vision.detection import Picture
from companion.vision.taught.fitting import Fitter
from companion.vision.taught.geometry import Array, shrunk
from companion.vision.taught.strictness import differences
from companion.vision.taught.template import CardTemplate

MIN_STEEPNESS = 20
BLURRED_FROM = 0.6


def is_blank(face: Picture) -> bool:
    return _steepness(_grey(face)) < MIN_STEEPNESS


def is_blurred(face: Picture) -> bool:
    """A sharp face loses much of its steepest edges to a little more blur; a blurred one loses little."""
    grey = _grey(face)
    return _steepness(cv2.GaussianBlur(grey, (0, 0), 2)) >= BLURRED_FROM * _steepness(grey)


def lookalikes(templates: Mapping[str, CardTemplate], card_ids: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Pairs of one of these cards and another of the deck that the reader could not tell it from."""
    ids, fitter = list(templates), Fitter(list(templates.values()))
    pairs: set[tuple[str, str]] = set()
    for card_id in card_ids:
        alike = (ids[each.rival] for each in differences(fitter, ids.index(card_id)) if not each.cells.any())
        if (other := next(alike, None)) and (other, card_id) not in pairs:
            pairs.add((card_id, other))
            yield card_id, other


def _grey(face: Picture) -> Array:
    """At about the size that cards have on the table, and without the rim."""
    small = shrunk(face, (max(32, round(160 * face.shape[1] / face.shape[0])), 160))
    return cv2.cvtColor(small[8:-8, 8:-8], cv2.COLOR_BGR2GRAY)


def _steepness(grey: Array) -> float:
    slope = np.hypot(cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1))
    return float(np.percentile(slope, 99.7))
