"""Draws that cannot be guessed, and cannot be drawn again."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import TypeVar

Thing = TypeVar("Thing")


@dataclass
class Chance:
    """Each draw follows from the table's secret, the round and the draw's purpose.

    So a reload, a restart or an undo brings the same draw again, and only a new round brings another.
    Give each draw of a round a purpose of its own, such as "roll 7".
    """

    secret: str
    round: int
    draws: dict[str, object] = field(default_factory=dict)

    def roll(self, purpose: str, sides: int) -> int:
        self.draws[purpose] = rolled = self._source(purpose).randint(1, sides)
        return rolled

    def shuffled(self, purpose: str, things: Iterable[Thing]) -> list[Thing]:
        self.draws[purpose] = order = list(things)
        self._source(purpose).shuffle(order)
        return list(order)

    def pick(self, purpose: str, things: Sequence[Thing]) -> Thing:
        self.draws[purpose] = picked = self._source(purpose).choice(things)
        return picked

    def _source(self, purpose: str) -> Random:
        # A text seed goes through SHA-512, so one draw says nothing of another.
        return Random(f"{self.secret}/{self.round}/{purpose}")
