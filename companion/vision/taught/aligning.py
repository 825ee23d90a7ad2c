"""Lining up a card on the table, which may be bowed, roughly outlined or partly covered, with a taught one.

A bend says where on the table to look for each point of the taught card: two polynomials, across and down,
in half-size pixels.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.taught.checker import HEIGHT, SIZE, WIDTH
from companion.vision.taught.geometry import UNIT, Array, Pyramid, is_card_shaped, shrunk, within

HALF = WIDTH // 2, HEIGHT // 2
MARGIN = 8
"""The table is cut out with this many pixels to spare all round."""
RIM = 2
BLURS, STEPS = (3.0, 1.0), 5
BOLD = 0.8
"""In a relief, what is print and not the grain of the paper."""
SETTLED = 1.5
"""After a larger bend than this, the card is cut out afresh."""
LIKENESS_TO_GO_ON = (0.25, 0.45, 0.55)
"""For each fresh cut."""


def _powers(pixels: Array, length: int) -> Array:
    x = (2 * pixels + 1) / length - 1
    return np.array([x**0, x, x * x - 1 / 3], np.float32)


# Every other pixel is enough to steer by.
_COLUMNS, _ROWS = np.arange(0, HALF[0], 2), np.arange(0, HALF[1], 2)
_POINTS = np.dstack(np.meshgrid(_COLUMNS, _ROWS)).astype(np.float32)
_TERMS = np.kron(_powers(_ROWS, HALF[1]), _powers(_COLUMNS, HALF[0]))
_ACROSS, _DOWN = _powers(np.arange(WIDTH), WIDTH), _powers(np.arange(HEIGHT), HEIGHT).T
_PIXELS = np.array(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT)), np.float32) + MARGIN
_WIDE = WIDTH + 2 * MARGIN, HEIGHT + 2 * MARGIN
_WITH_MARGIN = ((UNIT * _WIDE - MARGIN) / SIZE).astype(np.float32)

_TRUST = np.pad(np.ones((HALF[1] - 6, HALF[0] - 6), np.float32), 3, mode="linear_ramp")[::2, ::2]
"""Less towards the rim, where the table shows."""
_STIFFNESS = np.diag(np.tile([0.05, 0.12, 1, 0.12, 0.5, 1.5, 1, 1.5, 4], 2)).astype(np.float32)
"""What the visible part of a card leaves open stays as it was."""


@dataclass(frozen=True)
class Alignment:
    face: Array
    """The card on the table, bent to lie as the taught one does."""
    pose: Array
    likeness: float
    """How well the shapes correlate, up to 1."""
    print_likeness: float
    """The same without the bare paper, where glare and shade make shapes of their own."""


class Aligner:
    """Gauss-Newton steps towards one taught face."""

    def __init__(self, face: Array) -> None:
        self._stages = []
        for relief in _reliefs(face):
            slopes = [cv2.Sobel(relief, -1, x, 1 - x, scale=1 / 8)[::2, ::2].ravel() * _TERMS for x in (1, 0)]
            self._stages.append((relief[::2, ::2].copy(), np.concatenate(slopes)))
        self._near_print = cv2.dilate(np.abs(self._stages[-1][0]), np.ones((3, 3), np.uint8)) > BOLD

    def align(self, picture: Pyramid, pose: Array, steer_by: Array) -> Alignment | None:
        """None if the card near `pose` is nothing like this one. `steer_by` is a mask of its face."""
        weights = _TRUST * (shrunk(steer_by, _TRUST.shape[::-1]) > 200)
        for least in LIKENESS_TO_GO_ON:
            if not is_card_shaped(pose):
                return None
            wide = picture.cut(within(pose, _WITH_MARGIN), _WIDE)
            bend, seen = self._bend(wide[MARGIN:-MARGIN, MARGIN:-MARGIN], weights.ravel())
            likeness = self._likeness(seen, weights)
            if likeness < least:
                return None
            pose = within(pose, _corners(bend, weights))
            if np.abs(bend).sum(axis=1).max() < SETTLED or likeness > 0.9:
                break
        across, down = _PIXELS + _DOWN @ (2 * bend.reshape(2, 3, 3)) @ _ACROSS
        face = cv2.remap(wide, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        print_likeness = self._likeness(seen, weights * self._near_print)
        return Alignment(face, pose, likeness, print_likeness) if is_card_shaped(pose) else None

    def _likeness(self, seen: Array, weights: Array) -> float:
        taught = self._stages[-1][0]
        spread = np.vdot(weights, seen**2) * np.vdot(weights, taught**2)
        return float(np.vdot(weights, seen * taught) / np.sqrt(spread + 1))

    def _bend(self, face: Array, weights: Array) -> tuple[Array, Array]:
        """The best bend, and the fine relief as it lies then."""
        bend = np.zeros((2, len(_TERMS)), np.float32)
        for blur, relief, (target, slopes) in zip(BLURS, _reliefs(face), self._stages, strict=True):
            for _ in range(STEPS):
                places = _POINTS + (_TERMS.T @ bend.T).reshape(_POINTS.shape)
                seen = cv2.remap(relief, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
                error = target - seen
                doubt = 1 + 3 * cv2.blur(error * error, (3, 3)).ravel()
                weighted = slopes * (weights / (doubt * doubt))
                pull = weighted @ error.reshape(-1, 1) - 0.3 * _STIFFNESS @ bend.reshape(-1, 1)
                step = cv2.solve(weighted @ slopes.T + _STIFFNESS, pull, flags=cv2.DECOMP_CHOLESKY)[1]
                bend = bend + 1.3 * step.reshape(2, -1)
                if cv2.norm(step, cv2.NORM_INF) < 0.15 * blur**2:
                    break
        return bend, seen


def _reliefs(face: Array) -> list[Array]:
    """Shapes at an even contrast, at half size: coarse, and then fine."""
    grey = cv2.transform(shrunk(face, HALF), np.full((1, 3), 1 / 3))
    # What is dark on the rim and does not go on further in is the table, or the card's own edge.
    further_in = cv2.copyMakeBorder(grey[RIM:-RIM, RIM:-RIM], RIM, RIM, RIM, RIM, cv2.BORDER_REFLECT)
    grey = cv2.max(grey, further_in).astype(np.float32)
    floor, reliefs = (0.025 * cv2.mean(grey)[0] + 0.5) ** 2, []
    for blur in BLURS:
        taps, span = 2 * round(2 * blur) + 1, 2 * round(2.5 * blur + 1) + 1
        soft = cv2.GaussianBlur(grey, (taps, taps), blur)
        band = soft - cv2.blur(soft, (span, span))
        reliefs.append(band / np.sqrt(cv2.blur(band * band, (15, 15)) + floor))
    return reliefs


def _corners(bend: Array, weights: Array) -> Array:
    """Where the bend puts the card's corners, as points of the unit square."""
    trusted = np.flatnonzero(weights > 0.5)[::11]
    if len(trusted) < 8:
        return UNIT
    taught = (_POINTS.reshape(-1, 2)[trusted] + 0.5) / HALF
    onto = cv2.findHomography(taught, taught + _TERMS[:, trusted].T @ bend.T / HALF)[0]
    return UNIT if onto is None else cv2.perspectiveTransform(UNIT[None], onto).reshape(4, 2)
