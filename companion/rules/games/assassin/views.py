"""What the table may see of The Assassin."""

from typing import Literal

from companion.rules.dealing import Deal, DealingView
from companion.rules.fields import CardId, Model, Seat
from companion.rules.game import GameView

Phase = Literal["deal", "play", "hush", "over"]
Cause = Literal["caught", "owned_up", "two_left", "time", "table"]
Deed = Literal["fell", "wronged", "caught", "returned", "stabbed", "owned_up"]


class Event(Model):
    """Something that the whole table saw. To have "wronged" someone is to have accused them wrongly.

    The box does not know who it was if all that it saw was a card.
    """

    deed: Deed
    player: Seat | None
    target: Seat | None
    seconds: int


class Accusation(Model):
    player: Seat
    target: Seat


class Outcry(Model):
    """An accusation that began with the button, so that the box has not been told who accuses whom."""

    accuser: Seat | None = None
    accused: Seat | None = None
    """Known from their card, if the box knows the deal."""
    card: CardId | None = None
    guilty: bool | None = None
    """What the accused's card has shown."""


class Offer(Model):
    """A use of the KNIFE that its holder is weighing."""

    use: Literal["return", "stab"]
    player: Seat


class Ending(Model):
    cause: Cause
    winner: Seat | None
    """Who gained the Bargain."""
    killer: Seat | None


class AssassinView(GameView):
    phase: Phase
    role: CardId
    refereed: bool
    secret: bool
    may_deal_in_secret: bool
    cardless: bool
    roles_told: bool
    dealing: DealingView | None
    still_in: list[Seat]
    accusers: list[Seat]
    accusation: Accusation | None
    outcry: Outcry | None
    laid_down: list[CardId]
    """By those who are out, and whose names the box does not know."""
    offer: Offer | None
    events: list[Event]
    shown: Deal
    suspects: list[Seat]
    may_own_up: list[Seat]
    ending: Ending | None

    def moves_of(self, seat: Seat) -> dict[str, str | None]:
        """The Killer's are everyone's."""
        if self.offer:
            return {"knife": None} if self.offer.player == seat else {}
        if self.phase not in ("play", "hush") or self.accusation or seat not in self.still_in:
            return {}
        may_accuse = self.phase == "play" and seat in self.accusers
        return dict.fromkeys(["fall", "accuse"] if may_accuse else ["fall"], "player")
