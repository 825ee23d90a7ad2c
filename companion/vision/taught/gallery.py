"""A deck's thumbnails, for picking out the few cards that are worth a close look."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.taught.geometry import UNIT, Array, straightened, turned, within
from companion.vision.taught.look import SIZE, THUMB, Look, shrunk
from companion.vision.taught.study import CardTemplate, unpacked


@dataclass(frozen=True)
class Candidate:
    """A taught card, and the quad of its face that fills the outline on the table."""

    card: int
    framing: Array
    score: float = 1.0

    def pose(self, quad: Array) -> Array:
        """Where its corners are, if its framing is at `quad`."""
        return within(
            quad, cv2.perspectiveTransform(UNIT[None], cv2.getPerspectiveTransform(self.framing, UNIT))[0]
        )


class Gallery:
    def __init__(self, studies: Sequence[CardTemplate]) -> None:
        self._inks = [study.packed_ink for study in studies]
        self._cards = np.repeat(np.arange(len(studies)), [len(study.framings) for study in studies])
        framings = np.concatenate([study.framings for study in studies])
        self._quads = framings["quad"].copy()
        thumbnails = framings["thumbnail"].astype(np.float32)
        self._rows = _folded(thumbnails)
        self._energies = _folded((thumbnails**2).sum(axis=3))

    def ink(self, candidate: Candidate) -> Array:
        ink, framing = unpacked(self._inks[candidate.card]), candidate.framing
        if np.array_equal(framing, UNIT):
            return ink
        return straightened(ink, (framing * SIZE - 0.5).astype(np.float32), SIZE)

    def best(self, thumbnails: Array, visible: Array) -> list[Candidate]:
        """For each of many thumbnails, the card that is most like it."""
        scores = self._scores(thumbnails, visible)
        return [self._candidate(row, int(row.argmax())) for row in scores]

    def likeliest(self, thumbnail: Array, visible: Array, within_reach: float, most: int) -> list[Candidate]:
        """The cards that score about as well as the best, and at least the runner-up; each once, in order."""
        (scores,) = self._scores(thumbnail[None], visible)
        found: dict[int, Candidate] = {}
        near = np.flatnonzero(scores >= min(scores.max() - within_reach, np.sort(scores)[-8:][0]))
        for index in near[np.argsort(-scores[near])]:
            card = int(self._cards[index // 2])
            if card not in found and len(found) < most:
                found[card] = self._candidate(scores, int(index))
        return list(found.values())

    def best_at_spot(
        self, twins: list[Candidate], seen: Look, spot: Sequence[int], most: int
    ) -> list[Candidate]:
        """Among many cards that differ in a detail too small for a thumbnail, those with the detail seen."""
        x, y = np.clip(2 * np.array(spot), 14, np.array(SIZE) - 14)
        detail = cv2.cvtColor(seen.ink[y - 10 : y + 10, x - 10 : x + 10], cv2.COLOR_BGR2GRAY)

        def likeness(twin: Candidate) -> float:
            around = cv2.cvtColor(self.ink(twin)[y - 14 : y + 14, x - 14 : x + 14], cv2.COLOR_BGR2GRAY)
            return float(cv2.matchTemplate(around, detail, cv2.TM_CCOEFF_NORMED).max())

        return sorted(twins, key=likeness, reverse=True)[:most]

    def _candidate(self, scores: Array, index: int) -> Candidate:
        row, upside_down = divmod(index, 2)
        return Candidate(
            int(self._cards[row]), turned(self._quads[row], 2 * upside_down), float(scores[index])
        )

    def _scores(self, thumbnails: Array, visible: Array) -> Array:
        """Correlations over the visible part: for each thumbnail, every framing upright and upside down."""
        mask = shrunk(visible, THUMB)[1:-1, 1:-1] ** 2
        seen = thumbnails * mask[..., None]
        lengths = np.sqrt((seen * thumbnails).sum(axis=(1, 2, 3)))[:, None]
        energies = np.maximum(_products(_folded(mask[None]), self._energies), 0)
        scores: Array = _products(_folded(seen), self._rows) / (lengths * np.sqrt(energies) + 1e-3)
        return scores


def _folded(pictures: Array) -> tuple[Array, Array]:
    """The part of each that a half turn leaves alone, and the part whose sign it changes."""
    middle = pictures.shape[1] // 2
    top, bottom = pictures[:, :middle], pictures[:, : middle - 1 : -1, ::-1]
    return (top + bottom).reshape(len(pictures), -1), (top - bottom).reshape(len(pictures), -1)


def _products(seen: tuple[Array, Array], taught: tuple[Array, Array]) -> Array:
    """Of each seen with each taught, upright and then upside down, for the cost of one way."""
    even, odd = seen[0] @ taught[0].T, seen[1] @ taught[1].T
    return np.stack([(even + odd) / 2, (even - odd) / 2], axis=2).reshape(len(even), -1)
