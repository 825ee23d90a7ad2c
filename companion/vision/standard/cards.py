"""Gathers indices into physical cards, by where they lie and what they say."""

import cmath
import itertools
import math
from collections.abc import Sequence

from companion.vision.detection import Point
from companion.vision.standard.indices import Index

WIDTH = 0.69
"""Of a card, in lengths: between bridge size and poker size."""

LOOSE_FIT = 4.0
"""Indices that say the same are one card unless their places forbid it."""
TIGHT_FIT = 1.5
"""Indices that disagree are one card only if their places insist."""

Card = list[Index]


def gather(indices: Sequence[Index]) -> list[Card]:
    """The best fitting pairs join first, so that identical twins each keep their own corners."""
    pairs = []
    for a, b in itertools.combinations(indices, 2):
        fit, agree = misfit(a, b), a.text == b.text
        if fit < (LOOSE_FIT if agree else TIGHT_FIT):
            pairs.append((fit + (0 if agree else LOOSE_FIT), a, b))
    card_of = {index: [index] for index in indices}
    for _, a, b in sorted(pairs, key=lambda pair: pair[0]):
        first, second = card_of[a], card_of[b]
        if first is not second and _can_join(first, second):
            card_of.update(dict.fromkeys(first + second, first + second))
    return list({id(card): card for card in card_of.values()}.values())


def _can_join(first: Card, second: Card) -> bool:
    upright = sum(_way(first[0], index) > 0 for index in first + second)
    if max(upright, len(first + second) - upright) > 2:
        return False
    for a, b in itertools.product(first, second):
        if _way(a, b) > 0 and misfit(a, b) > LOOSE_FIT:
            return False
    if {a.text for a in first}.isdisjoint(b.text for b in second):
        return all(misfit(a, b) < 1.5 * TIGHT_FIT for a in first for b in second)
    # Two pairs are one four-corner card only if some of them are right-hand indices. Else they are twins.
    return min(len(first), len(second)) == 1 or sum(index.on_right for index in first + second) > 0.8


def misfit(a: Index, b: Index) -> float:
    """How unlike two corners of one card they lie. 1 is usual."""
    length = (a.card_length + b.card_length) / 2
    if abs(a.corner - b.corner) > 2 * length * max(a.pose.size, b.pose.size):
        return math.inf
    way = _way(a, b)
    twist = cmath.log(way * b.pose.down / a.pose.down)
    across, down = (a.pose.across + way * b.pose.across) / 2, (a.pose.down + way * b.pose.down) / 2
    place = _in_axes(b.corner - a.corner, across, down) / length
    both_left, both_right = (1 - a.on_right) * (1 - b.on_right), a.on_right * b.on_right
    a_left, a_right = (1 - a.on_right) * b.on_right, a.on_right * (1 - b.on_right)
    if way > 0:
        places = [(complex(WIDTH), a_left), (complex(-WIDTH), a_right)]
    else:
        places = [(complex(WIDTH, 1), both_left), (complex(-WIDTH, 1), both_right), (1j, a_left + a_right)]
    astray = min((abs(place - due) / 0.17) ** 2 - 1.5 * math.log(chance + 1e-6) for due, chance in places)
    return math.sqrt(max(0, astray + (twist.imag / 0.2) ** 2 + (twist.real / 0.25) ** 2))


def outline(card: Card) -> tuple[Point, Point, Point, Point]:
    """Clockwise from the top left corner. Corners with no index are worked out from those with one."""
    first, last = max(itertools.product(card, card), key=lambda pair: abs(pair[0].corner - pair[1].corner))
    across = sum(_way(first, index) * index.pose.across for index in card) / len(card)
    down = sum(_way(first, index) * index.pose.down for index in card) / len(card)
    length = sum(index.card_length for index in card) / len(card)
    span = _in_axes(last.corner - first.corner, across, down)
    width, height = WIDTH * length * (-1 if first.on_right > 0.5 else 1), length
    if abs(span.real) > 0.5 * abs(width):
        width = span.real
    if span.imag > 0.5 * height:
        height = span.imag
    top_left = first.corner + min(0, width) * across
    top, side = abs(width) * across, height * down
    corners = [top_left, top_left + top, top_left + top + side, top_left + side]
    for index in card:
        corners[min(range(4), key=lambda n: abs(corners[n] - index.corner))] = index.corner
    a, b, c, d = ((corner.real, corner.imag) for corner in corners)
    return (a, b, c, d) if side.imag >= 0 else (c, d, a, b)


def _way(a: Index, b: Index) -> int:
    """1 if they stand the same way up, else -1."""
    return 1 if (b.pose.down / a.pose.down).real > 0 else -1


def _in_axes(vector: complex, across: complex, down: complex) -> complex:
    """How many of `across`, and how many of `down`, make up `vector`."""
    return complex((vector / down).imag / (across / down).imag, (vector / across).imag / (down / across).imag)
