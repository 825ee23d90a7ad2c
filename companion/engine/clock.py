"""A named clock, kept as time left: it never needs to know the date."""

from dataclasses import dataclass, replace
from typing import Self

from companion.rules.scene import Countdown


@dataclass(frozen=True)
class Clock:
    key: str
    countdown: Countdown
    seconds_left: float
    as_of: float
    """The monotonic time at which `seconds_left` was true."""
    paused: bool = False
    brought_back: bool = False
    """Paused by a restart or an undo, and not by anyone's wish."""

    @property
    def running(self) -> bool:
        return not self.paused and not self.countdown.held

    def left(self, now: float) -> float:
        return max(0, self.seconds_left - (now - self.as_of)) if self.running else self.seconds_left

    def elapsed(self, now: float) -> float:
        return max(0, self.countdown.seconds - self.left(now))

    def warning(self, now: float) -> bool:
        return self.left(now) <= self.countdown.warning

    def changed(
        self, now: float, *, paused: bool | None = None, countdown: Countdown | None = None, add: float = 0
    ) -> Self:
        return replace(
            self,
            countdown=countdown or self.countdown,
            # An adjustment never ends the round by itself.
            seconds_left=max(self.left(now) + add, min(self.left(now), 1)),
            as_of=now,
            paused=self.paused if paused is None else paused,
            brought_back=self.brought_back and paused is None,
        )
