"""What the table needs from any game."""

from abc import abstractmethod
from collections.abc import Callable, Collection
from typing import ClassVar, Self

from companion.rules.fields import CardId, Model, Seat
from companion.rules.party import Party
from companion.rules.scene import Awaited, Countdown
from companion.rules.versions import Versioned


class GameView(Model):
    """What the whole table may know. Build it from named fields, never by deleting secrets."""

    name: str
    out: list[Seat]
    result: str | None


class Game(Versioned):
    """A game's whole state, secrets included. Its `@move` methods are its commands."""

    name: str
    """Given a default by each game: it is the `game` of `start`, and names its templates and words."""
    out: list[Seat] = []
    result: str | None = None

    start: ClassVar[Callable[..., Self]]
    """A class method `start(cls, scene, ...)`, whose signature is the rest of the `start` command."""
    players: ClassVar[range]

    @property
    def over(self) -> bool:
        return self.result is not None

    @abstractmethod
    def public(self, party: Party) -> GameView: ...

    def secrets(self) -> Model | None:
        """What a referee sees while holding the control."""
        return None

    def countdown(self) -> Countdown | None:
        return None

    def awaited(self, party: Party) -> Awaited | None:
        return None

    def lantern_roles(self) -> dict[Seat, bool]:
        """Whom the lantern goes round, and whether each has the dark role."""
        return {}

    def cards_in_play(self) -> Collection[CardId]:
        """Cards that are on the table, and so cannot be booked by hand."""
        return ()
