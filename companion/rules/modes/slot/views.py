"""A slot's settings and results, and what the table may see of it."""

from typing import Literal

from companion.rules.fields import Model
from companion.rules.modes.practice import PracticeView
from companion.rules.modes.slot.programme import Act, Fit
from companion.rules.modes.slot.tally import TallyView
from companion.rules.refusal import require

Stage = Literal["games", "practice", "ending", "count", "free"]


class Setup(Model):
    """What is kept from group to group."""

    programme: str | None
    """None for the GM's own."""
    acts: list[Act]
    minutes: int
    fewest: int
    most: int
    day: int

    def require_room_for(self, players: int) -> None:
        require(self.fewest <= players <= self.most, "game.players", fewest=self.fewest, most=self.most)


class ActResult(Model):
    game: str
    result: str
    """The game's own, or else "dropped", "skipped" or "unfinished"."""
    seconds: int = 0


class SlotView(Model):
    setup: Setup
    group: int
    stage: Stage
    overdue: bool
    begun: bool
    redealt: bool
    cards_out: bool
    spare_cards: bool
    """Enough cards are on the table already to deal another game."""
    ahead: list[Fit]
    dropped: list[str]
    records: list[ActResult]
    practice: PracticeView | None
    tally: TallyView | None
