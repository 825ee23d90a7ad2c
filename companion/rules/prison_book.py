"""What a pack's prison.toml holds. The rules read its names, abilities and weights, and never its words."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from companion.rules.written import Text, Word, Written
from companion.text.translation import gettext

Ability = Literal["animism", "transform", "charm", "push", "rush", "sneak", "fly"]
Way = Literal["animism", "transform", "push", "rush", "sneak", "fly"]
"""Charm is not among them, since it always works on the obstacle's person."""
JOBS_DIFFER_BY = 0.1


class Obstacle(Written):
    title: Text
    weight: Literal[1, 2, 3] = 2
    omens: Annotated[tuple[Text, ...], Field(min_length=1, max_length=9)]
    text: Text
    scene: Text
    person: Text
    wants: Text
    charmed: Text
    bitten: Text
    ways: Annotated[dict[Way, Text], Field(min_length=1)]
    twist: Text
    through: Text

    def texts(self) -> Iterator[tuple[str, str]]:
        yield from ((field, text) for field, text in self if isinstance(text, str))
        yield from ((f"ways.{way}", text) for way, text in self.ways.items())
        for number, omen in enumerate(self.omens, 1):
            yield "omen" if number == 1 else f"omen_{number}", omen


class Persona(Written):
    """A ready-made vampire."""

    name: Text
    abilities: tuple[Ability, Ability]
    crime: Text
    bond: Text

    @model_validator(mode="after")
    def _two_abilities(self) -> Self:
        if len(set(self.abilities)) < 2:
            raise ValueError(gettext("a vampire has two different abilities: change one"))
        return self


class Job(Written):
    betrayer: Text
    faithful: Text

    @model_validator(mode="after")
    def _alike_in_length(self) -> Self:
        shorter, longer = sorted((len(self.betrayer), len(self.faithful)))
        if longer - shorter > longer * JOBS_DIFFER_BY:
            raise ValueError(gettext("the table could tell these apart by their length: make them alike"))
        return self


class PrisonBook(Written):
    obstacles: dict[Word, Obstacle] = {}
    vampires: dict[Word, Persona] = {}
    plans: dict[Word, Text] = {}
    complications: dict[Word, Text] = {}
    chases: dict[Word, Text] = {}
    jobs: dict[Word, Job] = {}

    def over(self, base: "PrisonBook") -> "PrisonBook":
        """The base's obstacles keep their numbers. This book's vampires are handed out first."""
        merged = {table: getattr(base, table) | entries for table, entries in self}
        return PrisonBook.model_construct(**merged | {"vampires": self.vampires | merged["vampires"]})

    def numbered(self, number: int) -> tuple[str, Obstacle]:
        return [*self.obstacles.items()][number - 1]

    def texts(self) -> Iterator[tuple[str, str]]:
        """An obstacle's keys hold its number and not its name, since its omen is public first."""
        for number, obstacle in enumerate(self.obstacles.values(), 1):
            yield from ((f"cells.obstacles.{number}.{field}", text) for field, text in obstacle.texts())
        for table in "plans", "complications", "chases":
            yield from ((f"cells.{table}.{name}", text) for name, text in getattr(self, table).items())
        for table in "vampires", "jobs":
            for name, entry in getattr(self, table).items():
                yield from (
                    (f"cells.{table}.{name}.{key}", text) for key, text in entry if isinstance(text, str)
                )
