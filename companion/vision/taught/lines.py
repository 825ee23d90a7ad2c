"""Finding cards by their four straight sides, on a mat so busy that no outline closes. For teaching."""

from collections.abc import Iterator
from itertools import islice, product

import cv2
import numpy as np

from companion.vision.taught.geometry import Array, clockwise

MAX_LINES, MAX_ENDS = 220, 8
MAX_RECTANGLES = 6000
"""A striped or chequered table makes them without end."""
SHORTEST_LINE = 22
SQUARE, PARALLEL = 0.3, 0.16
"""How far from it two sides may be, as a sine."""
FAINTEST_STEP, MIN_TRACED = 3.5, 0.85
"""A side must have an edge of so many grey levels a pixel, along this share of its length."""
_ALONG = np.linspace(0.06, 0.94, 36)


def quads_from_lines(picture: Array) -> list[Array]:
    """`picture` should be about 700 pixels long. Points here are complex numbers."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    grey = cv2.convertScaleAbs(np.sqrt(grey.astype(np.float32)), alpha=16)  # Dark borders on a dark mat.
    found = cv2.createLineSegmentDetector().detect(grey)[0]
    ends = np.zeros((0, 2), np.complex64) if found is None else found.reshape(-1, 4).view(np.complex64)
    lengths = np.abs(ends[:, 1] - ends[:, 0])
    ends = ends[np.argsort(-lengths)[: min(MAX_LINES, (lengths > SHORTEST_LINE).sum())]]
    rectangles = _rectangles(ends.mean(axis=1), ends[:, 1] - ends[:, 0])
    corners = np.array(list(islice(rectangles, MAX_RECTANGLES))).reshape(-1, 4)
    corners = corners[_traced(grey, corners) > MIN_TRACED]
    return [clockwise(np.column_stack([each.real, each.imag]).astype(np.float32)) for each in corners]


def _rectangles(middles: Array, spans: Array) -> Iterator[list[complex]]:
    """Two long sides, and a line across them at each end."""
    ways = spans / np.abs(spans)

    def crossing(one: int, other: int) -> complex:
        reach = ((middles[other] - middles[one]) / ways[other]).imag / (ways[one] / ways[other]).imag
        return complex(middles[one] + reach * ways[one])

    for first in range(len(ways)):
        places, turns = (middles - middles[first]) / ways[first], ways / ways[first]
        facing = (np.abs(turns.imag) < PARALLEL) & (np.abs(places.real) < np.abs(places.imag))
        for second in first + 1 + np.flatnonzero(facing[first + 1 :]):
            width = abs(places[second].imag)
            if not 0.45 * abs(spans[first]) < width < 2.5 * abs(spans[second]):
                continue
            across = (np.abs(turns.real) < SQUARE) & (np.abs(places.imag / places[second].imag - 0.5) < 0.4)
            above, below = (
                np.flatnonzero(across & (way * places.real > 0) & (way * places.real < 1.7 * width))
                for way in (-1, 1)
            )
            for top, foot in product(above[:MAX_ENDS], below[:MAX_ENDS]):
                if 1.1 < (places[foot].real - places[top].real) / width < 1.85:
                    yield [
                        crossing(*pair)
                        for pair in ((first, top), (second, top), (second, foot), (first, foot))
                    ]


def _traced(grey: Array, corners: Array) -> Array:
    """For each four corners, the share of its worst side that runs along an edge."""
    soft = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), 0.8)
    slopes = cv2.Sobel(soft, -1, 1, 0, scale=1 / 8) + 1j * cv2.Sobel(soft, -1, 0, 1, scale=1 / 8)
    sides = (np.roll(corners, -1, axis=1) - corners)[..., None]
    normals, on_an_edge = 1j * sides / np.abs(sides), np.zeros((*corners.shape, len(_ALONG)), np.bool_)
    for aside in -1, 0, 1:
        points = corners[..., None] + sides * _ALONG + aside * normals
        rows, columns = (
            np.rint(part).astype(int).clip(0, most - 1)
            for part, most in zip((points.imag, points.real), grey.shape, strict=True)
        )
        slope = slopes[rows, columns] / normals
        on_an_edge |= (np.abs(slope.real) > FAINTEST_STEP) & (np.abs(slope.real) > 2.5 * np.abs(slope.imag))
    traced: Array = on_an_edge.mean(axis=2).min(axis=1, initial=1)
    return traced
