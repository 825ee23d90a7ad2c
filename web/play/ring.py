"""The geometry of the display's ring of seats. A point is a complex number, in the picture's units."""

import cmath
from collections.abc import Collection

from companion.rules.fields import Seat

RADIUS = 385
CLEARANCE = 112, 50
"""Across and down from the middle of a seat: where an arrow starts and ends."""


def places_of(seats: Collection[Seat]) -> dict[Seat, complex]:
    """Clockwise from the top."""
    return {
        seat: cmath.rect(RADIUS, cmath.tau * (place / len(seats) - 0.25)) for place, seat in enumerate(seats)
    }


def arrow_between(start: complex, end: complex) -> str:
    """An SVG path that bows towards the middle, so that it shows even between neighbours."""
    bow = (start + end) / 2 * 0.25

    def clear_of(seat: complex, gap: float) -> complex:
        way = (bow - seat) / abs(bow - seat)
        return seat + way * (gap + 1 / max(abs(way.real) / CLEARANCE[0], abs(way.imag) / CLEARANCE[1]))

    points = clear_of(start, 0), bow, clear_of(end, 25)
    return "M{}Q{} {}".format(*(f"{point.real:.0f} {point.imag:.0f}" for point in points))
