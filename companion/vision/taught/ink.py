"""The colour of a card's ink as a whole. A thin line holds too little of it for any one cell to tell."""

import cmath
import math

import cv2
import numpy as np

from companion.vision.taught.geometry import Array, shrunk
from companion.vision.taught.thumbnails import OPPONENTS

SIZE = 48, 64
GREY = 0.15
"""Ink with less colour than this, for its darkness, has no hue to speak of."""
MAX_TURN = math.radians(36)
MAX_TIMES = 2.6
"""So many times as colourful, or as deep, is more than cameras differ by."""


def tones_of(face: Array) -> Array:
    """Brightness and two hues against their surroundings, so that the light's own colour drops out."""
    tones = cv2.transform(
        cv2.log(shrunk(face, SIZE).astype(np.float32) + 0.1 * max(cv2.mean(face)) + 1), OPPONENTS
    )
    return cv2.subtract(cv2.blur(tones[3:-3, 3:-3], (3, 3)), cv2.blur(tones[3:-3, 3:-3], (13, 13)))


def is_other_ink(seen: Array, taught: Array, cells: Array) -> bool:
    """Compares two cards' tones along the taught card's lines, in these cells."""
    weights = (taught[..., 0] * cv2.resize(cells, SIZE)[3:-3, 3:-3]).ravel()
    (depth, *hues), (usual_depth, *usual_hues) = (
        (weights @ each.reshape(-1, 3)).tolist() for each in (seen, taught)
    )
    if min(depth, usual_depth) <= 0:
        return False
    one, other = complex(*hues) / depth, complex(*usual_hues) / usual_depth
    duller, brighter = sorted((abs(one), abs(other)))
    turned = duller > GREY and abs(cmath.phase(one / other)) > MAX_TURN
    return turned or brighter > MAX_TIMES * (duller + GREY) or depth > MAX_TIMES * usual_depth
