"""The one kind of clock. It is named, and kept as time left, so it never needs to know the date."""

from dataclasses import dataclass, replace
from typing import Self

from companion.rules.scene import Countdown


@dataclass(frozen=True)
class Clock:
    table: int
    key: str
    """Its name in the journal."""
    countdown: Countdown
    seconds_left: float
    seconds_used: float
    as_of: float
    """The monotonic time at which those two were true."""
    paused: bool = False
    brought_back: bool = False
    """Paused by a restart or an undo, and not by a person."""

    @property
    def running(self) -> bool:
        return not self.paused and not self.countdown.held

    def left(self, now: float) -> float:
        return max(0, self.seconds_left - self._passed(now))

    def used(self, now: float) -> float:
        """How long it has run. Pauses and adjustments do not count, and overtime does."""
        return self.seconds_used + self._passed(now)

    def warning(self, now: float) -> bool:
        return self.left(now) <= self.countdown.warning

    def at(self, now: float) -> Self:
        return replace(self, seconds_left=self.left(now), seconds_used=self.used(now), as_of=now)

    def with_pause(self, now: float, paused: bool) -> Self:
        return replace(self.at(now), paused=paused, brought_back=False)

    def adjusted(self, now: float, seconds: float, at_least: float = 0) -> Self:
        """With this much more time left. It is never cut below `at_least` seconds."""
        left = max(self.left(now) + seconds, min(self.left(now), at_least))
        if self.countdown.counts_up:  # a stopwatch's reading is its time used, and never below nought
            left = min(left, self.countdown.seconds)
            return replace(self, seconds_left=left, seconds_used=self.countdown.seconds - left, as_of=now)
        return replace(self.at(now), seconds_left=left)

    def _passed(self, now: float) -> float:
        return now - self.as_of if self.running else 0
