"""Effects wait as bookings until the outcome, so that a voided encounter books nothing."""

from typing import Literal, cast

from companion.rules.fields import CardId, Model, Seat
from companion.rules.party import ITEMS, Boon, Item
from companion.rules.scene import Scene


class Booking(Model):
    does: Literal["give", "take", "convert", "curse"]
    card: CardId
    what: Literal[Boon, Item] | None = None
    player: Seat | None = None
    to: Seat | None = None

    def book(self, scene: Scene) -> None:
        if self.player is None:
            scene.party.curse(scene, self.card)
        elif self.what in ITEMS:
            self._move_item(scene, self.player, self.what)
        else:
            self._move_boon(scene, self.player, cast(Boon, self.what))

    def _move_item(self, scene: Scene, player: Seat, item: Item) -> None:
        """A gift comes from whoever had it. Nobody can lose what they do not carry."""
        holder = scene.party.holder_of(item)
        if self.does == "take" and holder != player:
            return
        if holder is not None:
            scene.party.take(holder, item)
        receiver = player if self.does == "give" else self.to
        if receiver is not None:
            scene.party.give(receiver, item)

    def _move_boon(self, scene: Scene, player: Seat, boon: Boon) -> None:
        """The newest is the one taken or converted."""
        party = scene.party
        pile = party.traveller(player).pile(boon)
        if self.does == "give":
            party.win(player, boon, self.card)
        elif pile and self.does == "convert":
            party.win(player, "bargain" if boon == "blessing" else "blessing", pile.pop())
        elif pile:
            card = pile.pop()
            if self.to is not None:
                party.win(self.to, boon, card)
