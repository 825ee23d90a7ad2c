"""Shows people what a reader saw."""

from collections.abc import Sequence

import cv2
import numpy as np

from companion.vision.detection import Detection, Picture

NAMED = (90, 200, 60)
UNNAMED = (0, 170, 255)
INK = (20, 20, 20)
FONT = cv2.FONT_HERSHEY_SIMPLEX


def outlined(picture: Picture, detections: Sequence[Detection]) -> Picture:
    """A copy with each card outlined: green if it is named, else amber."""
    canvas = picture.copy()
    for detection in detections:
        corners = np.rint(detection.corners).astype(np.int32)
        cv2.polylines(canvas, [corners], True, _colour(detection), _stroke(picture), cv2.LINE_AA)
    return canvas


def labelled(picture: Picture, detections: Sequence[Detection]) -> Picture:
    """Outlined, and with each card's id. One that is not ASCII, which the font lacks, is numbered."""
    canvas = outlined(picture, detections)
    for place, detection in enumerate(detections, start=1):
        text = detection.card or "?"
        _label(canvas, detection, text if text.isascii() else f"#{place}", _stroke(picture))
    return canvas


def _stroke(picture: Picture) -> int:
    return max(2, round(max(picture.shape) / 500))


def _colour(detection: Detection) -> tuple[int, int, int]:
    return UNNAMED if detection.card is None else NAMED


def _label(canvas: Picture, detection: Detection, text: str, stroke: int) -> None:
    scale, pad = 0.35 * stroke, 2 * stroke
    (width, height), _ = cv2.getTextSize(text, FONT, scale, stroke)
    x, y = np.mean(detection.corners, axis=0)
    # A card cut by the frame may have its middle outside the picture.
    left = int(max(pad, min(x - width / 2, canvas.shape[1] - width - pad)))
    base = int(max(height + pad, min(y + height / 2, canvas.shape[0] - pad)))
    box = (left - pad, base - height - pad, width + 2 * pad, height + 2 * pad)
    cv2.rectangle(canvas, box, _colour(detection), cv2.FILLED)
    cv2.putText(canvas, text, (left, base), FONT, scale, INK, stroke, cv2.LINE_AA)
