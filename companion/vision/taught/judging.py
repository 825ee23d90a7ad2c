"""Deciding which card lies at a place, or that it cannot be told."""

from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from companion.vision.taught.aligning import Aligner, bent, still_inside, true_corners
from companion.vision.taught.comparing import INSIDE, TRUST, Comparison, Duel, duel
from companion.vision.taught.covers import NOTHING, covered_part
from companion.vision.taught.gallery import Candidate, Gallery
from companion.vision.taught.geometry import UNIT, Array, frame, is_card_shaped, turned, within
from companion.vision.taught.look import HALF, SIZE, Look, ink_of, thumbnail
from companion.vision.taught.scene import Scene

LEAST_SHOWN = 0.16
MOST_RIVALS, MOST_TWINS = 5, 80
CLEAN_MISFIT, MOST_MISFIT = 0.3, 0.62
MOST_HUE_ERROR, MOST_SHADE_ERROR = 0.3, 0.07
LEAST_AT_STAKE = 0.02


@dataclass(frozen=True)
class Guess:
    card: int
    pose: Array
    clues: Array | None = None
    """The points in the picture that the guess rests on, unless it is the whole outline."""


@dataclass(frozen=True)
class Verdict:
    card: int | None
    """None for a card of this deck that could be either of two."""
    confidence: float
    pose: Array
    covered: Array
    shown: float


@dataclass(eq=False)
class _Fit:
    candidate: Candidate
    bend: Array
    comparison: Comparison
    may_be_covered: bool
    _duels: dict[int, Duel] = field(default_factory=dict)

    def against(self, other: "_Fit") -> Duel:
        if other.candidate.card not in self._duels:
            # What only one of them takes for a cover may be the very place where it is wrong.
            where = self.comparison.visible * other.comparison.visible * (1 - self.covered * other.covered)
            self._duels[other.candidate.card] = duel(self.comparison, other.comparison, where)
        return self._duels[other.candidate.card]

    @cached_property
    def covered(self) -> Array:
        return covered_part(self.comparison) if self.may_be_covered else NOTHING

    @cached_property
    def shown(self) -> Comparison:
        """The comparison without what is covered."""
        whole = self.comparison
        if not self.covered.any():
            return whole
        return Comparison(whole.seen, whole.taught, whole.visible * (1 - self.covered))


class _Place:
    """The picture at one pose, straightened, to try cards against."""

    def __init__(self, scene: Scene, gallery: Gallery, pose: Array, clues: Array | None) -> None:
        self.pose, self._gallery = pose, gallery
        self.face = scene.pyramid.cut(pose, SIZE)
        self.visible = scene.visible_part(pose)
        self.seen = Look(ink_of(self.face))
        self.may_be_covered = True
        self.steer_by(self.visible if clues is None else self.visible * _around(clues, pose))

    def steer_by(self, weights: Array) -> None:
        self.weights, self._aligner = weights, Aligner(self.seen, weights * TRUST)

    def fit(self, candidate: Candidate) -> _Fit:
        ink = self._gallery.ink(candidate)
        bend = self._aligner.bend_for(Look(ink))
        comparison = Comparison(self.seen, Look(bent(ink, bend)), self.visible * still_inside(bend))
        return _Fit(candidate, bend, comparison, self.may_be_covered)

    def better_way_up(self, fit: _Fit) -> _Fit:
        """Many cards look almost the same upside down, more nearly than a thumbnail can tell."""
        if fit.shown.worst_misfit < CLEAN_MISFIT and not fit.covered.any():
            return fit
        other = self.fit(Candidate(fit.candidate.card, turned(fit.candidate.framing, 2)))
        return max(fit, other, key=lambda each: each.comparison.likeness)

    def pose_of(self, fit: _Fit) -> Array:
        return fit.candidate.pose(within(self.pose, true_corners(fit.bend, self.weights)))


def judge(scene: Scene, gallery: Gallery, guess: Guess) -> Verdict | None:
    """What lies where the guess points. None if no card of the deck fits."""
    settled = _settle(scene, gallery, guess)
    if settled is None:
        return None
    place, first = settled
    if scene.shows_a_whole_card(place.pose, first.shown.agreement):
        place.may_be_covered = False
        first = _Fit(first.candidate, first.bend, first.comparison, may_be_covered=False)
    if _share(first.shown.visible) < LEAST_SHOWN:
        return None
    if guess.clues is not None or first.covered.any():
        place.steer_by(first.shown.visible)
        first = place.fit(first.candidate)
    best, rivals = _contest(place, gallery, place.better_way_up(first))
    return _verdict(place, best, rivals)


