"""The closest look, for twins that differ by less than the checker forgives: a 3 for an 8 in one corner.

The rest of the face shows how exact a true match is in this light and focus, so one spot stands out.
"""

import cv2
import numpy as np

from companion.vision.network import Floats
from companion.vision.taught.checker import CELL, GRID, HEIGHT, SIZE, WIDTH, evened
from companion.vision.taught.geometry import Array, shrunk

HALF = WIDTH // 2, HEIGHT // 2
EXACT = 0.0025
"""No match is taken to be better than this."""
_TRUST = np.pad(
    np.pad(np.ones((HALF[1] - 14, HALF[0] - 14), np.float32), 3, "linear_ramp", end_values=0.4), 4
)
"""Near the rim a card lines up worst, and the table may show."""


def clashes(seen: Array, taught: Array, cells: Array) -> Floats:
    """For each of these cells, how far the two have lines of other shapes: as a multiple of what is usual."""
    one, other = map(_fine_lines, evened(seen, taught, np.ones(SIZE[::-1])))
    other = _touched_up(other, one)
    mine, theirs, shared = (
        cv2.blur(shrunk(each, HALF), (3, 3)) for each in (one * one, other * other, one * other)
    )
    clear = (_TRUST > 0) * cv2.resize(cells, HALF)
    both = np.sqrt(np.abs(mine * theirs)) * clear
    line = float(np.vdot(both, both) / (both.sum() + 1e-9))
    clash = (both - shared * clear) / (both + 0.5 * line + 0.015**2)
    on_lines = np.sort(clash[both >= 0.3 * line])
    # Glare takes lines away and a shadow adds them, but only another card has other lines in their place.
    clash *= (mine < 3 * theirs) * (theirs < 3 * mine) * _TRUST / (on_lines[len(on_lines) * 7 // 10] + EXACT)
    worst: Floats = clash.reshape(GRID[1], CELL // 2, GRID[0], CELL // 2).max(axis=(1, 3))
    return worst


def _fine_lines(face: Array) -> Array:
    grey = cv2.GaussianBlur(cv2.transform(face, np.full((1, 3), 1 / 3)), (5, 5), 0.9)
    detail = grey - cv2.blur(grey, (9, 9))
    return cv2.subtract(detail, cv2.blur(detail, (5, 5)))


def _touched_up(taught: Array, seen: Array) -> Array:
    """The taught lines with the contrast, shift and focus that suit each region best, by least squares.

    A region is three cells wide: too broad to turn one sign into another.
    """
    terms = [taught, *(cv2.Sobel(taught, -1, x, 1 - x, ksize=1) for x in (1, 0)), cv2.Laplacian(taught, -1)]
    # Every other pixel is enough to fit by.
    samples = np.array([each[::2, ::2] for each in (*terms, seen)]) * (_TRUST > 0)
    cells = (
        samples.reshape(5, GRID[1], CELL // 2, GRID[0], CELL // 2)
        .transpose(1, 3, 0, 2, 4)
        .reshape(*GRID[::-1], 5, -1)
    )
    sums = cells[:, :, :4] @ cells.swapaxes(2, 3)
    # A region with few lines follows the card as a whole.
    sums = cv2.blur(sums.reshape(*GRID[::-1], -1), (3, 3)).reshape(sums.shape) + 0.1 * sums.mean(axis=(0, 1))
    amounts = np.linalg.solve(sums[..., :4] + 1e-6 * np.eye(4, dtype=np.float32), sums[..., 4:])[..., 0]
    return np.asarray(sum(cv2.resize(amounts[..., index], SIZE) * term for index, term in enumerate(terms)))
