"""The lantern: tells each player their role in turn, and tells the room nothing.

A round is not journalled. The roles are, and after a restart the table simply goes round again.
"""

from dataclasses import dataclass, replace
from math import inf
from typing import Literal, Self

from pydantic import Field

from companion.rules.fields import Model, Seat
from companion.rules.refusal import require

WINDOW, READING = 3.0, 9.0
"""How long a look lasts: at a role alone, and at one that comes with words."""
HANDOVER = 2.0
"""How long the button is dead after a chirp, lest a second press show the next player's role."""
PERIOD = 1.5
# When each signal is lit within its period: long-short for the dark role, short-long for the other.
# Both begin and end together and give the same total light.
FLASHES = {True: ((0.0, 0.6), (0.8, 1.0)), False: ((0.0, 0.2), (0.4, 1.0))}


class LanternView(Model):
    stage: Literal["practice", "waiting", "looking"]
    player: Seat | None
    to_come: int
    by_tablet: bool = Field(exclude_if=lambda by_tablet: not by_tablet)


@dataclass(frozen=True)
class Window:
    dark: bool
    opened: float
    seconds: float = WINDOW

    def is_lit(self, now: float) -> bool:
        return any(start <= (now - self.opened) % PERIOD < end for start, end in FLASHES[self.dark])


@dataclass(frozen=True)
class Lantern:
    """The lantern's way round the table. With no roles left to tell, it is put away."""

    roles: tuple[tuple[Seat, bool], ...] = ()
    """Who is still to look, and whether theirs is the dark role."""
    by_tablet: bool = False
    """The game has more roles than the lantern has signals."""
    practising: bool = False
    window: Window | None = None
    chirped_at: float = -inf

    @classmethod
    def taken_up(cls, roles: dict[Seat, bool], by_tablet: bool = False) -> Self:
        require(roles, "lantern.no_roles")
        return cls(tuple(roles.items()), by_tablet, practising=True)

    @property
    def player(self) -> Seat | None:
        """Whose turn it is to look."""
        return self.roles[0][0] if self.roles and not self.practising else None

    def looked_into(self, now: float, seconds: float = WINDOW) -> Self:
        """With the present player's window open."""
        return replace(self, window=self.window or Window(self.roles[0][1], now, seconds))

    def pressed(self, now: float) -> Self:
        ready = self.player is not None and now >= self.chirped_at + HANDOVER
        return self.looked_into(now) if ready else self

    def at(self, now: float) -> Self:
        """A window that has had its time closes, and the next player is called."""
        if self.window is None or now < self.window.opened + self.window.seconds:
            return self
        if self.practising:
            return replace(self, window=None)
        return replace(self, window=None, roles=self.roles[1:], chirped_at=now)

    def is_lit(self, now: float, button_held: bool) -> bool:
        return bool(self.window and self.window.is_lit(now) and (button_held or self.practising))

    def public(self) -> LanternView | None:
        if not self.roles:
            return None
        if self.practising:
            return LanternView(
                stage="practice", player=None, to_come=len(self.roles), by_tablet=self.by_tablet
            )
        stage: Literal["looking", "waiting"] = "looking" if self.window else "waiting"
        return LanternView(
            stage=stage, player=self.player, to_come=len(self.roles) - 1, by_tablet=self.by_tablet
        )