def _verdict(place: _Place, best: _Fit, rivals: list[_Fit]) -> Verdict | None:
    if not _is_close_enough(best):
        return None
    certain = all(_is_decisive(best.against(rival)) for rival in rivals)
    card = best.candidate.card if certain else None
    return Verdict(
        card, min(1.0, best.shown.likeness), place.pose_of(best), best.covered, _share(best.shown.visible)
    )


def _settle(scene: Scene, gallery: Gallery, guess: Guess) -> tuple[_Place, _Fit] | None:
    """Moves the pose until the guessed card lies still in it, or moving stops helping."""
    pose, best, settled = guess.pose, 0.0, None
    for least_likeness in 0.2, 0.4, 0.5:
        if not is_card_shaped(pose) or _share(scene.visible_part(pose)) < LEAST_SHOWN:
            break
        place = _Place(scene, gallery, pose, guess.clues)
        fit = place.fit(Candidate(guess.card, UNIT))
        likeness = fit.comparison.likeness_in(place.weights)
        if likeness < max(least_likeness, best - 0.02):
            break
        best, settled = likeness, (place, fit)
        if np.abs(fit.bend).sum(axis=1).max() < 2.5 or (likeness > 0.93 and guess.clues is None):
            break
        pose = place.pose_of(fit)
    return settled if best > 0.35 else None


def _contest(place: _Place, gallery: Gallery, first: _Fit) -> tuple[_Fit, list[_Fit]]:
    """The card that fits best, and the others that were tried. A worse first fit widens the search."""
    margin = min(0.25, 0.09 + 0.4 * first.shown.worst_misfit)
    likeliest = gallery.likeliest(thumbnail(place.face), first.shown.visible, margin, MOST_TWINS)
    least_score = likeliest[0].score - margin
    others = [candidate for candidate in likeliest if candidate.card != first.candidate.card]
    close = [candidate for candidate in others if candidate.score > least_score]
    if first.shown is not first.comparison or _share(place.visible) < 0.8:
        # A part of a card may be a frame that many share.
        close = close or others[:2]
    fits = [first, *map(place.fit, close[:MOST_RIVALS])]
    best = _winner(fits)
    reach = 0.05 + 0.5 * best.shown.worst_misfit
    if twins := [
        candidate for candidate in close[MOST_RIVALS:] if candidate.score > likeliest[0].score - reach
    ]:
        telling = best.shown.misfit + np.median([fit.comparison.misfit for fit in fits], axis=0)
        spot = cv2.minMaxLoc(telling * best.shown.visible * TRUST)[3]
        fits += map(place.fit, gallery.best_at_spot(twins, place.seen, spot, 3))
        best = _winner([best, *fits[MOST_RIVALS + 1 :]])
    return best if best is first else place.better_way_up(best), [fit for fit in fits if fit is not best]


def _winner(fits: list[_Fit]) -> _Fit:
    best = fits[0]
    for challenger in fits[1:]:
        if challenger.comparison.likeness > best.comparison.likeness - 0.25:
            outcome = best.against(challenger)
            best = challenger if outcome.con > outcome.pro else best
    return best


def _is_decisive(outcome: Duel) -> bool:
    lead = outcome.pro - 1.5 * outcome.con - 4 * outcome.con_by_shape
    return lead > max(LEAST_AT_STAKE, 0.12 * outcome.at_stake)


def _is_close_enough(fit: _Fit) -> bool:
    """The less of a card is shown, the better it must fit; more so if the rest did not fit."""
    shown = fit.shown
    share = _share(shown.visible)
    set_aside = _share(fit.comparison.visible) - share
    least_share = 0.2 if set_aside > 0.15 else LEAST_SHOWN
    usual = 0.78 - 0.06 * share + 0.2 * shown.worst_misfit
    least_likeness = max(usual, min(usual + 0.7 * set_aside, 0.96 - 0.11 * share))
    at_worst, as_a_rule = shown.contradiction
    return (
        share >= least_share
        and as_a_rule < 0.09
        and at_worst < 0.35 + 9 * as_a_rule
        and shown.shade_error < MOST_SHADE_ERROR
        and shown.likeness > least_likeness
        and shown.worst_misfit < MOST_MISFIT
        and shown.hue_error < MOST_HUE_ERROR
    )


def _share(mask: Array) -> float:
    return float(mask.sum() / INSIDE.sum())


def _around(clues: Array, pose: Array) -> Array:
    points = cv2.perspectiveTransform(clues[None], cv2.getPerspectiveTransform(pose, frame(*HALF)))
    near = np.zeros_like(INSIDE)
    cv2.fillConvexPoly(near, cv2.convexHull(points.clip(-200, 200).astype(np.int32)), (1,))
    return cv2.dilate(near, np.ones((11, 11)))
