"""Deciding which card lies at a place, or that it cannot be told."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.taught.checker import CELL, SIZE
from companion.vision.taught.fitting import Fit, Fitter
from companion.vision.taught.geometry import UNIT, Array, frame, turned, within
from companion.vision.taught.search import CardSearch
from companion.vision.taught.strictness import A_PICTURE, Grade, Strictness
from companion.vision.taught.thumbnails import Candidate, thumbnail

MIN_VISIBLE = 0.16
"""Of a card's area."""
MAX_RIVALS, MAX_TWINS = 4, 160
NEARLY_AS_LIKELY, AS_LIKELY = 0.12, 0.03
"""In a thumbnail's score."""
PLAIN = 0.3
"""With fewer objections than this, no other card is tried."""
WORTH_A_RIVAL = 0.55
TRIM = 0.08
OF_THIS_DECK = 0.8
"""What is so like a taught card is a card, be it that one or an untaught twin."""


@dataclass(frozen=True)
class Guess:
    card: int
    pose: Array
    clues: Array | None = None
    """The points in the picture that the guess rests on, unless it is the whole outline."""


@dataclass(frozen=True)
class Verdict:
    fit: Fit
    certain: bool


class Judge:
    def __init__(self, fitter: Fitter, strictness: Strictness) -> None:
        self._fitter, self._strictness = fitter, strictness

    def verdict(self, search: CardSearch, guess: Guess) -> Verdict | None:
        """What lies where the guess points. None if it is like no card of the deck."""
        tried: list[tuple[Fit, Grade]] = []
        for fit in self._fits(search, guess, tried):
            tried.append((fit, self._strictness.grade(fit)))
            if _is_plain(tried[-1][1]):
                break
        if not tried:
            return None
        passed = sorted((each for each in tried if each[1].passes), key=lambda each: each[1].objections)
        if passed:
            (best, grade), *others = passed
            rivals = [other.objections for fit, other in others if fit.card != best.card]
            return Verdict(
                best, certain=all(objections > 2 * grade.objections + PLAIN for objections in rivals)
            )
        closest = max((fit for fit, _ in tried), key=lambda fit: fit.likeness)
        return (
            Verdict(closest, certain=False)
            if guess.clues is None and closest.likeness > OF_THIS_DECK
            else None
        )

    def _fits(self, search: CardSearch, guess: Guess, tried: list[tuple[Fit, Grade]]) -> Iterator[Fit]:
        """The guess, its rivals, and then the best of those that have been `tried`, placed otherwise."""
        if first := self._fit(search, guess):
            yield first
        if first is None or first.likeness < WORTH_A_RIVAL:
            return
        rivals = (
            Guess(rival.card, rival.pose(first.pose), guess.clues) for rival in self._rivals(search, first)
        )
        yield from filter(None, (self._fit(search, rival) for rival in rivals))
        # Many cards are so nearly the same upside down that a thumbnail cannot tell.
        best, grade = min(tried, key=lambda each: each[1].objections)
        once = [fit.card for fit, _ in tried].count(best.card) == 1
        if once and not grade.passes and best.likeness > WORTH_A_RIVAL:
            yield from filter(None, [self._fit(search, Guess(best.card, turned(best.pose, 2), guess.clues))])
        if guess.clues is None and not any(grade.passes for _, grade in tried) and _takes_in_table(best):
            yield from filter(None, [self._fit(search, Guess(best.card, _trimmed(best)))])

    def _fit(self, search: CardSearch, guess: Guess) -> Fit | None:
        visible = search.visible_part(guess.pose)
        if cv2.mean(visible)[0] < 255 * MIN_VISIBLE:
            return None
        steer_by = None if guess.clues is None else visible & _around(guess.clues, guess.pose)
        fit = self._fitter.fit(guess.card, search.pyramid, guess.pose, visible, steer_by)
        # One shape on bare paper may be a mark on something larger.
        is_a_mark = (
            fit
            and fit.print.sum() < A_PICTURE
            and guess.clues is not None
            and not search.has_an_edge(fit.pose)
        )
        return None if is_a_mark else fit

    def _rivals(self, search: CardSearch, first: Fit) -> list[Candidate]:
        match = first.match
        shown = cv2.resize(
            cv2.convertScaleAbs(match.same + match.recoloured + match.redrawn, alpha=255), SIZE
        )
        likeliest = self._fitter.gallery.likeliest(thumbnail(first.face), shown, MAX_TWINS)
        least = likeliest[0].score - NEARLY_AS_LIKELY
        rivals = [
            each for each in likeliest if each.score > least and (each.card != first.card or each.upside_down)
        ]
        if not self._strictness.has_twins:
            return rivals[:1]
        twins = [each for each in rivals if each.score > likeliest[0].score - AS_LIKELY]
        if len(twins) > 2 * MAX_RIVALS:
            wrong = match.redrawn + match.recoloured + np.minimum(self._strictness.misprints(first), 1)
            spot = cv2.minMaxLoc(cv2.blur(wrong, (2, 2)))[3]
            rivals = sorted(twins, key=lambda twin: -self._likeness_at(spot, first, twin))
        return rivals[:MAX_RIVALS]

    def _likeness_at(self, spot: Sequence[int], first: Fit, rival: Candidate) -> float:
        """Many twins may differ in what is too small for a thumbnail: look where the first went wrong."""
        x, y = np.clip(CELL * np.array(spot), 14, np.array(SIZE) - 14)
        way = -1 if rival.upside_down else 1
        around = self._fitter.face(rival.card)[::way, ::way][y - 14 : y + 14, x - 14 : x + 14]
        return float(
            cv2.matchTemplate(
                around, first.face[y - 11 : y + 11, x - 11 : x + 11], cv2.TM_CCOEFF_NORMED
            ).max()
        )


def _rims(fit: Fit) -> list[float]:
    """How much of the left, top, right and bottom rim is as taught."""
    same = fit.match.same
    return [float(rim.mean()) for rim in (same[:, 0], same[0], same[:, -1], same[-1])]


def _takes_in_table(fit: Fit) -> bool:
    return min(_rims(fit)) < 0.3 and fit.match.same.mean() > 0.7


def _trimmed(fit: Fit) -> Array:
    """An outline that followed a shadow is too wide on one side, by more than aligning mends."""
    box = np.array([0, 0, 1, 1], np.float32)
    side = np.argmin(_rims(fit))
    box[side] = abs(box[side] - TRIM)
    return within(fit.pose, box[:2] + UNIT * (box[2:] - box[:2]))


def _is_plain(grade: Grade) -> bool:
    return grade.passes and (grade.distinct or grade.objections < PLAIN)


def _around(clues: Array, pose: Array) -> Array:
    points = cv2.perspectiveTransform(clues[None], cv2.getPerspectiveTransform(pose, frame(*SIZE)))
    hull, near = cv2.convexHull(points.clip(-400, 400).astype(np.int32)), np.zeros(SIZE[::-1], np.uint8)
    return cv2.polylines(cv2.fillConvexPoly(near, hull, (255,)), [hull], True, (255,), 22)
