"""What stands between the cells and the night. Each obstacle is a number, which names its words."""

from collections.abc import Collection
from typing import Literal, Self

from companion.rules.chance import Chance
from companion.rules.fields import Model
from companion.rules.games.cells.prices import Prices
from companion.rules.games.cells.vampire import Means
from companion.rules.prison_book import PrisonBook
from companion.rules.refusal import Refusal, require

Tables = Literal["first", "second", "both", "pack"]
TABLES: dict[Tables, slice] = {
    "first": slice(6),
    "second": slice(6, 12),
    "both": slice(None),
    "pack": slice(12, None),
}


class Stretch(Model):
    """The obstacle in hand, or the chase."""

    price: int
    paid: int = 0
    is_new: bool = True
    """Nobody has acted since it began."""
    chase: str | None = None
    ways: list[Means] = []
    """Each is good for one action with no weakness in play."""
    last_way: Means | None = None
    """The one that the latest action took."""
    complication: str | None = None
    """It lasts for one action."""
    was_complicated: bool = False

    @property
    def is_cleared(self) -> bool:
        return self.paid >= self.price

    def way_of(self, using: Collection[Means]) -> Means | None:
        return next((way for way in self.ways if {*using} == {way}), None)

    def has_weakness_for(self, using: Collection[Means]) -> bool:
        return bool(self.complication) or not (self.chase or self.is_cleared or self.way_of(using))

    def pay(self, using: Collection[Means]) -> None:
        """Whoever has been bitten can no longer be charmed."""
        self.last_way, self.complication = self.way_of(using), None
        spent = ("bite", "charm") if self.last_way == "bite" else (self.last_way,)
        self.ways = [way for way in self.ways if way not in spent]
        self.paid += 1


class CourseView(Model):
    met: list[int]
    names: dict[int, str]
    omen: int | None
    """The next obstacle's foreshadowing, once it has been given out."""
    omen_variation: int
    to_come: int
    stretch: Stretch | None


class Course(Model):
    ahead: list[int]
    met: list[int] = []
    names: dict[int, str] = {}
    """Of those that have been met, for their pictures."""
    foreshadowed: bool = False
    omen_variation: int = 0
    stretch: Stretch | None = None
    complications: list[str] = []

    @classmethod
    def rolled(cls, chance: Chance, book: PrisonBook, tables: Tables, length: int) -> Self:
        """Rolling without repeats comes to the same as a shuffle."""
        numbers = range(1, len(book.obstacles) + 1)[TABLES[tables]]
        require(numbers, "cells.none_of_its_own")
        return cls(ahead=chance.shuffled("obstacles", numbers)[:length])

    def foreshadow(self, variation: int) -> None:
        require(self.ahead, "cells.no_obstacle")
        require(not self.foreshadowed, "cells.foreshadowed")
        self.foreshadowed, self.omen_variation = True, variation

    def meet(self, book: PrisonBook, prices: Prices) -> None:
        require(self.ahead, "cells.no_obstacle")
        self.met.append(number := self.ahead.pop(0))
        self.names[number], obstacle = book.numbered(number)
        ways: list[Means] = [*obstacle.ways, "charm", "bite"]
        self.stretch = Stretch(price=prices.by_weight[obstacle.weight - 1], ways=ways)
        self.foreshadowed = False

    def complicate(self, chance: Chance, book: PrisonBook) -> None:
        """None comes twice until all have come."""
        if self.stretch is None:
            raise Refusal("cells.nothing_to_complicate")
        require(not self.stretch.complication, "cells.complicated")
        order = chance.shuffled("complications", book.complications)
        self.complications.append(order[len(self.complications) % len(order)])
        self.stretch.complication, self.stretch.was_complicated = self.complications[-1], True

    def public(self) -> CourseView:
        return CourseView(
            met=self.met,
            names=self.names,
            omen=self.ahead[0] if self.foreshadowed else None,
            omen_variation=self.omen_variation,
            to_come=len(self.ahead),
            stretch=self.stretch,
        )
