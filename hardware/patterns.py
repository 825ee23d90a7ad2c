"""Patterns of light and sound, and the order in which they play."""

from collections import deque
from dataclasses import dataclass
from itertools import cycle
from math import inf

BACKLOG = 12
"""Patterns that may wait their turn. Past that the oldest is dropped, since its moment has gone."""


@dataclass(frozen=True)
class Beat:
    """For `seconds`, the beacon is lit or dark and the buzzer sounds `tone` (in Hz) or is silent."""

    seconds: float
    light: bool = False
    tone: int | None = None


Pattern = tuple[Beat, ...]


class Playlist:
    """Queued patterns in order, and the resting pattern whenever there are none."""

    def __init__(self) -> None:
        self.resting: Pattern = ()
        self.playing = False
        self._queue: deque[Pattern] = deque(maxlen=BACKLOG)
        self._beats: deque[Beat] = deque()
        self.rest_on(())

    def add(self, pattern: Pattern) -> None:
        if pattern:
            self._queue.append(pattern)

    def rest_on(self, pattern: Pattern) -> None:
        self.resting = pattern
        lights = {beat.light for beat in pattern}
        blink = [Beat(beat.seconds, beat.light) for beat in pattern]
        steady = [Beat(inf, light=any(lights))]
        self._resting_beats = cycle(blink if len(lights) > 1 else steady)

    def next_beat(self) -> Beat:
        if not self._beats and self._queue:
            self._beats.extend(self._queue.popleft())
            self.rest_on(self.resting)  # a blink starts from its first beat once the queue has played
        self.playing = bool(self._beats)
        return self._beats.popleft() if self.playing else next(self._resting_beats)
