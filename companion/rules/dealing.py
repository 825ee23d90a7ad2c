"""The refereed deal: the box learns who holds what, a card at a time or all at once."""

from collections.abc import Collection
from typing import Literal

from companion.rules.fields import CardId, Model, Seat
from companion.rules.refusal import require
from companion.rules.scene import Awaited

Deal = dict[Seat, CardId]
Fault = Literal["doubled", "no_role", "not_in_deck", "not_laid"]


def fault_in(deal: Deal, role: CardId, held: Collection[CardId], laid: Collection[CardId]) -> Fault | None:
    """`laid` is empty for a game whose cards are not shown beforehand."""
    cards = set(deal.values())
    if len(cards) < len(deal):
        return "doubled"
    if role not in cards:
        return "no_role"
    if any(card in held for card in cards - {role}):
        return "not_in_deck"
    if laid and cards != set(laid):
        return "not_laid"
    return None


def require_sound(
    deal: Deal, seats: list[Seat], role: CardId, held: Collection[CardId], laid: Collection[CardId] = ()
) -> None:
    require(set(deal) == set(seats), "deal.one_each")
    # One wording for every fault, so that an overheard refusal names no card.
    require(fault_in(deal, role, held, laid) is None, "deal.unsound")


class DealingView(Model):
    dealt: list[Seat]
    next: Seat | None
    """None once everyone has a card: the deal is then unsound, or play would have begun."""


class Dealing(Model):
    """A deal under way. Every card is taken alike, and faults show only once all are dealt."""

    seats: list[Seat]
    cards: Deal = {}

    @property
    def next(self) -> Seat | None:
        return next((seat for seat in self.seats if seat not in self.cards), None)

    def take(self, player: Seat, card: CardId) -> None:
        require(player in self.seats, "party.has_left", player=player)
        self.cards[player] = card

    def is_sound(self, role: CardId, held: Collection[CardId], laid: Collection[CardId] = ()) -> bool:
        return self.next is None and fault_in(self.cards, role, held, laid) is None

    def awaited(self) -> Awaited | None:
        return None if self.next is None else Awaited(do="deal", player=self.next, secret=True)

    def public(self) -> DealingView:
        return DealingView(dealt=list(self.cards), next=self.next)
