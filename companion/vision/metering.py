"""Meters for the cards. A camera meters for the whole view, and on a black tray it burns them out."""

import cv2
import numpy as np

from companion.vision.crop import Crop
from companion.vision.detection import Picture

SIZE = 160, 120
MIN_SHARE = 0.004
"""Of the view, for what is bright to be taken for a card."""
PALE = 120
IDEAL, BURNT = 215, 252
GOOD, GOOD_ENOUGH = (195, 238), (115, 250)
"""The paper's level: when the camera is being locked, and in play."""
GAMMA = 2.2
MAX_STEP, MAX_RANGE = 2.0, 16.0
"""In light: one correction, and all of them together, so that a lamp in view cannot black the tray out."""
LAG_FRAMES = 5
"""A camera takes so long to obey."""
DIM_FRAMES = 15
"""For less time than this, what is dim is most likely a hand."""


def paper_level(frame: Picture, crop: Crop) -> float | None:
    """How bright the cards are, or None if the tray is dark and bare."""
    grey = cv2.cvtColor(crop.cut_to(frame, SIZE), cv2.COLOR_BGR2GRAY)
    tray = float(np.median(grey))
    bright = grey[grey > max(1.6 * tray, tray + 25)]
    if bright.size > MIN_SHARE * grey.size:
        return float(np.percentile(bright, 75))
    return float(np.percentile(grey, 97)) if tray >= PALE else None


class Meter:
    def __init__(self, exact: bool = False) -> None:
        self.exact = exact
        """Until it is first content, it holds to a narrow band, and does not wait."""
        self._scale = 1.0
        self._lag = self._dim = 0

    def correction(self, frame: Picture, crop: Crop) -> float | None:
        """How many times the light the camera should take from now on. None leaves it alone."""
        if self._lag:
            self._lag -= 1
            return None
        level, (least, most) = paper_level(frame, crop), GOOD if self.exact else GOOD_ENOUGH
        self._dim = self._dim + 1 if level is not None and level < least else 0
        if level is None or least <= level <= most:
            self.exact = False
            return None
        if level < least and not self.exact and self._dim < DIM_FRAMES:
            return None
        wanted = 0 if level >= BURNT else (IDEAL / level) ** GAMMA
        step = np.clip(wanted, 1 / MAX_STEP, MAX_STEP)
        before, self._scale = self._scale, float(np.clip(self._scale * step, 1 / MAX_RANGE, MAX_RANGE))
        if self._scale == before:
            self.exact = False
            return None
        self._lag = LAG_FRAMES
        return self._scale / before
