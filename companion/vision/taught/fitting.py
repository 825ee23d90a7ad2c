"""Trying one taught card against one place in a picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from companion.vision.network import Floats
from companion.vision.taught.aligning import Aligner
from companion.vision.taught.checker import GRID, SIZE, Checker, Match
from companion.vision.taught.geometry import Array, Pyramid, frame, shrunk, straightened
from companion.vision.taught.ink import contrasts_of, is_other_ink
from companion.vision.taught.template import CardTemplate
from companion.vision.taught.thumbnails import Gallery

WHOLE_FACE = np.full(SIZE[::-1], 255, np.uint8)
CARDS_KEPT_READY = 64
MIN_LIKENESS = 0.45
FAINT_LINE = 0.05
"""A step in brightness, as a share of the card's white."""


@dataclass(frozen=True)
class Fit:
    card: int
    pose: Array
    face: Array
    """The card on the table, lined up with the taught one."""
    likeness: float
    print_likeness: float
    match: Match
    print: Floats
    """How much is printed in each cell of the taught card, from 0 to 1."""
    unexplained: Array
    """The cells that seem hidden, though no other card is known to lie there."""


class Fitter:
    """A deck's cards, by number."""

    def __init__(self, templates: Sequence[CardTemplate]) -> None:
        self.templates = templates
        self.gallery = Gallery([template.framings for template in templates])
        self._checker = Checker()
        self.face = lru_cache(2 * CARDS_KEPT_READY)(lambda card: templates[card].face())
        self._ready = lru_cache(CARDS_KEPT_READY)(self._prepare)

    def fit(
        self,
        card: int,
        picture: Pyramid,
        pose: Array,
        visible: Array = WHOLE_FACE,
        steer_by: Array | None = None,
    ) -> Fit | None:
        """None if what lies near `pose` is nothing like the card. The masks are of its face."""
        aligner, printed, contrasts = self._ready(card)
        found = aligner.align(picture, pose, visible if steer_by is None else steer_by)
        if found is None or found.likeness < MIN_LIKENESS:
            return None
        if not visible.all():
            moved = cv2.perspectiveTransform(
                found.pose[None], cv2.getPerspectiveTransform(pose, frame(*SIZE))
            )
            visible = straightened(visible, moved[0], SIZE, cv2.INTER_NEAREST)
        match = self._checker.compare(found.face, self.face(card), visible)
        if is_other_ink(contrasts_of(found.face), contrasts, match.same):
            match = Match(match.same * (1 - printed), match.recoloured + match.same * printed, match.redrawn)
        unexplained = match.covered & (cv2.erode(shrunk(visible, GRID), np.ones((3, 3))) > 190)
        return Fit(
            card, found.pose, found.face, found.likeness, found.print_likeness, match, printed, unexplained
        )

    def _prepare(self, card: int) -> tuple[Aligner, Floats, Array]:
        face = self.face(card)
        grey = cv2.cvtColor(face, cv2.COLOR_BGR2GRAY)
        lines = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        lines[:5] = lines[-5:] = lines[:, :5] = lines[:, -5:] = 0  # The card's own edge is no print.
        steps = shrunk(lines, GRID) / np.float32(FAINT_LINE * (cv2.mean(grey)[0] + 40))
        return Aligner(face), np.clip(steps - 0.5, 0, 1), contrasts_of(face)
