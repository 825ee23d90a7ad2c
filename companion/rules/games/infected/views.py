"""What the table may see of The Infected."""

from typing import Literal

from pydantic import Field

from companion.rules.dealing import Deal, DealingView
from companion.rules.fields import CardId, Model, Seat
from companion.rules.game import GameView
from companion.rules.games.infected.question_log import TrueStory

Phase = Literal["lay", "study", "deal", "play", "over"]


Unlogged = Literal["finder", "carrier", "survivor"]
"""Whom the table must name, to end a round whose questions were not logged."""


class Asked(Model):
    """A question without the name that it used: remembering the names is the game."""

    asker: Seat
    target: Seat
    names_infected: bool
    answer: bool


class Ending(Model):
    winner: Seat | None
    culprit: Seat | None
    survivor: Seat | None
    may_claim: bool
    unshown: list[Seat]
    fits: bool
    story: TrueStory | None


class InfectedView(GameView):
    phase: Phase
    role: CardId
    refereed: bool
    secret: bool
    may_deal_in_secret: bool
    identities: list[CardId] | None = Field(exclude_if=lambda identities: identities is None)
    crib: list[CardId]
    """The identities after the study, for beginners who asked for them."""
    dealing: DealingView | None
    logged: bool
    to_name: Unlogged | None
    may_be_named: list[Seat]
    asker: Seat | None
    targets: list[Seat]
    must_show: Seat | None
    questions: list[Asked]
    last_swap: dict[Seat, Seat]
    """With whom each last swapped, going by the taps."""
    shown: Deal
    ending: Ending | None
