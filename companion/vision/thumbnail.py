"""A thumbnail of the tray, and what can be told from two of them without reading a card.

A thumbnail holds the logarithm of each colour. Light multiplies, so a flicker or a soft shadow only adds
a smooth amount to it, which is easily taken away; a hand or a card leaves edges.
"""

from collections.abc import Iterable
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.vision.crop import Crop
from companion.vision.detection import Picture

Thumbnail = NDArray[np.float32]
Cells = NDArray[np.bool_]
Outline = NDArray[np.float64]
"""A card's four corners, in the cells of a thumbnail."""

SIZE = WIDTH, HEIGHT = 112, 84
LEVELS = np.log(np.arange(256, dtype=np.float32) + 32)  # the offset keeps noise in the dark from counting
LIGHT_SPAN = (9, 9)
"""Changes that are smooth over this many cells are put down to the light."""
EDGE = 0.1
"""A change of about a tenth, against its surroundings, is an edge that came or went."""
FAINT_EDGE = 0.06
"""Enough for the shadow of a still hand that is the very colour of the table."""
TINT = 0.2
DEEPEST_SHADOW = 0.75
RELIT = 0.35
DARK = LEVELS[40]


def thumbnail_of(frame: Picture, crop: Crop) -> Thumbnail:
    samples = crop.cut_to(frame, (2 * WIDTH, 2 * HEIGHT))
    cells = cv2.blur(cv2.resize(samples, SIZE, interpolation=cv2.INTER_AREA), (3, 3))
    return cast(Thumbnail, cv2.LUT(cells, LEVELS))


def cells_stirred(before: Thumbnail, after: Thumbnail) -> Cells:
    """The cells that changed in a way that the light cannot explain."""
    return _strongest(_detail(after - before)) > EDGE


def is_another_table(before: Thumbnail, after: Thumbnail) -> bool:
    """As when one photo follows another. Lights going out are not that."""
    everywhere = np.ones((HEIGHT, WIDTH), np.bool_)
    return not (is_dark(before) or is_dark(after)) and cells_unlike(before, after, everywhere).mean() > 0.7


def is_relit(before: Thumbnail, after: Thumbnail) -> bool:
    """Whether the light has changed so much that other cards may now be legible."""
    return max(abs(now - then) for then, now in zip(cv2.mean(before), cv2.mean(after), strict=True)) > RELIT


def is_dark(thumbnail: Thumbnail) -> bool:
    return bool(thumbnail.max() < DARK)


def cells_under(outlines: Iterable[Outline], scale: float = 1.0, margin: int = 0) -> Cells:
    cells = np.zeros((HEIGHT, WIDTH), np.uint8)
    for outline in outlines:
        centre = outline.mean(axis=0)
        cv2.fillConvexPoly(cells, np.rint(centre + (outline - centre) * scale).astype(np.int32), (1,))
    return cv2.dilate(cells, np.ones((2 * margin + 1,) * 2, np.uint8)).astype(np.bool_)


def likeness(before: Thumbnail, after: Thumbnail, where: Cells) -> float:
    """1 where the same marks are in the same places, in whatever light, and about 0 for unrelated ones."""
    then, now = _detail(before)[where].ravel(), _detail(after)[where].ravel()
    return float(then @ now / (np.linalg.norm(then) * np.linalg.norm(now) + 1e-6))


def share_kept(before: Thumbnail, after: Thumbnail, where: Cells) -> float:
    """How many of the edges that were there are still in place, whatever has been added. With none, 0."""
    edges = where & (_strongest(_detail(before)) > 2 * EDGE)
    return float(np.count_nonzero(edges & ~cells_stirred(before, after)) / (np.count_nonzero(edges) + 10))


def cells_unlike(before: Thumbnail, after: Thumbnail, where: Cells) -> Cells:
    """Those of the cells that have a new edge or colour, or more than a shadow's change of brightness."""
    weight = cv2.merge([where.astype(np.float32)] * 3)
    change = (after - before) * weight
    light = cv2.blur(change, LIGHT_SPAN) / (cv2.blur(weight, LIGHT_SPAN) + 1e-6)
    edges = _strongest(change - light) > FAINT_EDGE
    tinted = _strongest(change - np.roll(change, 1, axis=2)) > TINT
    return where & (edges | tinted | (_strongest(change) > DEEPEST_SHADOW))


def _detail(thumbnail: Thumbnail) -> Thumbnail:
    return cast(Thumbnail, thumbnail - cv2.blur(thumbnail, LIGHT_SPAN))


def _strongest(change: NDArray[Any]) -> NDArray[Any]:
    blue, green, red = cv2.split(np.abs(change))
    return cv2.max(cv2.max(blue, green), red)
