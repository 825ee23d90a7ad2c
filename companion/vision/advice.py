"""What is wrong with the camera's picture, for someone who is setting it up."""

from collections.abc import Sequence
from typing import Literal

import cv2
import numpy as np

from companion.vision.detection import Detection, Picture

Advice = Literal["too dark", "blurred", "glare", "too far"]

WORKING_SIDE = 960
DIMMEST_PAPER = 80
SOFTEST_EDGE = 0.46
"""The steepest edges' rise in one pixel, as a share of their whole height."""
FAINTEST_EDGE = 30
BURNT_OUT = 252
MIN_CARD = 110
"""In pixels, along the card's long side."""


def advise(picture: Picture, detections: Sequence[Detection]) -> list[Advice]:
    """What is wrong with the picture. Have a card or two in view: a bare black mat looks like darkness."""
    scale = min(1, WORKING_SIDE / max(picture.shape[:2]))
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    grey = np.asarray(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), np.uint8)
    dark = bool(np.percentile(grey, 99.5) < DIMMEST_PAPER)
    found: dict[Advice, bool] = {
        "too dark": dark,
        "blurred": not dark and _is_blurred(grey),
        "glare": _has_glare(grey, [np.multiply(seen.corners, scale) for seen in detections]),
        "too far": bool(detections) and bool(np.median([_length(seen) for seen in detections]) < MIN_CARD),
    }
    return [advice for advice, applies in found.items() if applies]


def _is_blurred(grey: Picture) -> bool:
    """A bare tray has no edges, and so is not called blurred."""
    rise, height = (
        cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((span, span), np.uint8)) for span in (3, 15)
    )
    tallest = np.percentile(height, 99.5)
    return bool(tallest > FAINTEST_EDGE and np.percentile(rise, 99.9) < SOFTEST_EDGE * tallest)


def _has_glare(grey: Picture, outlines: Sequence[np.ndarray]) -> bool:
    """Burnt-out table, or a burnt-out patch on a card whose paper is otherwise darker."""
    burnt = grey >= BURNT_OUT
    cards = [
        cv2.fillConvexPoly(np.zeros_like(grey), np.rint(edge).astype(np.int32), (1,)) > 0 for edge in outlines
    ]
    on_the_table = burnt & ~np.any(cards, axis=0)
    return bool(on_the_table.mean() > 0.01) or any(
        _has_a_hot_spot(grey[card]) for card in cards if card.any()
    )


def _has_a_hot_spot(card: Picture) -> bool:
    return bool(np.percentile(card, 95) >= BURNT_OUT and np.median(card) < BURNT_OUT - 15)


def _length(detection: Detection) -> float:
    first, second, third, _ = np.array(detection.corners)
    return float(max(np.linalg.norm(first - second), np.linalg.norm(second - third)))
