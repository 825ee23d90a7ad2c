"""What is kept of one group's slot, and what the table may see of it."""

from typing import Literal

from companion.rules.fields import Model
from companion.rules.modes.slot.practice import Practice, PracticeView
from companion.rules.modes.slot.programme import Act, Fit, fitted
from companion.rules.modes.slot.tally import Tally, TallyView
from companion.rules.party import Party
from companion.rules.scene import SlotTime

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


class Slot(Model):
    setup: Setup
    group: int = 0
    """Counted through the day."""
    players: int = 0
    """The most that were seated at once."""
    stage: Stage = "free"
    records: list[ActResult] = []
    """One for each act that is behind us."""
    began_at: float | None = None
    redealt: bool = False
    practice: Practice | None = None
    practised: list[str] = []
    tally: Tally = Tally()

    @property
    def begun(self) -> bool:
        return bool(self.records or self.practised or self.began_at is not None)

    @property
    def winding_up(self) -> bool:
        return self.stage in ("ending", "count", "free")

    @property
    def finished(self) -> bool:
        """The group reached the ending, and played a game out on the way."""
        results = {record.result for record in self.records}
        return self.winding_up and bool(results - {"dropped", "skipped", "unfinished"})

    def ahead(self, party: Party, time: SlotTime) -> list[Fit]:
        """The acts that this party can still play, in the time that it has."""
        acts = {
            place: act.model_copy(update={"practice": act.practice and act.game not in self.practised})
            for place, act in enumerate(self.setup.acts)
            if place >= len(self.records)
            and len(party.seats) in act.needs.players
            and (act.game == "cells" or not party.fled)
        }
        return fitted(acts, time.left)

    def drop_up_to(self, place: int) -> None:
        self.records += [
            ActResult(game=act.game, result="dropped") for act in self.setup.acts[len(self.records) : place]
        ]

    def record(self, result: str, time: SlotTime) -> None:
        seconds = 0 if self.began_at is None else round(time.used - self.began_at)
        self.records.append(
            ActResult(game=self.setup.acts[len(self.records)].game, result=result, seconds=seconds)
        )
        self.began_at, self.redealt = None, False

    def public(self, party: Party, time: SlotTime, in_game: bool) -> SlotView:
        between = self.stage == "games" and not in_game
        ahead = self.ahead(party, time) if between else []
        gone = {*range(len(self.records)), *(fit.place for fit in ahead)}
        # Sooner, the list would be a crib for The Infected.
        shows_cards = self.stage == "count" or self.tally.counted
        return SlotView(
            setup=self.setup,
            group=self.group,
            stage=self.stage,
            overdue=self.stage != "free" and time.left <= 0,
            begun=self.begun,
            redealt=self.redealt,
            cards_out=self.tally.wanted > 0,
            spare_cards=len({*self.tally.out} - {*party.held}) >= len(party.seats),
            ahead=ahead,
            dropped=[act.game for place, act in enumerate(self.setup.acts) if between and place not in gone],
            records=self.records,
            practice=self.practice and self.practice.public(party.seats),
            tally=self.tally.public() if shows_cards else None,
        )
