"""A programme's games, and what becomes of them when time is short."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StrictInt, StrictStr

from companion.rules.fields import Flag, Model
from companion.rules.game import Game
from companion.rules.games import GAMES
from companion.rules.moderated.game import Moderated
from companion.rules.scripted.game import Tale
from companion.rules.slot_fit import Betrayal, SlotNeeds

ENDING = 90
"""Seconds kept back for the last words, and for counting the cards."""
PRACTICE = 90
MAX_ACTS = 6


class Act(BaseModel):
    """One game of a programme, or one of the pack's encounters."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    game: StrictStr
    minutes: Annotated[StrictInt, Field(ge=1, le=60)] | None = None
    practice: Flag = False
    betrayal: Betrayal = "easy"
    cast_sizes: tuple[int, int] | None = None
    """The box fills it in for a moderated game."""

    @property
    def kind(self) -> type[Game]:
        return Moderated if self.cast_sizes else GAMES.get(self.game, Tale)

    @property
    def needs(self) -> SlotNeeds:
        return self.kind.slot_needs

    @property
    def players(self) -> range:
        if self.cast_sizes:
            return range(self.cast_sizes[0], self.cast_sizes[1] + 1)
        return self.needs.players or self.kind.players

    @property
    def longest(self) -> int:
        return 60 * (self.minutes or self.needs.minutes)

    @property
    def shortest(self) -> int:
        return min(self.needs.shortest or self.longest, self.longest)


Acts = Annotated[tuple[Act, ...], Field(min_length=1, max_length=MAX_ACTS)]


class Fit(Model):
    """An act as the time left allows it."""

    place: int
    game: str
    practice: bool
    seconds: int
    shortened: bool = False


def fitted(acts: Mapping[int, Act], seconds: float) -> list[Fit]:
    """Each act in turn is kept if its shortest form fits. Then the time to spare is shared among them."""
    spare, fits = seconds - ENDING, []
    for place, act in acts.items():
        least = act.needs.setting_up + act.shortest
        if least <= spare:
            practice = act.practice and act.kind.practice_round is not None and least + PRACTICE <= spare
            spare -= least + PRACTICE * practice
            fits.append(Fit(place=place, game=act.game, practice=practice, seconds=act.shortest))
    wanted = sum(acts[fit.place].longest - fit.seconds for fit in fits)
    for fit in fits:
        more = acts[fit.place].longest - fit.seconds
        fit.shortened = more > 0 and spare < wanted
        fit.seconds += int(more * spare / wanted) // 60 * 60 if fit.shortened else more
    return fits
