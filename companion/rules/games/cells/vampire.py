"""A vampire, the die that an action calls for, and the ways in which its price may be paid."""

from collections.abc import Collection
from enum import IntEnum
from typing import Annotated, Literal, get_args

from pydantic import Field, StrictInt, StringConstraints

from companion.rules.fields import Flag, Model
from companion.rules.prison_book import Ability

ABILITIES: tuple[Ability, ...] = get_args(Ability)
Means = Ability | Literal["bite", "mundane"]
Using = Annotated[list[Means], Field(min_length=1, max_length=20)]
Fate = Literal["inside", "mist", "escaped"]

D6 = Annotated[StrictInt, Field(ge=1, le=6)]
D8 = Annotated[StrictInt, Field(ge=1, le=8)]

Typed = Annotated[str, StringConstraints(strict=True, strip_whitespace=True, max_length=120)]


class Die(IntEnum):
    D6 = 6
    D8 = 8
    D12 = 12


class Character(Model):
    """Who a vampire is. Whatever is left empty comes from the persona."""

    persona: Typed | None = None
    """One of the pack's ready-made vampires."""
    name: Annotated[Typed, Field(max_length=40)] = ""
    crime: Typed = ""
    bond: Typed = ""


class Making(Model):
    """A vampire as its player makes it."""

    abilities: list[Ability]
    d8: D8
    d6: D6
    earned: list[Ability] = []
    """By escapes that this table did not see."""
    anew: Flag = False
    """A new vampire, who has none of what this player earned here before."""
    character: Character = Character()


class Vampire(Model):
    chosen: list[Ability]
    earned: list[Ability]
    character: Character = Character()
    full_blood: int
    blood: int
    stake: int
    """What their d6 put into the Plan."""
    ghouls: int = 0
    fate: Fate = "inside"
    learned: Ability | None = None
    """By escaping from this run."""

    @property
    def abilities(self) -> list[Ability]:
        return [ability for ability in ABILITIES if ability in self.chosen + self.earned]

    @property
    def lacks(self) -> list[Ability]:
        return [ability for ability in ABILITIES if ability not in self.abilities]

    def can_use(self, means: Means) -> bool:
        return means in ("bite", "mundane") or means in self.abilities

    def die_for(self, using: Collection[Means], weakness: bool) -> Die:
        """Their own abilities shrink the die one step; a weakness grows it one."""
        if set(using) <= set(self.abilities):
            return Die.D8 if weakness else Die.D6
        return Die.D12 if weakness else Die.D8

    def lose(self, blood: int) -> None:
        self.blood = max(0, self.blood - blood)
        if self.blood == 0:
            self.fate, self.ghouls = "mist", 0

    def feed(self, makes_a_ghoul: bool) -> None:
        if self.fate == "inside":
            self.blood = self.full_blood
            self.ghouls += makes_a_ghoul


def blood_may_pay(roll: int, alarm: bool) -> range:
    """Both pools pay something if they can. After the alarm there is only Blood."""
    if alarm:
        return range(roll, roll + 1)
    return range(1, roll) if roll > 1 else range(2)
