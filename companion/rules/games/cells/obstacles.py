"""What stands between the cells and the night. Each obstacle is a number, which names its words."""

from typing import Literal, Self

from companion.rules.chance import Chance
from companion.rules.fields import Model
from companion.rules.refusal import require

Tables = Literal["first", "second", "both"]
TABLES: dict[Tables, range] = {"first": range(1, 7), "second": range(7, 13), "both": range(1, 13)}


class CourseView(Model):
    met: list[int]
    omen: int | None
    """The next obstacle's foreshadowing, once it has been given out."""
    to_come: int


class Course(Model):
    ahead: list[int]
    met: list[int] = []
    foreshadowed: bool = False

    @classmethod
    def rolled(cls, chance: Chance, tables: Tables, length: int) -> Self:
        """Rolling without repeats comes to the same as a shuffle."""
        return cls(ahead=chance.shuffled("obstacles", TABLES[tables])[:length])

    def foreshadow(self) -> None:
        require(self.ahead, "cells.no_obstacle")
        require(not self.foreshadowed, "cells.foreshadowed")
        self.foreshadowed = True

    def meet(self) -> None:
        require(self.ahead, "cells.no_obstacle")
        self.met.append(self.ahead.pop(0))
        self.foreshadowed = False

    def public(self) -> CourseView:
        omen = self.ahead[0] if self.foreshadowed else None
        return CourseView(met=self.met, omen=omen, to_come=len(self.ahead))
