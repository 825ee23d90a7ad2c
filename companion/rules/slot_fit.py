"""What a game declares in order to be played in a convention slot."""

from dataclasses import dataclass
from typing import Literal

from companion.rules.fields import CardId, Seat

Betrayal = Literal["super_easy", "easy", "medium", "hard"]


@dataclass(frozen=True)
class SlotNeeds:
    setting_up: int = 60
    """Seconds for the story, the deal or the lantern, before play begins."""
    minutes: int = 4
    """Of full play."""
    shortest: int | None = None
    """The fewest seconds of play that are worth setting up. None for a game that cannot be shortened."""
    players: range | None = None
    """If a slot takes fewer than the game does."""


@dataclass(frozen=True)
class SlotPlan:
    """What a slot gives a game to start with."""

    seconds: int
    role: CardId
    """The card that stands for the game's role, if it has one."""
    betrayal: Betrayal
    """As the programme asks, for a game with betrayers."""
    new_scenes: bool = True
    """False for a group that an older version seated: it plays on with the draws that it would have had."""


@dataclass(frozen=True)
class PracticeRound:
    """A few questions of yes or no, asked by the pack's words under `slot.practice.NAME`."""

    answers: tuple[bool, ...]

    def cards(self, role: CardId, others: list[CardId]) -> list[CardId]:
        """The cards that the practice shows."""
        return []

    def hands(self, cards: list[CardId], answered: int) -> list[CardId]:
        """Who holds which of those cards by now, from the first seat on."""
        return cards

    def out(self, seats: list[Seat], answered: int) -> list[Seat]:
        return []
