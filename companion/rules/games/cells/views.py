"""What the table, and a GM who is not playing, may see of These Bloody Cells."""

from typing import Literal, Self

from companion.rules.fields import Model, Record, Seat
from companion.rules.game import GameView
from companion.rules.games.cells.obstacles import CourseView
from companion.rules.games.cells.vampire import ABILITIES, Character, Die, Fate, Means, Vampire
from companion.rules.prison_book import Ability
from companion.rules.slot_fit import Betrayal

Phase = Literal["making", "run", "unveiling", "over"]
Result = Literal["escape", "betrayers", "prison"]


class Split(Model):
    """One way to pay for a roll, and what it does."""

    blood: int
    plan: int
    blood_left: int
    plan_left: int
    kills: bool
    breaks_plan: bool


class Action(Record):
    player: Seat
    using: list[Means]
    victim: Seat | None
    die: Die
    split: Split


class Attempt(Model):
    """An action on its way: named, then rolled for, and not yet paid."""

    player: Seat
    using: list[Means]
    die: Die
    die_with_weakness: Die
    advice: bool | None = None
    """Whether, by the house rule, a weakness is in play."""
    weakness: bool = False
    victim: Seat | None = None
    roll: int | None = None
    thrown: bool = False
    """The box rolled it."""
    splits: list[Split] = []

    def die_if(self, weakness: bool) -> Die:
        return self.die_with_weakness if weakness else self.die


class VampireView(Character):
    bound_to: Seat
    """The next vampire to the left, whom the bond names."""
    abilities: list[Ability]
    full_blood: int
    ghouls: int
    fate: Fate
    may_learn: list[Ability]
    learned: Ability | None

    @classmethod
    def of(cls, vampire: Vampire, bound_to: Seat, retired: bool) -> Self:
        return cls(
            **dict(vampire.character),
            bound_to=bound_to,
            abilities=vampire.abilities,
            full_blood=vampire.full_blood,
            ghouls=vampire.ghouls,
            fate=vampire.fate,
            may_learn=vampire.lacks if vampire.fate == "escaped" and not (vampire.learned or retired) else [],
            learned=vampire.learned,
        )


class Ending(Model):
    betrayers: list[Seat]
    winners: list[Seat]


class CellsView(GameView):
    phase: Phase
    mode: Betrayal
    refereed: bool
    blood: dict[Seat, int]
    plan: int
    full_plan: int
    plan_in_words: str
    stock_plan: str | None
    """The pack's, if the table gave none."""
    alarm: bool
    escaped: list[Seat]
    freed_by_hand: list[Seat]
    vampires: dict[Seat, VampireView]
    abilities: tuple[Ability, ...] = ABILITIES
    """All that there are to choose from."""
    earned: dict[Seat, list[Ability]]
    """What each player at the table keeps from earlier runs."""
    obstacles: CourseView
    attempt: Attempt | None
    actions: list[Action]
    longest_idle: list[Seat]
    """Everyone inside, from whoever acted longest ago."""
    overdue: list[Seat]
    """Those who have sat out a whole round of actions."""
    minutes_due: int
    """How long the run should have taken by the end of the obstacle in hand."""
    at_the_last_door: bool
    unveiled: dict[Seat, bool]
    """Whether each betrayed, for those unveiled so far."""
    jobs: dict[Seat, str]
    """The words of their secret jobs."""
    ending: Ending | None
    retired: list[Seat]

    def moves_of(self, seat: Seat) -> dict[str, str | None]:
        if self.phase != "run" or seat not in self.vampires:
            return {}
        if attempt := self.attempt:
            own: dict[str, str | None] = (
                {"roll": None, "withdraw": None} if attempt.roll is None else {"split": None}
            )
            return own if attempt.player == seat else {}
        if self.vampires[seat].fate == "inside":
            return {"attempt": "player"}
        stretch = self.obstacles.stretch
        may_haunt = (
            self.vampires[seat].fate == "mist"
            and stretch
            and not (stretch.was_complicated or stretch.is_cleared)
        )
        return {"complicate": None} if may_haunt else {}


class CellsSecrets(Model):
    betrayers: list[Seat]
    obstacles: list[int]
