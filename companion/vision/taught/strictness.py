"""How closely a card must match to be named. That follows from how alike the deck's own cards are.

A card that was never taught will differ from a taught one much as the taught ones differ from each other.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from companion.vision.network import Floats
from companion.vision.taught.checker import GRID, SIZE
from companion.vision.taught.fitting import WHOLE_FACE, Fit, Fitter
from companion.vision.taught.geometry import UNIT, Pyramid, frame, within
from companion.vision.taught.thumbnails import thumbnail

SAMPLE = 80
"""So many cards are compared with their rivals at once, and the rest when they are first seen."""
RIVALS = 2
ENOUGH_TO_JUDGE_BY = 8
"""Fewer cards than this say little about the twins that they may have."""
A_PICTURE = 45
"""Cards that are drawn differently in so many cells are no twins, and their colours do not matter."""
SHARE_SEEN, MIN_SEEN, MAX_SEEN = 0.2, 2, 16
"""How much must agree of a card's print, and of each place where twins differ: a share, and in cells."""
_INSIDE = np.pad(np.ones((GRID[1] - 2, GRID[0] - 2), np.bool_), 1)


@dataclass(frozen=True)
class Difference:
    """Between a card and one of those most like it."""

    rival: int
    cells: Floats
    redrawn: float
    """How many cells of the card's print are drawn otherwise on the rival."""

    @property
    def is_none(self) -> bool:
        return not self.cells.any()


def differences(fitter: Fitter, card: int) -> list[Difference]:
    likeliest = fitter.gallery.likeliest(thumbnail(fitter.face(card)), WHOLE_FACE, 12)
    found = []
    for rival in [each for each in likeliest if each.card != card][:RIVALS]:
        pose = replace(rival, framing=UNIT).pose(within(frame(*SIZE), rival.framing))
        if fit := fitter.fit(card, Pyramid(fitter.face(rival.card)), pose):
            match = fit.match
            alike = match.same + match.recoloured
            redrawn = float(np.vdot(1 - alike, fit.print))
            differs = 1 - (alike if redrawn >= A_PICTURE else match.same)
            # At the rim, what is hidden is the table.
            cells = (differs > 0.5) & ((match.recoloured + match.redrawn > 0.5) | _INSIDE)
            found.append(Difference(rival.card, cells.ravel().astype(np.float32), redrawn))
    return found


@dataclass(frozen=True)
class Grade:
    objections: float
    """How much differs, as a share of what may."""
    support: float
    """How much agrees, as a share of what must."""
    distinct: bool

    @property
    def passes(self) -> bool:
        return self.objections < 1 <= self.support


class Strictness:
    def __init__(self, fitter: Fitter) -> None:
        self._differences = cache(lambda card: differences(fitter, card))
        count = len(fitter.templates)
        sample = range(0, count, 1 + count // SAMPLE)
        nearest = [self._distinctness_of(card) for card in sample]
        self._distinctness = float(np.quantile(nearest, 0.1)) if count >= ENOUGH_TO_JUDGE_BY else 0.0
        self._telling = np.array(
            [each.cells for card in sample for each in self._differences(card) if not each.is_none]
        )

    def grade(self, fit: Fit) -> Grade:
        distinctness = min(self._distinctness, self._distinctness_of(fit.card))
        same, other = fit.match.same, fit.match.recoloured + fit.match.redrawn
        if distinct := distinctness >= A_PICTURE:
            same, other = same + fit.match.recoloured, fit.match.redrawn
        agreeing = float(np.vdot(same, fit.print) / (fit.print.sum() + 1e-6))
        differing = float(np.clip(2 * other - 0.6, 0, 1).sum())
        own = np.array([fit.print.ravel(), *(each.cells for each in self._differences(fit.card))])
        # What differs counts against what agrees; so, between twins, does what only seems to be a token.
        for_it = np.where(same > 0.5, same, -2 * other - (0 if distinct else 0.5) * fit.unexplained)
        support = _seen_of(own, for_it).min()
        if self._telling.size:
            support = min(support, np.sort(_seen_of(self._telling, for_it))[len(self._telling) // 6])
        # A few marks may agree by chance, if the rest is put down to a cover that has not been found.
        support = min(support, np.vdot(same, fit.print) / (2 * MAX_SEEN * fit.unexplained.mean() + 1e-3))
        return Grade(differing / (2 + 0.3 * distinctness * agreeing), float(support), distinct)

    def _distinctness_of(self, card: int) -> float:
        return min((each.redrawn for each in self._differences(card)), default=2.0 * A_PICTURE)


def _seen_of(places: Floats, same: Floats) -> Floats:
    """How much of each place agrees, as a share of what must."""
    sizes = places.sum(axis=1)
    needed = np.clip(SHARE_SEEN * sizes, np.minimum(sizes / 2, MIN_SEEN), MAX_SEEN)
    seen: Floats = places @ same.ravel() / (needed + 1e-3)
    return seen
