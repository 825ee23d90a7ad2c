"""Lining a taught card up with one on the table, which may be bowed, roughly outlined or partly covered.

A bend says where in the taught card to look for each point of the seen one: two polynomials, across and down,
in half-size pixels.
"""

from typing import Any

import cv2
import numpy as np

from companion.vision.taught.geometry import UNIT, Array
from companion.vision.taught.look import HALF, HEIGHT, RIM, WIDTH, Look

FLAT = np.zeros((2, 9), np.float32)
COARSE, FINE, STEPS = 2.0, 1.0, 5


def _powers(pixels: Array, length: int) -> Array:
    x = (2 * pixels + 1) / length - 1
    return np.array([x**0, x, x * x - 1 / 3], np.float32)


# Every other pixel is enough to steer by.
_COLUMNS, _ROWS = np.arange(0, HALF[0], 2), np.arange(0, HALF[1], 2)
_GRID = np.dstack(np.meshgrid(_COLUMNS, _ROWS)).astype(np.float32)
_TERMS = np.kron(_powers(_ROWS, HALF[1]), _powers(_COLUMNS, HALF[0]))
_ACROSS, _DOWN = _powers(np.arange(WIDTH), WIDTH), _powers(np.arange(HEIGHT), HEIGHT).T
_PIXELS = np.array(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT)), np.float32)

_STIFFNESS = np.diag(np.tile([0.05, 0.12, 1, 0.12, 0.5, 1.5, 1, 1.5, 4], 2)).astype(np.float32)
"""What the visible part of a card leaves open stays as it was."""


class Aligner:
    """Gauss-Newton steps. The slopes are the seen card's, so one Aligner serves all its rivals."""

    def __init__(self, seen: Look, weights: Array) -> None:
        self._weights = weights[::2, ::2].ravel()
        self._stages = []
        for sigma in COARSE, FINE:
            relief = seen.relief(sigma)
            slopes = [cv2.Sobel(relief, -1, x, 1 - x, scale=1 / 8)[::2, ::2].ravel() * _TERMS for x in (1, 0)]
            self._stages.append((sigma, relief[::2, ::2].copy(), np.concatenate(slopes)))

    def bend_for(self, taught: Look) -> Array:
        bend = FLAT
        for sigma, target, slopes in self._stages:
            relief = taught.relief(sigma)
            for _ in range(STEPS):
                error = target - _remapped(relief, _GRID + (_TERMS.T @ bend.T).reshape(_GRID.shape))
                doubt = 1 + 3 * cv2.blur(error * error, (3, 3)).ravel()
                weighted = slopes * (self._weights / (doubt * doubt))
                pull = weighted @ error.reshape(-1, 1) - 0.3 * _STIFFNESS @ bend.reshape(-1, 1)
                step = cv2.solve(weighted @ slopes.T + _STIFFNESS, pull, flags=cv2.DECOMP_CHOLESKY)[1]
                bend = bend + 1.3 * step.reshape(2, -1)
                if cv2.norm(step, cv2.NORM_INF) < 0.15 * sigma**2:
                    break
        return bend


def bent(ink: Array, bend: Array) -> Array:
    across, down = _PIXELS + _DOWN @ (2 * bend.reshape(2, 3, 3)) @ _ACROSS
    return _remapped(ink, across, down)


def still_inside(bend: Array) -> Array:
    """At half size, where the bend has not drawn in the taught card's own rim."""
    across, down = _PIXELS[:, ::2, ::2] + _DOWN[::2] @ (2 * bend.reshape(2, 3, 3)) @ _ACROSS[:, ::2]
    inside: Array = (abs(across + 1 - WIDTH / 2) < WIDTH / 2 - RIM) & (
        abs(down + 1 - HEIGHT / 2) < HEIGHT / 2 - RIM
    )
    return inside


def true_corners(bend: Array, weights: Array) -> Array:
    """Where the taught card's corners lie in the seen one, as points of the unit square."""
    trusted = np.flatnonzero(weights[::2, ::2] > 0.5)[::5]
    if len(trusted) < 8:
        return UNIT
    seen = (_GRID.reshape(-1, 2)[trusted] + 0.5) / HALF
    onto = cv2.findHomography(seen + _TERMS[:, trusted].T @ bend.T / HALF, seen)[0]
    return UNIT if onto is None else cv2.perspectiveTransform(UNIT[None], onto).reshape(4, 2)


def _remapped(picture: Array, places: Array, down: Any = None) -> Array:
    moved: Array = cv2.remap(picture, places, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return moved
