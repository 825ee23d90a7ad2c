"""Trying taught cards against one place in the picture."""

from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from companion.vision.taught.aligning import Aligner, bent, still_inside, true_corners
from companion.vision.taught.comparing import INSIDE, TRUST, Comparison, Duel, duel
from companion.vision.taught.covers import NOTHING, covered_part
from companion.vision.taught.gallery import Candidate, Gallery
from companion.vision.taught.geometry import Array, frame, is_card_shaped, turned, within
from companion.vision.taught.look import HALF, SIZE, Look, ink_of
from companion.vision.taught.proofreading import Proof, Spot
from companion.vision.taught.scene import CardSearch

CLEAN_MISFIT = 0.3
LEEWAY_IN_GREY = 3
"""Printers differ in which of two colours they make the darker grey."""


@dataclass(eq=False)
class Fit:
    """One taught card, bent onto the seen one."""

    candidate: Candidate
    bend: Array
    comparison: Comparison
    face: Array
    may_be_covered: bool
    _duels: dict[int, Duel] = field(default_factory=dict)

    def against(self, other: "Fit") -> Duel:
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

    @cached_property
    def proof(self) -> Proof:
        return Proof(self.shown, self.face)


class Place:
    """The picture at one pose, straightened, to try cards against."""

    def __init__(self, scene: CardSearch, gallery: Gallery, pose: Array, clues: Array | None) -> None:
        self.pose, self._gallery = pose, gallery
        self.face = scene.pyramid.cut(pose, SIZE)
        self.visible = scene.visible_part(pose)
        self.seen = Look(ink_of(self.face))
        self.may_be_covered = True
        self._leeway = 1 if scene.colour else LEEWAY_IN_GREY
        self.steer_by(self.visible if clues is None else self.visible * _around(clues, pose))

    def steer_by(self, weights: Array) -> None:
        self.weights, self._aligner = weights, Aligner(self.seen, weights * TRUST)

    def fit(self, candidate: Candidate) -> Fit:
        ink = self._gallery.ink(candidate)
        bend = self._aligner.bend_for(Look(ink))
        comparison = Comparison(self.seen, Look(bent(ink, bend)), self.visible * still_inside(bend))
        return Fit(candidate, bend, comparison, self.face, self.may_be_covered)

    def better_way_up(self, fit: Fit) -> Fit:
        """Many cards look almost the same upside down, more nearly than a thumbnail can tell."""
        if fit.shown.worst_misfit < CLEAN_MISFIT and not fit.covered.any() and not self.misprint(fit, []):
            return fit
        other = self.fit(Candidate(fit.candidate.card, turned(fit.candidate.framing, 2)))
        return max(fit, other, key=lambda each: each.comparison.likeness)

    def misprint(self, fit: Fit, tried: list[Fit]) -> Spot | None:
        """A spot that shows the seen card not to be this one, given the others that were tried."""
        near = fit.comparison.likeness - 0.15
        rivals = (other.shown for other in tried if other is not fit and other.comparison.likeness > near)
        return fit.proof.misprint(rivals, self._leeway)

    def pose_of(self, fit: Fit) -> Array:
        pose = fit.candidate.pose(within(self.pose, true_corners(fit.bend, self.weights)))
        return pose if is_card_shaped(pose) else self.pose


def _around(clues: Array, pose: Array) -> Array:
    points = cv2.perspectiveTransform(clues[None], cv2.getPerspectiveTransform(pose, frame(*HALF)))
    near = np.zeros_like(INSIDE)
    cv2.fillConvexPoly(near, cv2.convexHull(points.clip(-200, 200).astype(np.int32)), (1,))
    return cv2.dilate(near, np.ones((11, 11)))
