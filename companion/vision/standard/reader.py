"""Find the indices, read them, gather them into cards, and name those that leave no doubt."""

from collections.abc import Iterable
from dataclasses import replace

from companion.vision.detection import Detection, Picture
from companion.vision.standard.cards import Card, gather
from companion.vision.standard.finder import Finder
from companion.vision.standard.indices import Index
from companion.vision.standard.namer import Namer
from companion.vision.standard.verdict import detections

WORTH_A_SECOND_LOOK = 0.1
PRESENT = 0.5
PLAIN = 0.97


class StandardReader:
    """Not for sharing between threads: each needs its own."""

    def __init__(self) -> None:
        self._finder = Finder()
        self._namer = Namer()

    def read(self, picture: Picture) -> list[Detection]:
        first_reads = self._namer.look(picture, self._finder.find(picture))
        indices, doubtful = [], []
        for card in gather(_distinct(first_reads, WORTH_A_SECOND_LOOK)):
            if _is_plain(card):
                indices += card
            else:
                doubtful += card
        indices += self._look_again(picture, doubtful)
        return detections(gather(_distinct(indices, PRESENT)), picture.shape[:2])

    def _look_again(self, picture: Picture, first_reads: list[Index]) -> list[Index]:
        """Twice more, each time better centred and straightened. A misreading seldom survives both."""
        second = self._namer.look(picture, [index.pose for index in first_reads])
        second = _distinct(second, WORTH_A_SECOND_LOOK)
        third = self._namer.look(picture, [look.pose for look in second])
        return [
            replace(last, ranks=(first.ranks + last.ranks) / 2, suits=(first.suits + last.suits) / 2)
            for first, last in zip(second, third, strict=True)
        ]


def _is_plain(card: Card) -> bool:
    clear = [index.card for index in card if index.confidence > PLAIN]
    return len(clear) >= 2 and len(set(clear)) == 1


def _distinct(indices: Iterable[Index], least_presence: float) -> list[Index]:
    """Of readings that claim the same ink, the surest."""
    kept: list[Index] = []
    for index in sorted(indices, key=lambda index: -index.confidence):
        if index.presence > least_presence and not any(index.pose.overlaps(other.pose) for other in kept):
            kept.append(index)
    return kept
