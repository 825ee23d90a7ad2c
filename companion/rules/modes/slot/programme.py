"""A programme's games, and what becomes of them when time is short."""

from collections.abc import Mapping
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, StrictInt, StrictStr

from companion.rules.fields import Flag, Model

ENDING = 90
"""Seconds kept back for the last words, and for counting the cards."""
PRACTICE = 90
OBSTACLE = 240
MAX_ACTS = 6


class Needs(NamedTuple):
    players: range
    setting_up: int
    """Seconds for the story, the deal or the lantern, before play begins."""
    shortest: int | None
    """The least play that is worth setting up. None for a game that cannot be shortened."""
    minutes: int


NEEDS = {
    "infected": Needs(range(3, 11), setting_up=120, shortest=120, minutes=5),
    "assassin": Needs(range(3, 11), setting_up=90, shortest=60, minutes=4),
    "cells": Needs(range(1, 9), setting_up=150, shortest=OBSTACLE, minutes=12),
}
ENCOUNTER = Needs(range(3, 11), setting_up=60, shortest=None, minutes=4)


class Act(BaseModel):
    """One game of a programme, or one of the pack's encounters."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    game: StrictStr
    minutes: Annotated[StrictInt, Field(ge=1, le=60)] | None = None
    practice: Flag = False
    betrayal: Literal["super_easy", "easy", "medium", "hard"] = "easy"

    @property
    def needs(self) -> Needs:
        return NEEDS.get(self.game, ENCOUNTER)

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
            practice = act.practice and act.game in NEEDS and least + PRACTICE <= spare
            spare -= least + PRACTICE * practice
            fits.append(Fit(place=place, game=act.game, practice=practice, seconds=act.shortest))
    wanted = sum(acts[fit.place].longest - fit.seconds for fit in fits)
    for fit in fits:
        more = acts[fit.place].longest - fit.seconds
        fit.shortened = more > 0 and spare < wanted
        fit.seconds += int(more * spare / wanted) // 60 * 60 if fit.shortened else more
    return fits
