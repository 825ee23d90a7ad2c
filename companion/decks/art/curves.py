"""Plane geometry for the linocuts. A point is a complex number: x to the right, y down the card."""

import cmath
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

Points = list[complex]


class Knot(NamedTuple):
    """A point that a curve passes through, either smoothly or turning a corner."""

    at: complex
    corner: bool


def turn(degrees: float) -> complex:
    """Multiply by this to turn clockwise about the origin."""
    return cmath.rect(1, math.radians(degrees))


def unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 0j


def flipped(point: complex) -> complex:
    return -point.conjugate()


def ellipse(centre: complex, wide: float, high: float) -> Points:
    steps = 14 + round(2 * max(wide, high))
    circle = (turn(360 * step / steps) for step in range(steps))
    return [centre + complex(point.real * wide, point.imag * high) for point in circle]


def loop(knots: list[Knot]) -> Points:
    """The closed curve through the knots."""
    return _spline([knots[-1], *knots, *knots[:2]])


def curve(knots: list[Knot]) -> Points:
    """The open curve through the knots."""
    first, last = Knot(knots[0].at, corner=True), Knot(knots[-1].at, corner=True)
    return [*_spline([first, first, *knots[1:-1], last, last]), last.at]


def _spline(knots: list[Knot]) -> Points:
    """A Bézier arc between each pair of knots. The outermost two only steer."""
    points = []
    for before, start, end, after in zip(knots, knots[1:], knots[2:], knots[3:], strict=False):
        a, d = start.at, end.at
        along, handle = unit(d - a), abs(d - a) * 0.36
        b = a + handle * unit(unit(a - before.at) + along)
        c = d - handle * unit(unit(after.at - d) + along)
        if start.corner:
            b = a + ((d if end.corner else c) - a) * 0.4
        if end.corner:
            c = d + (b - d) * 0.4
        steps = 5 + round(handle)
        for t in (step / steps for step in range(steps)):
            s = 1 - t
            points.append(s**3 * a + 3 * s * s * t * b + 3 * s * t * t * c + t**3 * d)
    return points


def walk(points: Points) -> list[tuple[float, complex, complex]]:
    """For each point of an open curve: the share of the way gone, the point, and the heading there."""
    gone = [0, *accumulate(abs(b - a) for a, b in pairwise(points))]
    headings = (unit(b - a) for a, b in zip([points[0], *points], [*points[1:], points[-1]], strict=False))
    return list(zip((far / gone[-1] for far in gone), points, headings, strict=True))


def stations(points: Points, count: int) -> Iterator[tuple[float, complex, float]]:
    """Like `walk`, but at evenly spaced stops, with the heading in degrees."""
    legs = list(pairwise(walk(points)))
    for share in (index / (count - 1) for index in range(count)):
        (low, a, _), (high, b, _) = next(leg for leg in legs if leg[1][0] >= share)
        yield share, a + (b - a) * (share - low) / (high - low), math.degrees(cmath.phase(b - a))


def ribbon(points: Points, width_at: Callable[[float], float]) -> Points:
    """The outline of a stroke whose width changes on the way."""
    sides = [(point, heading * 0.5j * width_at(share)) for share, point, heading in walk(points)]
    return [point + side for point, side in sides] + [point - side for point, side in reversed(sides)]


def chords(outline: Points, gap: float, degrees: float) -> Iterator[tuple[complex, complex]]:
    """Where parallel lines, `gap` apart, enter and leave a shape."""
    heading = turn(degrees)
    level = [point / heading for point in outline]
    crossings = defaultdict(list)
    for a, b in pairwise([*level, level[0]]):
        low, high = sorted((a.imag, b.imag))
        for row in range(math.ceil(low / gap), math.ceil(high / gap)):
            crossings[row].append(a + (b - a) * (row * gap - a.imag) / (b.imag - a.imag))
    for points in crossings.values():
        points.sort(key=lambda point: point.real)
        for start, end in zip(points[::2], points[1::2], strict=True):
            yield start * heading, end * heading
