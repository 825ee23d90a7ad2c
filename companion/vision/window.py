"""Through a window the camera also sees the bottom card in the dealer's hand, which looks smaller."""

import math

import cv2
import numpy as np

from companion.vision.crop import Crop
from companion.vision.detection import Detection, Picture

ON_THE_SHEET = 0.88
"""The least share of its measured size at which a card counts: within some 2 cm of the sheet."""


def size_of(seen: Detection, tray: Picture, crop: Crop, frame: Picture) -> float:
    """The root of a card's area, as a share of the whole view's width. `tray` is what it was read in."""
    enlarged = crop.size_in(frame, math.inf)[0] / tray.shape[1]
    return float(math.sqrt(cv2.contourArea(np.array(seen.corners, np.float32))) * enlarged / frame.shape[1])
