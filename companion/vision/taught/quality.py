"""What makes a taught card hard to read."""

from collections.abc import Iterable, Iterator, Mapping

import cv2
import numpy as np

from companion.vision.detection import Picture
from companion.vision.taught.aligning import Aligner, bent
from companion.vision.taught.comparing import INSIDE, TRUST, Comparison, duel
from companion.vision.taught.gallery import Gallery
from companion.vision.taught.geometry import Array
from companion.vision.taught.look import Look, shrunk
from companion.vision.taught.study import CardTemplate, unpacked

LEAST_STEEPNESS = 20
BLURRED_FROM = 0.6
LEAST_DIFFERENCE = 0.05


def is_blank(face: Picture) -> bool:
    return _steepness(_grey(face)) < LEAST_STEEPNESS


def is_blurred(face: Picture) -> bool:
    """A sharp face loses much of its steepest edges to a little more blur; a blurred one loses little."""
    grey = _grey(face)
    return _steepness(cv2.GaussianBlur(grey, (0, 0), 2)) >= BLURRED_FROM * _steepness(grey)


def lookalikes(studies: Mapping[str, CardTemplate], card_ids: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Pairs of one of these cards and another of the deck that the reader could not tell it from."""
    ids, gallery = list(studies), Gallery(list(studies.values()))
    pairs: set[tuple[str, str]] = set()
    for card_id in card_ids:
        look = Look(unpacked(studies[card_id].packed_ink))
        aligner, itself = Aligner(look, TRUST), Comparison(look, look, INSIDE)
        thumbnail = studies[card_id].framings["thumbnail"][0].astype(np.float32)
        for twin in gallery.likeliest(thumbnail, INSIDE, 0.1, 4):
            other, ink = ids[twin.card], gallery.ink(twin)
            if other == card_id or (other, card_id) in pairs or twin.score < 0.75:
                continue
            comparison = Comparison(look, Look(bent(ink, aligner.bend_for(Look(ink)))), INSIDE)
            if duel(itself, comparison, INSIDE).at_stake < LEAST_DIFFERENCE or _is_one_print(comparison):
                pairs.add((card_id, other))
                yield card_id, other
                break


def _is_one_print(comparison: Comparison) -> bool:
    """Whether light and focus could be all that the two differ by."""
    at_worst, as_a_rule = comparison.contradiction
    same_shapes = (
        comparison.likeness > 0.9 and comparison.worst_misfit < 0.4 and at_worst < 0.05 + 10 * as_a_rule
    )
    return same_shapes and comparison.hue_error < 0.04 and comparison.shade_error < 0.02


def _grey(face: Picture) -> Array:
    """At about the size that cards have on the table, and without the rim."""
    small = shrunk(face, (max(32, round(160 * face.shape[1] / face.shape[0])), 160))
    return cv2.cvtColor(small[8:-8, 8:-8], cv2.COLOR_BGR2GRAY)


def _steepness(grey: Array) -> float:
    slope = np.hypot(cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1))
    return float(np.percentile(slope, 99.7))
