"""Shows people what a reader saw."""

from collections.abc import Sequence

import cv2
import numpy as np

from companion.vision.detection import Picture, Sighting

NAMED = (90, 200, 60)
UNNAMED = (0, 170, 255)
INK = (20, 20, 20)
FONT = cv2.FONT_HERSHEY_SIMPLEX


def outlined(picture: Picture, sightings: Sequence[Sighting]) -> Picture:
    """A copy with each card outlined: green with its name, or amber with a question mark."""
    canvas = picture.copy()
    stroke = max(2, round(max(picture.shape[:2]) / 500))
    for sighting in sightings:
        corners = np.rint(sighting.corners).astype(np.int32)
        cv2.polylines(canvas, [corners], True, _colour(sighting), stroke, cv2.LINE_AA)
    # Labels come last, so that a neighbour's outline never crosses one.
    for sighting in sightings:
        _label(canvas, sighting, stroke)
    return canvas


def _colour(sighting: Sighting) -> tuple[int, int, int]:
    return UNNAMED if sighting.card is None else NAMED


def _label(canvas: Picture, sighting: Sighting, stroke: int) -> None:
    text, scale, pad = sighting.card or "?", 0.35 * stroke, 2 * stroke
    (width, height), _ = cv2.getTextSize(text, FONT, scale, stroke)
    x, y = np.mean(sighting.corners, axis=0)
    # A card cut by the frame may have its middle outside the picture.
    left = int(max(pad, min(x - width / 2, canvas.shape[1] - width - pad)))
    base = int(max(height + pad, min(y + height / 2, canvas.shape[0] - pad)))
    box = (left - pad, base - height - pad, width + 2 * pad, height + 2 * pad)
    cv2.rectangle(canvas, box, _colour(sighting), cv2.FILLED)
    cv2.putText(canvas, text, (left, base), FONT, scale, INK, stroke, cv2.LINE_AA)
