"""Through a window the camera also sees the bottom card in the dealer's hand, which looks smaller."""

import math

import cv2
import numpy as np

from companion.vision.crop import Crop
from companion.vision.detection import Detection, Picture

ON_THE_SHEET = 0.88
"""The least share of its measured size at which a card counts: within some 2 cm of the sheet."""
BEHIND = 0.3


def size_of(seen: Detection, tray: Picture, crop: Crop, frame: Picture) -> float:
    """The root of a card's area, as a share of the whole view's width. `tray` is what it was read in."""
    enlarged = crop.size_in(frame, math.inf)[0] / tray.shape[1]
    return float(math.sqrt(cv2.contourArea(np.array(seen.corners, np.float32))) * enlarged / frame.shape[1])


def on_the_sheet(sizes: list[tuple[Detection, float]], measured: float) -> list[Detection]:
    """A card that shows from behind a larger one is not, whatever its size: its outline is a guess."""
    return [
        seen
        for seen, size in sizes
        if size >= ON_THE_SHEET * measured
        and not any(
            other.card and larger > size and _share_covered(seen, other) > BEHIND for other, larger in sizes
        )
    ]


def _share_covered(seen: Detection, by: Detection) -> float:
    outline, other = (np.array(one.corners, np.float32) for one in (seen, by))
    return cv2.intersectConvexConvex(outline, other)[0] / cv2.contourArea(outline)
