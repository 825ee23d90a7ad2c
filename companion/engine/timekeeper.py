"""Keeps the clock that the game asks for, and its time left in the journal."""

from collections.abc import Callable
from typing import Annotated

from pydantic import Field, StrictInt

from companion.engine.clock import Clock
from companion.engine.position import Position
from companion.rules.moves import move
from companion.rules.refusal import Refusal
from companion.storage.journal import Journal

SAVE_EVERY = 1.0


class Timekeeper:
    """Time left is kept beside the entries, not in them, so an undo never gives or takes time."""

    def __init__(self, journal: Journal, now: Callable[[], float]) -> None:
        self.clock: Clock | None = None
        self._journal = journal
        self._now = now
        self._table = 0
        self._saved_at = now()

    @property
    def elapsed(self) -> float:
        return self.clock.elapsed(self._now()) if self.clock else 0

    @property
    def ran_out(self) -> bool:
        return self.clock is not None and self.clock.running and self.clock.left(self._now()) == 0

    @property
    def save_is_due(self) -> bool:
        return self.clock is not None and self.clock.running and self._now() >= self._saved_at + SAVE_EVERY

    def follow(self, position: Position, *, going_back: bool, resume: bool = False) -> None:
        """A clock met by going back (an undo, a restart) is paused where it was. A new one runs."""
        countdown, now = position.state.countdown(), self._now()
        key = countdown and f"{position.state.rounds}:{countdown.name}"
        if self.clock and (self._table, self.clock.key) == (position.table, key):
            self.clock = self.clock.changed(now, countdown=countdown, paused=False if resume else None)
            return
        self.save()
        self._table, self.clock = position.table, None
        if countdown and key:
            left = self._journal.seconds_left(position.table, key) if going_back else None
            # A clock that had run out comes back whole, or resuming it would only end it again.
            seconds = left or countdown.seconds
            self.clock = Clock(key, countdown, seconds, now, paused=going_back, brought_back=going_back)
            if not going_back:
                self.save()

    def save(self) -> None:
        self._saved_at = self._now()
        if self.clock:
            self._journal.keep_seconds_left(self._table, self.clock.key, self.clock.left(self._now()))

    @move("pause")
    def pause(self) -> None:
        self.clock = self._required().changed(self._now(), paused=True)
        self.save()

    def resume(self) -> None:
        self.clock = self._required().changed(self._now(), paused=False)

    @move("adjust")
    def adjust(self, seconds: Annotated[StrictInt, Field(ge=-3600, le=3600)]) -> None:
        self.clock = self._required().changed(self._now(), add=seconds)
        self.save()

    def _required(self) -> Clock:
        if self.clock is None:
            raise Refusal("clock.none")
        return self.clock
