"""The refereed deal: the box learns who holds what, a card at a time or all at once."""

from collections.abc import Collection

from companion.rules.fields import CardId, Model, Seat
from companion.rules.refusal import require
from companion.rules.scene import Awaited

Deal = dict[Seat, CardId]


def is_sound(deal: Deal, role: CardId, held: Collection[CardId], laid: Collection[CardId]) -> bool:
    """`laid` is empty for a game whose cards are not shown beforehand."""
    cards = set(deal.values())
    none_doubled = len(cards) == len(deal)
    from_the_deck = (cards - {role}).isdisjoint(held)
    return none_doubled and from_the_deck and role in cards and (not laid or cards == set(laid))


def require_sound(
    deal: Deal, seats: list[Seat], role: CardId, held: Collection[CardId], laid: Collection[CardId] = ()
) -> None:
    require(set(deal) == set(seats), "deal.one_each")
    # One wording for every fault, so that an overheard refusal names no card.
    require(is_sound(deal, role, held, laid), "deal.unsound")


class Hands(Model):
    """What a referee sees while holding the control."""

    hands: Deal
    role: CardId
    laid: list[CardId]
    """The cards that were shown before the deal, in a game that shows them."""


class DealingView(Model):
    dealt: list[Seat]
    next: Seat | None
    """None once everyone has a card: the deal is then unsound, since a sound one is no longer under way."""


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
        return self.next is None and is_sound(self.cards, role, held, laid)

    def awaited(self) -> Awaited | None:
        return None if self.next is None else Awaited(do="deal", player=self.next, secret=True)

    def public(self) -> DealingView:
        return DealingView(dealt=list(self.cards), next=self.next)
