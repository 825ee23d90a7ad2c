"""Shapes in a picture that may be cards. It errs on the side of too many: the comparison settles it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import compress
from typing import Literal

import cv2
import numpy as np

from companion.vision.taught.geometry import UNIT, Array, area, clockwise, sides, straightened, within

Effort = Literal["quick", "full", "thorough"]

SHORTEST_SIDE = 16
LEVELS = (0.14, 0.28, 0.42, 0.56, 0.7, 0.84)
"""Between the picture's darkest and brightest."""


@dataclass(frozen=True)
class Shape:
    contour: Array
    rough: Array
    neatness: float

    @property
    def middle(self) -> tuple[int, int]:
        """Row and column."""
        x, y = map(sum, self.rough.T.tolist())
        return int(y / 4), int(x / 4)


def find_contours(picture: Array, effort: Effort) -> list[Array]:
    """`picture` should be about 700 pixels long. Each effort tries what the one before did not."""
    smooth = cv2.GaussianBlur(picture, (3, 3), 0)
    blue, green, red = cv2.split(smooth)
    whiteness = cv2.min(cv2.min(blue, green), red)
    if effort == "quick":
        return _contours(_cuts(whiteness, LEVELS[1:4:2]))
    brightest = cv2.max(cv2.max(blue, green), red)
    if effort == "full":
        edges = cv2.dilate(cv2.Canny(smooth, 24, 72), np.ones((2, 2)))
        return _contours(
            [*_cuts(whiteness, (*LEVELS[::2], LEVELS[-1])), *_cuts(brightest, LEVELS[::2]), edges]
        )
    # Opening cuts the threads that bright wood grain ties to a card.
    opened = cv2.morphologyEx(whiteness, cv2.MORPH_OPEN, np.ones((3, 3)))
    faint_edges = cv2.dilate(cv2.Canny(smooth, 10, 30), np.ones((2, 2)))
    colourfulness = cv2.subtract(brightest, whiteness)
    return _contours(
        [*_cuts(opened, np.linspace(0.07, 0.98, 14)), *_cuts(colourfulness, LEVELS), faint_edges]
    )


def shapes_of(contours: list[Array], pixels: int) -> list[Shape]:
    """The four-sided ones that do not fill a picture of so many pixels; the neatest first."""
    return _unlike(sorted(_four_sided(contours, pixels), key=lambda shape: -shape.neatness))


