"""Find the indices, read each twice, gather them into cards, and name those that leave no doubt."""

from companion.vision.sighting import Picture, Sighting
from companion.vision.standard.cards import Card, gather, outline
from companion.vision.standard.finder import Finder
from companion.vision.standard.indices import Index
from companion.vision.standard.namer import Namer


class StandardReader:
    """Not for sharing between threads: each needs its own."""

    def __init__(self) -> None:
        self._finder = Finder()
        self._namer = Namer()

    def read(self, picture: Picture) -> list[Sighting]:
        return [_sighting(card) for card in gather(self._indices(picture))]

    def _indices(self, picture: Picture) -> list[Index]:
        glances = self._namer.look(picture, self._finder.find(picture))
        looks = self._namer.look(picture, [glance.pose for glance in glances if glance.presence > 0.1])
        indices: list[Index] = []
        for index in sorted(looks, key=lambda look: -look.confidence):
            if index.presence > 0.5 and all(
                abs(index.pose.centre - other.pose.centre) > 0.35 * other.pose.size for other in indices
            ):
                indices.append(index)
        return indices


def _sighting(card: Card) -> Sighting:
    best = max(card, key=lambda index: index.confidence)
    agreeing = sum(index.card == best.card for index in card)
    sure = best.confidence > (0.6 if agreeing > 1 else 0.9)
    return Sighting(best.card if sure else None, best.confidence, outline(card))
