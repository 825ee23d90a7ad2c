"""Working out which part of a card something else lies across."""

import cv2
import numpy as np

from companion.vision.taught.comparing import INSIDE, Comparison
from companion.vision.taught.geometry import Array

ASTRAY, ASTRAY_BESIDE_A_CARD = 0.5, 0.25
MOST_LIKENESS = 0.35
"""A cover has nothing in common with the card beneath, as a near twin has."""

NOTHING = np.zeros_like(INSIDE)


def covered_part(comparison: Comparison) -> Array:
    """1 where something seems to lie across the card: a misfit that comes in from the rim."""
    hulls = _misfits_from_outside(comparison)
    if not hulls.any() or _is_too_alike(comparison, hulls):
        return NOTHING
    covered = (comparison.visible > _broadest_piece(comparison.visible > _grown(hulls, 2))).astype(np.float32)
    if _is_too_alike(comparison, covered):
        return NOTHING
    return cv2.copyMakeBorder(covered[2:-2, 2:-2], 2, 2, 2, 2, cv2.BORDER_REPLICATE)


def _misfits_from_outside(comparison: Comparison) -> Array:
    hulls, misfit = NOTHING.copy(), comparison.misfit
    if misfit.max() <= ASTRAY_BESIDE_A_CARD:
        return hulls
    # A card that is known to lie on top may have a sleeve, a border or a shadow beyond its taught face.
    on_top = cv2.morphologyEx((comparison.visible < INSIDE).astype(np.uint8), cv2.MORPH_OPEN, _square(2))
    limit = np.where(_grown(on_top, 5), ASTRAY_BESIDE_A_CARD, ASTRAY)
    astray = cv2.morphologyEx((misfit > limit).astype(np.uint8), cv2.MORPH_CLOSE, _square(3))
    outside = _grown((comparison.visible == 0).astype(np.uint8), 2)
    for contour in cv2.findContours(astray, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        if outside[tuple(contour[:, 0].T[::-1])].any():
            cv2.fillConvexPoly(hulls, cv2.convexHull(contour), (1,))
    return hulls


def _is_too_alike(comparison: Comparison, cover: Array) -> bool:
    """Judged by its core, since its fringe is the blur of the card beside it."""
    core = cv2.erode(np.maximum(cover, comparison.visible == 0), _square(4)) * cover
    return comparison.likeness_in(core) > MOST_LIKENESS


def _broadest_piece(left: Array) -> Array:
    """Thin strips are a frame, which other cards share."""
    count, pieces = cv2.connectedComponents(
        cv2.morphologyEx(left.astype(np.uint8), cv2.MORPH_OPEN, _square(4))
    )
    largest = 1 + np.bincount(pieces.ravel(), minlength=count + 1)[1:].argmax()
    return _grown((pieces == largest).astype(np.uint8), 1)


def _grown(mask: Array, by: int) -> Array:
    return cv2.dilate(mask, _square(by))


def _square(reach: int) -> Array:
    return np.ones((2 * reach + 1, 2 * reach + 1), np.uint8)