def find_quads(picture: Array, *efforts: Effort) -> list[Array]:
    contours = [contour for effort in efforts for contour in find_contours(picture, effort)]
    return quads_of(shapes_of(contours, picture.size // 3))


def quads_of(shapes: list[Shape]) -> list[Array]:
    """Four true corners each, clockwise from a short side; the largest first."""
    quads = _distinct([clockwise(true_corners(shape.contour, clockwise(shape.rough))) for shape in shapes])
    return sorted(quads, key=area, reverse=True)


def outer_and_inner(shapes: list[Shape]) -> tuple[list[Shape], list[Shape]]:
    """The inner lie within a larger shape, so most of them are only printed on a card."""
    if not shapes:
        return [], []
    corners = np.array([shape.rough for shape in shapes]).view(np.complex64)[..., 0]
    areas = np.array([area(shape.rough) for shape in shapes])
    to_middles = corners.mean(axis=1)[:, None, None] - corners
    on_the_left = (to_middles * (np.roll(corners, -1, axis=1) - corners).conj()).imag > 0
    within_another = on_the_left.all(axis=2) | ~on_the_left.any(axis=2)
    inner = (within_another & (areas[:, None] < 0.88 * areas)).any(axis=1)
    return list(compress(shapes, ~inner)), list(compress(shapes, inner))


def open_ends(contour: Array) -> Iterator[Array]:
    """Three sides in a row at about right angles, as a card shows that sticks out from under something.

    Each is four points, clockwise: two true corners, then the far ends of the sides that leave them.
    """
    polygon = cv2.approxPolyDP(contour, max(2.5, min(6, 0.012 * len(contour))), True)
    if not 4 <= len(polygon) <= 40:
        return
    corners = [complex(x, y) for x, y in polygon.reshape(-1, 2).tolist()]
    if cv2.contourArea(polygon, oriented=True) < 0:
        corners.reverse()
    for index, after in enumerate(corners):
        before, first, second = corners[index - 3], corners[index - 2], corners[index - 1]
        arriving, side, leaving = first - before, second - first, after - second
        long_enough = abs(side) > 1.5 * SHORTEST_SIDE and min(abs(arriving), abs(leaving)) > 0.15 * abs(side)
        if long_enough and _is_square(side / arriving) and _is_square(leaving / side):
            yield np.array([(each.real, each.imag) for each in (first, second, after, before)], np.float32)


def _is_square(turn: complex) -> bool:
    return turn.imag > 1.8 * abs(turn.real)


def firmness(picture: Array, quad: Array, missing: int = 1) -> float:
    """The step in brightness across the faintest stretches of an outline: next to none for a chance shape.

    Of its sixteen stretches, so many may be `missing`.
    """
    spread = straightened(picture, within(quad, UNIT * 1.125 - 0.0625), (108, 108), cv2.INTER_NEAREST)
    steps = []
    for rim in spread[:12], spread[:-13:-1], spread[:, :12].swapaxes(0, 1), spread[:, :-13:-1].swapaxes(0, 1):
        profiles = cv2.resize(rim[:, 14:-14], (4, 12), interpolation=cv2.INTER_AREA)
        steps += cv2.absdiff(profiles[3:7], profiles[5:9]).max(axis=(0, 2)).tolist()
    return float(sorted(steps)[missing])


def _cuts(grey: Array, levels: Iterable[float]) -> Iterator[Array]:
    samples = np.sort(grey[::6, ::6], axis=None, kind="stable")
    darkest, brightest = samples[[len(samples) // 100, len(samples) * 997 // 1000]].tolist()
    for level in levels:
        yield cv2.threshold(grey, darkest + level * (brightest - darkest), 255, cv2.THRESH_BINARY)[1]


def _contours(masks: Iterable[Array]) -> list[Array]:
    found = (
        each for mask in masks for each in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    )
    return [contour for contour in found if len(contour) >= 4 * SHORTEST_SIDE]


def _four_sided(contours: list[Array], pixels: int) -> Iterator[Shape]:
    for contour in contours:
        hull = cv2.convexHull(contour)
        hull_area = cv2.contourArea(hull)
        if not 2 * SHORTEST_SIDE**2 < hull_area < 0.98 * pixels:
            continue
        rough = cv2.approxPolyDP(hull, 0.11 * hull_area**0.5, True)
        if len(rough) != 4 or cv2.contourArea(rough) < 0.78 * hull_area:
            continue
        corners = rough.reshape(4, 2).astype(np.float32)
        lengths = sides(corners)
        if min(lengths) >= max(SHORTEST_SIDE, max(lengths) / 4):
            yield Shape(contour, corners, cv2.contourArea(contour) / hull_area)


def _unlike(shapes: list[Shape]) -> list[Shape]:
    kept = _first_of_each([shape.rough for shape in shapes], 0.03)
    return [shapes[index] for index in kept]


def _distinct(quads: list[Array]) -> list[Array]:
    return [quads[index] for index in _first_of_each(quads, 0.035)]


def _first_of_each(quads: list[Array], tolerance: float) -> list[int]:
    """Most cards are outlined at several levels. `tolerance` is a share of the diagonal."""
    if not quads:
        return []
    points = np.array(quads).view(np.complex64)[..., 0]
    ordered = np.concatenate([np.sort(points.real), np.sort(points.imag)], axis=1)
    reach = tolerance * np.abs(points[:, 0] - points[:, 2])
    kept, free = [], np.ones(len(quads), bool)
    for index in range(len(quads)):
        if free[index]:
            kept.append(index)
            free &= np.abs(ordered - ordered[index]).max(axis=1) > reach[index]
    return kept


def true_corners(contour: Array, rough: Array) -> Array:
    """Corners are round, so they are taken where lines along the middles of the sides meet."""
    points = contour[:: 1 + len(contour) // 130].astype(np.float32).view(np.complex64).ravel()
    corners = rough.view(np.complex64).ravel()
    spans = corners[[1, 2, 3, 0]] - corners
    along_each = (points - corners[:, None]) / spans[:, None]
    beside_each = (np.abs(along_each.real - 0.5) < 0.38) & (np.abs(along_each.imag + 0.03) < 0.07)
    lines = []
    for beside, corner, span in zip(beside_each, corners, spans, strict=True):
        on_side = points[beside] if beside.sum() > 5 else np.array([corner, corner + span])
        dx, dy, x, y = cv2.fitLine(on_side.view(np.float32).reshape(-1, 2), cv2.DIST_HUBER, 0, 0.1, 0.01).flat
        lines.append((complex(x, y), complex(dx, dy)))
    meetings = []
    for (start, heading), (other, other_heading) in zip(lines[-1:] + lines[:-1], lines, strict=True):
        sine = (heading / other_heading).imag
        if abs(sine) < 0.4:
            return rough
        meetings.append(start + heading * ((other - start) / other_heading).imag / sine)
    return np.array([(point.real, point.imag) for point in meetings], np.float32)
