"""The lantern: tells each player their role in turn, and tells the room nothing.

A round is not journalled. The roles are, and after a restart the table simply goes round again.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import Literal

from companion.rules.fields import Flag, Model, Seat
from companion.rules.moves import move
from companion.rules.refusal import require

WINDOW = 3.0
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


@dataclass(frozen=True)
class Window:
    dark: bool
    opened: float

    def is_lit(self, now: float) -> bool:
        return any(start <= (now - self.opened) % PERIOD < end for start, end in FLASHES[self.dark])


class Lantern:
    def __init__(self, now: Callable[[], float], glow: Callable[[bool], None]) -> None:
        self._now = now
        self._glow = glow
        self._roles: list[tuple[Seat, bool]] = []
        self._practising = False
        self._window: Window | None = None
        self._held = False
        self._chirped_at = -inf

    @property
    def in_use(self) -> bool:
        return bool(self._roles)

    @property
    def shining(self) -> bool:
        return self._window is not None

    def take_up(self, roles: dict[Seat, bool]) -> None:
        self.put_down()
        self._roles, self._practising = list(roles.items()), True

    @move("lantern_away")
    def put_down(self) -> None:
        self._roles, self._window, self._practising = [], None, False
        self._glow(False)

    @move("lantern_practise")
    def practise(self, dark: Flag) -> None:
        require(self._practising, "lantern.not_now")
        self._window = Window(dark, self._now())

    @move("lantern_pass")
    def pass_round(self) -> None:
        require(self._practising, "lantern.not_now")
        self._practising, self._window = False, None

    def look(self, player: Seat) -> bool:
        """Open this player's window from the tablet, and return their role."""
        require(self.in_use and not self._practising and self._roles[0][0] == player, "lantern.not_now")
        self._open_window()
        return self._roles[0][1]

    def button(self, held: bool) -> None:
        self._held = held
        if held and self.in_use and not self._practising and self._now() >= self._chirped_at + HANDOVER:
            self._open_window()

    def tick(self) -> bool:
        """Drive the LED, and return whether a player's window has just closed."""
        now, window = self._now(), self._window
        if window and now >= window.opened + WINDOW:
            self._window = None
        self._glow(bool(self._window and self._window.is_lit(now) and (self._held or self._practising)))
        closed = window is not None and self._window is None and not self._practising
        if closed:
            del self._roles[0]
            self._chirped_at = now
        return closed

    def public(self) -> LanternView | None:
        if not self.in_use:
            return None
        if self._practising:
            return LanternView(stage="practice", player=None, to_come=len(self._roles))
        stage: Literal["looking", "waiting"] = "looking" if self._window else "waiting"
        return LanternView(stage=stage, player=self._roles[0][0], to_come=len(self._roles) - 1)

    def _open_window(self) -> None:
        self._window = self._window or Window(self._roles[0][1], self._now())
