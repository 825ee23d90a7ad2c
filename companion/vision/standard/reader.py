"""Find the indices, read them, gather them into cards, and name those that leave no doubt."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from math import inf

import numpy as np

from companion.vision.detection import Detection, Hint, Picture, Window
from companion.vision.network import Floats
from companion.vision.standard.cards import Card, gather
from companion.vision.standard.finder import Finder
from companion.vision.standard.indices import Index, Pose
from companion.vision.standard.letters import COURTS, LETTERS, UNKNOWN, Indices
from companion.vision.standard.namer import Namer, sharpness
from companion.vision.standard.verdict import SURE, detections, translated

WORTH_A_SECOND_LOOK = 0.1
PRESENT = 0.5
PLAIN = 0.97
LIKELY, LIKE_SIZE = -0.3, 1.25


class StandardReader:
    """Not for sharing between threads: each needs its own."""

    def __init__(self, indices: Indices = "auto", cards: Collection[str] | None = None) -> None:
        """`cards` are those of a short pack: any other gets no name."""
        self._cards = cards
        self._languages = list(COURTS) if indices == "auto" else [indices]
        self._finder = Finder()
        self._namer = Namer()

    def read(self, picture: Picture, hint: Hint | None = None) -> list[Detection]:
        found = translated(self._as_printed(picture, hint.window if hint else None), self._languages)
        if hint and len(self._languages) > 1 and any(each.needs_language for each in found):
            return self.read(picture)  # A card elsewhere may settle the language.
        return [
            each if self._cards is None or each.card in self._cards else replace(each, card=None)
            for each in found
        ]

    def _as_printed(self, picture: Picture, within: Window | None) -> list[Detection]:
        first_reads = self._first_look(picture, self._finder.find(picture, within))
        indices, doubtful = [], []
        for card in gather(_distinct(first_reads, WORTH_A_SECOND_LOOK)):
            if _is_plain(card):
                indices += card
            else:
                doubtful += card
        indices += self._look_again(picture, doubtful)
        return detections(gather(_distinct(indices, PRESENT)), picture.shape[:2])

    def _first_look(self, picture: Picture, poses: dict[Pose, float]) -> list[Index]:
        """Most of the unlikely poses are no index, so only those of about the others' size are read."""
        reads = self._namer.look(picture, [pose for pose, odds in poses.items() if odds > LIKELY])
        sizes = [index.pose.size for index in reads if index.presence > PRESENT]
        least, most = (min(sizes) / LIKE_SIZE, max(sizes) * LIKE_SIZE) if sizes else (0, inf)
        unlikely = [pose for pose, odds in poses.items() if odds <= LIKELY and least < pose.size < most]
        return reads + self._namer.look(picture, unlikely)

    def _look_again(self, picture: Picture, first_reads: list[Index]) -> list[Index]:
        """Twice more, each time better centred and straightened. A misreading seldom survives both."""
        second = self._namer.look(picture, [index.pose for index in first_reads])
        second = _distinct(second, WORTH_A_SECOND_LOOK)
        third = self._namer.look(picture, [look.pose for look in second])
        in_a_mirror = self._namer.look(picture, [look.pose for look in second], mirrored=True)
        return [
            replace(
                last,
                letters=_unless_mirrored(_agreed(first.letters, last.letters), flipped.letters),
                suits=_agreed(first.suits, last.suits),
                sharpness=sharpness(picture, last.pose),
            )
            for first, last, flipped in zip(second, third, in_a_mirror, strict=True)
        ]


def _agreed(first: Floats, second: Floats) -> Floats:
    """The geometric mean of two looks' chances, which drops what only one of them suspects."""
    neither = max((1 - first.sum()) * (1 - second.sum()), 0) ** 0.5
    both: Floats = np.sqrt(first * second)
    both /= both.sum() + neither + 1e-9
    return both


def _unless_mirrored(letters: Floats, flipped: Floats) -> Floats:
    """A mirrored 9 is much like a Q, but flipped it is more plainly a 9."""
    unknown = LETTERS.index(UNKNOWN)
    if flipped.argmax() in (letters.argmax(), unknown) or flipped.max() < max(letters.max(), SURE[-1]):
        return letters
    return np.where(np.arange(len(LETTERS)) == unknown, letters.sum(), np.float32(0))


def _is_plain(card: Card) -> bool:
    clear = [index.text for index in card if index.confidence > PLAIN]
    return len(clear) >= 2 and len(set(clear)) == 1


def _distinct(indices: Iterable[Index], least_presence: float) -> list[Index]:
    """Of readings that claim the same ink, the surest."""
    kept: list[Index] = []
    for index in sorted(indices, key=lambda index: -index.confidence):
        if index.presence > least_presence and not any(index.pose.overlaps(other.pose) for other in kept):
            kept.append(index)
    return kept
