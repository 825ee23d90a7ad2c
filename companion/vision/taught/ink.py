"""The colour of a card's ink as a whole, which tells more than any one cell of a thin line can."""

import cv2
import numpy as np

from companion.vision.taught.geometry import Array, shrunk

SIZE = 48, 64
COLOURED, GREY = 0.2, 0.1
"""The share of a card's contrast that is colour: enough to have an ink, and too little to have a hue."""
MAX_SHADE, MAX_HUE = 22, 45
"""In degrees: how far cameras turn an ink's colour with its darkness, and without."""
MAX_DEPTH = 2.6
"""Glare may pale an ink by any amount, but nothing deepens it so many times."""


def contrasts_of(face: Array) -> Array:
    """Blue, green and red against their surroundings, so that the light's own colour matters little."""
    light = cv2.log(shrunk(face, SIZE)[3:-3, 3:-3].astype(np.float32) + 2 * max(cv2.mean(face)) + 1)
    return cv2.subtract(cv2.blur(light, (3, 3)), cv2.blur(light, (13, 13)))


def is_other_ink(seen: Array, taught: Array, cells: Array) -> bool:
    """Compares two cards' contrasts in these cells, where the more colourful has its main colour."""
    weights = cv2.merge([cv2.resize(cells, SIZE)[3:-3, 3:-3]] * 3)
    cards = [(each * weights).reshape(-1, 3) for each in (seen, taught)]
    hues = [each @ _TO_HUE for each in cards]
    colour = [cv2.norm(hue) / (cv2.norm(card) + 1e-9) for hue, card in zip(hues, cards, strict=True)]
    if max(colour) < COLOURED:
        return False
    clearest = hues[int(colour[1] > COLOURED)]
    inked = clearest @ np.linalg.eigh(clearest.T @ clearest)[1][:, -1]
    one, other = (inked @ card for card in cards)
    turned = min(colour) > GREY and _angle(one @ _TO_HUE, other @ _TO_HUE) > MAX_HUE
    return turned or _angle(one, other) > MAX_SHADE or cv2.norm(one) > MAX_DEPTH * cv2.norm(other)


_TO_HUE = (np.eye(3) - 1 / 3).astype(np.float32)


def _angle(one: Array, other: Array) -> float:
    return float(
        np.degrees(np.arccos(np.clip(one @ other / (cv2.norm(one) * cv2.norm(other) + 1e-12), -1, 1)))
    )
