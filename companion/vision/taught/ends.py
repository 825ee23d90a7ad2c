"""Placing a plain card that sticks out from under something: it has few features, but one side will do."""

from collections.abc import Iterator

import cv2
import numpy as np

from companion.vision.taught.checker import SIZE
from companion.vision.taught.geometry import UNIT, Array, sides, turned, within
from companion.vision.taught.judging import Guess
from companion.vision.taught.search import CardSearch
from companion.vision.taught.thumbnails import THUMB_SOURCE, Gallery, thumbnail

MAX_ENDS = 8
WORTH_A_LOOK = 0.62
SLANTS = (0.72, 0.85, 1.0, 1.17)
"""Seen from one side, a card is longer or shorter than its shape says."""


def guesses_from_ends(search: CardSearch, gallery: Gallery, aspect: float) -> list[Guess]:
    """The likeliest first."""
    scored = [
        max((_guess(search, gallery, *way) for way in _ways_to_lie(end, aspect)), key=lambda each: each[0])
        for end in search.unexplained_ends(MAX_ENDS)
    ]
    return [guess for score, guess in sorted(scored, key=lambda each: -each[0]) if score > WORTH_A_LOOK]


def _ways_to_lie(end: Array, aspect: float) -> Iterator[tuple[Array, Array]]:
    """The whole card, if the end is its short side or its long one, and its part that lies near the end."""
    width, right, _, left = sides(end)
    arms = np.array([(end[2] - end[1]) / right, (end[3] - end[0]) / left])
    arms = 0.8 * arms + 0.2 * arms.mean(axis=0)
    for quarters, square_on in (0, width / aspect), (1, width * aspect):
        for length in square_on * np.array(SLANTS):
            quad = np.concatenate([end[:2], end[1::-1] + arms * length]).astype(np.float32)
            depths = np.clip(np.array([right, left]) / length - 0.05, 0.2, 0.5)
            near = np.array([(0, 0), (1, 0), (1, depths[0]), (0, depths[1])], np.float32)
            yield turned(quad, quarters), within(turned(UNIT, -quarters), near)


def _guess(search: CardSearch, gallery: Gallery, quad: Array, near: Array) -> tuple[float, Guess]:
    mask = np.zeros(SIZE[::-1], np.uint8)
    cv2.fillConvexPoly(mask, (near * SIZE).astype(np.int32), (255,))
    seen = thumbnail(search.pyramid.rough_cut(quad, THUMB_SOURCE))
    (best,) = gallery.best(seen[None], mask & search.visible_part(quad))
    return best.score, Guess(best.card, best.pose(quad), within(quad, 0.8 * near + 0.2 * near.mean(axis=0)))
