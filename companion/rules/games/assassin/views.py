"""What the table may see of The Assassin."""

from typing import Literal

from companion.rules.dealing import Deal, DealingView
from companion.rules.fields import CardId, Model, Seat
from companion.rules.game import GameView

Phase = Literal["deal", "play", "hush", "over"]
Cause = Literal["caught", "owned_up", "two_left", "time", "table"]
Deed = Literal["fell", "wronged", "caught", "returned", "stabbed", "owned_up"]


class Event(Model):
    """Something that the whole table saw. To have "wronged" someone is to have accused them wrongly."""

    deed: Deed
    player: Seat
    target: Seat | None
    seconds: int


class Accusation(Model):
    player: Seat
    target: Seat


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
    cardless: bool
    roles_told: bool
    dealing: DealingView | None
    still_in: list[Seat]
    accusers: list[Seat]
    accusation: Accusation | None
    offer: Offer | None
    events: list[Event]
    shown: Deal
    suspects: list[Seat]
    may_own_up: list[Seat]
    ending: Ending | None
