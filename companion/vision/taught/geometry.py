"""Four-cornered shapes, and straightening what lies inside them."""

import math
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

UNIT = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)


def area(quad: Array) -> float:
    return cv2.contourArea(quad)


def sides(quad: Array) -> list[float]:
    corners = quad.tolist()
    return [math.dist(corners[index - 3], corners[index]) for index in range(4)]


def aspect(quad: Array) -> float:
    top, right, bottom, left = sides(quad)
    return (top + bottom) / (left + right)


def turned(quad: Array, quarters: int) -> Array:
    return np.concatenate([quad[quarters:], quad[:quarters]])


def clockwise(quad: Array) -> Array:
    """The same corners, clockwise, starting along the upper of the short sides."""
    if cv2.contourArea(quad, oriented=True) < 0:
        quad = quad[::-1]
    top, right, bottom, left = sides(quad)
    quad = turned(quad, int(top + bottom > left + right))
    return turned(quad, 2 * int(quad[0, 1] + quad[1, 1] > quad[2, 1] + quad[3, 1]))


def shared_area(quad: Array, other: Array) -> float:
    return cv2.intersectConvexConvex(quad, other)[0]


def is_card_shaped(quad: Array) -> bool:
    """Whether a card, seen from any likely angle, could have these corners."""
    top, right, bottom, left = lengths = sides(quad)
    return (
        cv2.isContourConvex(quad)
        and cv2.contourArea(quad, oriented=True) > 0.15 * (top + bottom) * (left + right)
        and min(lengths) > max(8, max(lengths) / 4)
        and 0.6 < top / bottom < 1 / 0.6
        and 0.6 < left / right < 1 / 0.6
    )


def within(quad: Array, points: Array) -> Array:
    """Where points of the unit square fall when it is stretched onto `quad`."""
    onto = cv2.getPerspectiveTransform(UNIT, quad)
    return cv2.perspectiveTransform(points.reshape(1, -1, 2), onto).reshape(points.shape)


def frame(width: int, height: int) -> Array:
    """The outer corners of a picture, whose first pixel has its centre at 0, 0."""
    return (UNIT * (width, height) - 0.5).astype(np.float32)


def rescaled(points: Array, factor: float) -> Array:
    return ((points + 0.5) * factor - 0.5).astype(np.float32)


def shrunk(picture: Array, size: Sequence[int]) -> Array:
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def straightened(
    picture: Array, quad: Array, size: tuple[int, int], sampling: int = cv2.INTER_LINEAR
) -> Array:
    back = cv2.getPerspectiveTransform(frame(*size), quad)
    flags = sampling | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(picture, back, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


class Pyramid:
    """A picture at every half size, so that any part can be shrunk quickly and without moiré."""

    def __init__(self, picture: Array) -> None:
        self.height, self.width = picture.shape[:2]
        self._levels = [picture]

    def level(self, halvings: int) -> Array:
        while len(self._levels) <= halvings:
            last = self._levels[-1]
            height, width = max(1, last.shape[0] // 2), max(1, last.shape[1] // 2)
            even = last[: 2 * height, : 2 * width]
            self._levels.append(shrunk(even, (width, height)))
        return self._levels[halvings]

    def overview(self, length: int) -> tuple[Array, float]:
        """The picture shrunk until `length` is at most 800 pixels, and how many times it was shrunk."""
        halvings = max(0, int(math.log2(length / 600)))
        level = self.level(halvings)
        if length >> halvings <= 800 or min(level.shape[:2]) < 2:
            return level, 2**halvings
        scale = 700 / (length >> halvings)
        return cv2.resize(level, None, fx=scale, fy=scale), 2**halvings / scale

    def cut(self, quad: Array, size: tuple[int, int]) -> Array:
        source, quad = self._source_for(quad, size)
        if area(quad) < 1.5**2 * size[0] * size[1]:
            return straightened(source, quad, size)
        double = straightened(source, quad, (2 * size[0], 2 * size[1]))
        return shrunk(double, size)

    def rough_cut(self, quad: Array, size: tuple[int, int]) -> Array:
        """For what will be shrunk further. On OpenCV 4, blending pixels takes six times as long."""
        return straightened(*self._source_for(quad, size), size, cv2.INTER_NEAREST)

    def _source_for(self, quad: Array, size: tuple[int, int]) -> tuple[Array, Array]:
        halvings = int(math.log2(max(1.0, area(quad) / (size[0] * size[1]))) / 2)
        return self.level(halvings), rescaled(quad, 0.5**halvings)
