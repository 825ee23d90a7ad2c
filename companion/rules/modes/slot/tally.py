"""The cards that have left the deck during a slot, and their counting back in."""

from collections.abc import Iterable

from companion.rules.fields import CardId, Model


class TallyView(Model):
    wanted: int
    back: int
    missing: list[CardId]
    unseen: int
    """Missing too, but dealt face down, so the box cannot name them."""


class Tally(Model):
    out: list[CardId] = []
    """Those that the box has seen."""
    at_least: int = 0
    """How many are out, seen or not."""
    back: list[CardId] = []
    counted: bool = False

    @property
    def wanted(self) -> int:
        return max(len(self.out), self.at_least)

    @property
    def short_by(self) -> int:
        return len(self._missing()) + self._unseen()

    def hand_out(self, cards: Iterable[CardId]) -> None:
        """Any of these that is new has come from the deck."""
        unseen = self.wanted - len(self.out)
        self.out = sorted({*self.out, *cards})
        self.at_least = len(self.out) + unseen

    def hand_out_unseen(self, cards: int) -> None:
        self.at_least = self.wanted + cards

    def turn_up(self, cards: Iterable[CardId]) -> None:
        """Any of these that is new is one of those that were dealt face down."""
        self.out = sorted({*self.out, *cards})

    def count_but(self, cards: set[CardId]) -> int:
        """How many are out, not counting these."""
        return self.wanted - len(cards.intersection(self.out))

    def take_back(self, cards: Iterable[CardId]) -> None:
        self.back = sorted({*self.back, *cards})

    def take_all_back(self) -> None:
        self.take_back(self.out)
        self.at_least = 0

    def public(self) -> TallyView:
        back = self.wanted - self.short_by
        return TallyView(wanted=self.wanted, back=back, missing=self._missing(), unseen=self._unseen())

    def _missing(self) -> list[CardId]:
        return [card for card in self.out if card not in self.back]

    def _unseen(self) -> int:
        return max(0, self.wanted - len({*self.out, *self.back}))
