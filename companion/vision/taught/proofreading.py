"""The last, closest look at a card that fits: is there one spot where its ink is not the taught card's?

A twin differs only in a number or a sign, which is lost in any measure of the whole face. But the rest of its
face shows how exact a true match is in this light and focus, and beside that the one spot stands out.
Maps are at half size.
"""

from collections.abc import Iterable
from functools import cached_property

import cv2
import numpy as np

from companion.vision.taught.comparing import Comparison
from companion.vision.taught.geometry import Array
from companion.vision.taught.look import HALF, SIZE, blurred, shrunk

Spot = tuple[int, int]

MOST_USUAL_CLASH = 0.06
LEAST_USUAL_CLASH = 0.0025
TIMES_THE_USUAL, TIMES_THE_USUAL_WHERE_TWINS_DIFFER = 16, 5
"""What the clash at one spot must reach. A speck of dirt is forgiven, but not where the numbers are."""
MOST_ODD_INK = 0.5
"""Of a usual line of the card."""
MOST_ODD_HUE = 0.25
GLARE = 1.07
"""Times as bright as the paper."""

_CELL = 8
_CELLS = SIZE[1] // _CELL, SIZE[0] // _CELL
_MARGIN = 4
_WITHIN = np.pad(np.ones((HALF[1] - 2 * _MARGIN, HALF[0] - 2 * _MARGIN), np.float32), _MARGIN)


def _fading(width: int, to: float) -> Array:
    """Near the rim a card lines up worst, and the table may show."""
    reach = _MARGIN + width
    middle = np.pad(_WITHIN[reach:-reach, reach:-reach], width, "linear_ramp", end_values=to)
    return np.pad(middle, _MARGIN)


_TRUST, _TRUST_IN_ODD_INK = _fading(3, 0.4), _fading(5, 0.1)


class Proof:
    def __init__(self, comparison: Comparison, face: Array) -> None:
        self._comparison, self._face = comparison, face
        self._clear = cv2.erode(np.maximum(comparison.visible, 1 - _WITHIN), np.ones((9, 9))) * _WITHIN

    def misprint(self, rivals: Iterable[Comparison], leeway: float) -> Spot | None:
        """A spot that shows this not to be the taught card. The rivals tell where to be strictest."""
        faults = self._faults
        for rival in rivals:
            strict = self._clash * self._telling(rival) / TIMES_THE_USUAL_WHERE_TWINS_DIFFER
            faults = np.maximum(faults, strict)
        _, worst, _, (x, y) = cv2.minMaxLoc(faults)
        return (x, y) if worst > leeway else None

    def rules_out(self, twin: "Proof") -> bool:
        """Whether the twin clashes with the table, where the two differ, and this card does not."""
        telling = self._telling(twin._comparison)
        return bool(((twin._clash - 3 * self._clash) * telling).max() > TIMES_THE_USUAL_WHERE_TWINS_DIFFER)

    @cached_property
    def _faults(self) -> Array:
        """Above 1 at a misprint."""
        clash, usual, _ = self._clashes
        if usual > MOST_USUAL_CLASH:
            return clash / MOST_USUAL_CLASH
        return np.asarray(np.max([self._clash / TIMES_THE_USUAL, self._odd_ink(), self._odd_hue()], axis=0))

    @cached_property
    def _clash(self) -> Array:
        """Where both have ink in different shapes, as a multiple of what is usual on this card."""
        clash, usual, balanced = self._clashes
        return np.asarray(clash * balanced * _TRUST / (usual + LEAST_USUAL_CLASH))

    @cached_property
    def _clashes(self) -> tuple[Array, float, Array]:
        """The clash, its usual level, and where both have ink. So fine a band leaves out glare and shadow."""
        details = self._comparison.seen.detail, self._comparison.detail
        seen, taught = (detail - cv2.blur(detail, (5, 5)) for detail in details)
        taught = _touched_up(taught, seen, self._comparison)
        seen_ink, taught_ink, shared = map(_locally, (seen * seen, taught * taught, seen * taught))
        both = np.sqrt(np.abs(seen_ink * taught_ink)) * self._clear
        line = _usual_line(both)
        clash = (both - shared * self._clear) / (both + 0.5 * line + 0.015**2)
        on_lines = np.sort(clash[both >= 0.3 * line])
        balanced = (seen_ink < 3 * taught_ink) & (taught_ink < 3 * seen_ink)
        return clash, float(on_lines[int(0.7 * len(on_lines))]), balanced

    def _odd_ink(self) -> Array:
        """Where one has a mark and the other bare paper, unless glare may have washed it out."""
        comparison = self._comparison
        seen = cv2.blur(comparison.seen.energy, (5, 5))
        taught = cv2.blur(shrunk(comparison.detail**2), (5, 5)) * comparison.contrast**2
        line = _usual_line(np.sqrt(np.abs(seen * taught)) * self._clear) + 0.03**2
        odd = np.maximum(seen - 9 * taught, (taught - 9 * seen) * ~_glaring(self._face))
        return np.asarray(odd * self._clear * _TRUST_IN_ODD_INK / (MOST_ODD_INK * line))

    def _odd_hue(self) -> Array:
        """Where one has a colour that the other has not half of, unless glare has paled the ink as much."""
        comparison = self._comparison
        seen_dark, *seen = cv2.split(blurred(comparison.seen.soft_tones, 1))
        taught_dark, *taught = cv2.split(blurred(comparison.expected_tones, 1))
        paled = np.minimum(1, (seen_dark + 0.02) / (taught_dark + 0.02))
        odd = sum(_excess(s, t) ** 2 + _excess(paled * t, s) ** 2 for s, t in zip(seen, taught, strict=True))
        most = (MOST_ODD_HUE + comparison.hue_error) * comparison.contrast
        return np.asarray(np.sqrt(odd) * self._clear * _TRUST / most)

    def _telling(self, rival: Comparison) -> Array:
        """Around the few spots where a rival differs from the taught card. Nowhere, if it is no twin."""
        one, other, clear = self._comparison.taught, rival.taught, self._clear * rival.visible
        ink = cv2.blur(one.energy + other.energy, (3, 3))
        difference = _locally((one.detail - other.detail) ** 2) * clear
        if difference.sum() > 0.07 * np.vdot(ink, clear):
            return np.zeros(clear.shape, np.uint8)
        share = difference / (ink + 0.5 * _usual_line(ink) + 1e-9)
        differs = share > min(0.05, 0.4 * share.max())
        return cv2.dilate(differs.astype(np.uint8), np.ones((5, 5)))


