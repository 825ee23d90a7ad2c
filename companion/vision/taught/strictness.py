"""How closely a card must match to be named. That follows from how alike the deck's own cards are.

A card that was never taught will differ from a taught one much as the taught ones differ from each other.
"""

from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from companion.vision.network import Floats
from companion.vision.taught.checker import GRID, SIZE
from companion.vision.taught.fitting import WHOLE_FACE, Fit, Fitter
from companion.vision.taught.geometry import UNIT, Array, Pyramid, frame, within
from companion.vision.taught.proofreading import clashes
from companion.vision.taught.thumbnails import thumbnail

SAMPLE, RIVALS = 120, 2
"""So many cards are compared with their rivals at once, and the rest when they are first seen."""
ENOUGH_TO_JUDGE_BY = 8
"""Fewer cards than this say little about the twins that they may have."""
A_MARK, A_PICTURE = 9, 45
"""In cells. Twins that differ by only a mark are proofread; a picture of its own makes a card no twin."""
SHARE_SEEN, MIN_SEEN, MAX_SEEN = 0.2, 2, 16
"""How much must agree of a card's print, and of each place where twins differ: a share, and in cells."""
TWINS_LIKENESS, PARTS_LIKENESS = 0.8, 0.88
"""How well the shapes must correlate: among twins; and where under half shows, as text is like any text."""
MOST_OF_IT, DOUBTED = 0.45, 0.3
CLASH_AT_A_MARK, CLASH_ELSEWHERE = 4, 12

_INSIDE = np.pad(np.ones((GRID[1] - 2, GRID[0] - 2), np.bool_), 1)


@dataclass(frozen=True)
class Difference:
    """Between a card and one of those most like it."""

    rival: int
    cells: Array
    redrawn: float
    """How many cells of the card's print are drawn otherwise on the rival."""


def differences(fitter: Fitter, card: int) -> list[Difference]:
    likeliest = fitter.gallery.likeliest(thumbnail(fitter.face(card)), WHOLE_FACE, 12)
    found = []
    for rival in [each for each in likeliest if each.card != card][:RIVALS]:
        pose = replace(rival, framing=UNIT).pose(within(frame(*SIZE), rival.framing))
        if fit := fitter.fit(card, Pyramid(fitter.face(rival.card)), pose):
            match = fit.match
            alike = match.same + match.recoloured
            redrawn = float(np.vdot(1 - alike, fit.print))
            # At the rim, what is hidden is the table.
            cells = (alike if redrawn >= A_PICTURE else match.same) < 0.5
            cells &= _INSIDE | (match.recoloured + match.redrawn > 0.5)
            if cells.sum() < A_MARK:
                clash = clashes(fit.face, fitter.face(card), match.same)
                cells |= clash > max(CLASH_AT_A_MARK, clash.max() / 2)
            found.append(Difference(rival.card, cells.ravel(), redrawn))
    return found


@dataclass(frozen=True)
class Grade:
    objections: float
    """How much differs, as a share of what may."""
    support: float
    """How much agrees, as a share of what must."""
    distinct: bool
    """It has a picture of its own, as the rest of the deck has."""

    @property
    def passes(self) -> bool:
        return self.objections < 1 <= self.support


class Strictness:
    def __init__(self, fitter: Fitter) -> None:
        self._fitter, self._differences = fitter, cache(lambda card: differences(fitter, card))
        count = len(fitter.templates)
        sample, is_small = range(0, count, 1 + count // SAMPLE), count < ENOUGH_TO_JUDGE_BY
        nearest = [self._distinctness_of(card) for card in sample]
        self._distinctness = 0.0 if is_small else float(np.quantile(nearest, 0.1))
        places = [each.cells for card in sample for each in self._differences(card) if each.cells.any()]
        self._telling = np.array(places, np.float32).reshape(-1, GRID[0] * GRID[1])
        marks = self._telling[self._telling.sum(axis=1) < A_MARK]
        self._proofread = is_small or len(marks) > 0.1 * len(sample)
        self._most_clash = np.where(marks.any(axis=0), CLASH_AT_A_MARK, CLASH_ELSEWHERE).reshape(GRID[::-1])

    @property
    def has_twins(self) -> bool:
        return self._distinctness < A_PICTURE

    def grade(self, fit: Fit) -> Grade:
        distinctness = min(self._distinctness, self._distinctness_of(fit.card))
        same, other = fit.match.same, fit.match.recoloured + fit.match.redrawn
        distinct = distinctness >= A_PICTURE
        if distinct:
            alike, other = same + fit.match.recoloured, fit.match.redrawn
            # A mere strip, most of it in other colours, may be wood grain.
            same = alike if alike.mean() >= min(MOST_OF_IT, 2 * fit.match.recoloured.mean()) else same
        agreeing = float(np.vdot(same, fit.print) / (fit.print.sum() + 1e-6))
        allowed = (1 if self._proofread else 2) + 0.3 * distinctness * agreeing
        objections = float(np.clip(2 * other - 0.6, 0, 1).sum()) / allowed
        if not distinct and objections < 1:
            objections = self._after_proofreading(fit, objections, doubted=other > DOUBTED)
        return Grade(objections, self._support(fit, same, other, distinct), distinct)

    def misprints(self, fit: Fit) -> Array:
        """Above 1 in each cell where a mark is surely not the taught one."""
        found: Array = (
            clashes(fit.face, self._fitter.face(fit.card), fit.match.same) / self._most_clash
        ) ** 4
        return found

    def _after_proofreading(self, fit: Fit, objections: float, doubted: Array) -> float:
        """Where twins differ by more than a mark, only the places that the checker doubts are looked at."""
        if self._proofread:
            return max(objections, float(self.misprints(fit).max()))
        if not doubted.any():
            return objections
        near = cv2.dilate(doubted.astype(np.uint8), np.ones((3, 3), np.uint8))
        return objections + float((self.misprints(fit) * near).max())

    def _support(self, fit: Fit, same: Floats, other: Floats, distinct: bool) -> float:
        if same.mean() < MOST_OF_IT and fit.likeness < PARTS_LIKENESS:
            return 0
        if not distinct and max(fit.likeness, fit.print_likeness) < TWINS_LIKENESS:
            return 0
        # What differs counts against what agrees; so, between twins, does what only seems to be a token.
        for_it = np.where(same > 0.5, same, -2 * other - (0 if distinct else 0.5) * fit.unexplained)
        own = np.array([fit.print.ravel(), *(each.cells for each in self._differences(fit.card))])
        others = np.sort(_seen_of(self._telling, for_it))
        # A few marks may agree by chance, if the rest is put down to a cover that has not been found.
        beside_covers = np.vdot(same, fit.print) / (2 * A_PICTURE * fit.unexplained.mean() + 1e-3)
        return float(min(*_seen_of(own, for_it), *others[len(others) // 3 :][:1], beside_covers))

    def _distinctness_of(self, card: int) -> float:
        return min((each.redrawn for each in self._differences(card)), default=2.0 * A_PICTURE)


def _seen_of(places: Floats, agreeing: Floats) -> Floats:
    """How much of each place agrees, as a share of what must."""
    sizes = places.sum(axis=1)
    needed = np.clip(SHARE_SEEN * sizes, np.minimum(sizes / 2, MIN_SEEN), MAX_SEEN)
    seen: Floats = places @ agreeing.ravel() / (needed + 1e-3)
    return seen