def _touched_up(taught: Array, seen: Array, comparison: Comparison) -> Array:
    """The taught lines with the contrast, shift and focus that suit each region best, by least squares.

    A region is three cells wide: too broad to turn one sign into another.
    """
    slopes = [cv2.Sobel(taught, -1, x, 1 - x, ksize=1) for x in (1, 0)]
    terms = [taught, *slopes, cv2.Laplacian(taught, -1)]
    # Every other pixel is enough to fit by.
    shown = np.array([each[::2, ::2] for each in (*terms, seen)]) * comparison.visible
    cells = shown.reshape(5, _CELLS[0], _CELL // 2, _CELLS[1], _CELL // 2).transpose(1, 3, 0, 2, 4)
    cells = cells.reshape(*_CELLS, 5, -1)
    sums = cells[:, :, :4] @ cells.swapaxes(2, 3)
    # A region with few lines follows the card as a whole.
    sums = cv2.blur(sums.reshape(*_CELLS, -1), (3, 3)).reshape(sums.shape) + 0.1 * sums.mean(axis=(0, 1))
    amounts = np.linalg.solve(sums[..., :4] + 1e-6 * np.eye(4, dtype=np.float32), sums[..., 4:])[..., 0]
    amounts[..., 0] = np.maximum(amounts[..., 0], 0.5 * comparison.contrast)
    return np.asarray(sum(cv2.resize(amounts[..., index], SIZE) * term for index, term in enumerate(terms)))


def _glaring(face: Array) -> Array:
    grey = cv2.cvtColor(shrunk(face), cv2.COLOR_BGR2GRAY)
    paper = float(np.median(cv2.dilate(grey, np.ones((7, 7)))[::4, ::4]))
    return cv2.dilate(grey, np.ones((5, 5))) > min(GLARE * paper, (paper + 255) / 2)


def _excess(hue: Array, other: Array) -> Array:
    return np.asarray(np.maximum(np.abs(hue) - 2 * np.maximum(other * np.sign(hue), 0), 0))


def _locally(energy: Array) -> Array:
    return cv2.blur(shrunk(energy), (3, 3))


def _usual_line(energy: Array) -> float:
    return float(np.vdot(energy, energy) / (energy.sum() + 1e-9))
