"""The slot's clock. Like a game's it is kept beside the entries, as time left, and comes back paused."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Self

from pydantic import Field, StrictInt

from companion.engine.position import Position
from companion.rules.moves import move
from companion.rules.refusal import Refusal
from companion.rules.scene import SlotTime
from companion.storage.journal import Journal

SAVE_EVERY = 1.0
LEFT, USED = "slot", "slot used"


@dataclass(frozen=True)
class SlotClock:
    table: int
    time: SlotTime
    as_of: float
    running: bool = False

    def at(self, now: float) -> SlotTime:
        passed = now - self.as_of if self.running else 0
        return SlotTime(max(0, self.time.left - passed), self.time.used + passed)

    def changed(self, now: float, *, running: bool, add: float = 0) -> Self:
        left, used = self.at(now)
        return replace(self, time=SlotTime(max(0, left + add), used), as_of=now, running=running)


class SlotTimekeeper:
    def __init__(self, journal: Journal, now: Callable[[], float]) -> None:
        self.clock: SlotClock | None = None
        self._journal = journal
        self._now = now

    @property
    def time(self) -> SlotTime:
        return self.clock.at(self._now()) if self.clock else SlotTime()

    @property
    def ran_out(self) -> bool:
        """Since it was last saved."""
        return self.clock is not None and self.clock.time.left > 0 and self.time.left == 0

    @property
    def save_is_due(self) -> bool:
        clock = self.clock
        return (
            clock is not None and clock.running and (self.ran_out or self._now() >= clock.as_of + SAVE_EVERY)
        )

    def follow(self, position: Position) -> None:
        slot, table = position.state.slot, position.table
        seated = slot is not None and slot.stage != "free"
        if self.clock and seated and self.clock.table == table:
            return
        self.save()
        self.clock = None
        if slot and seated:
            left, used = (self._journal.seconds_left(table, name) for name in (LEFT, USED))
            time = SlotTime(60 * slot.setup.minutes if left is None else left, used or 0)
            self.clock = SlotClock(table, time, self._now())

    def save(self) -> None:
        if self.clock:
            self._set(running=self.clock.running)

    @move("slot_pause")
    def pause(self) -> None:
        self._set(running=False)

    def resume(self) -> None:
        self._set(running=True)

    @move("slot_adjust")
    def adjust(self, seconds: Annotated[StrictInt, Field(ge=-3600, le=3600)]) -> None:
        self._set(running=bool(self.clock and self.clock.running), add=seconds)

    def _set(self, running: bool, add: float = 0) -> None:
        if self.clock is None:
            raise Refusal("clock.none")
        self.clock = self.clock.changed(self._now(), running=running, add=add)
        for name, seconds in zip((LEFT, USED), self.clock.time, strict=True):
            self._journal.keep_seconds_left(self.clock.table, name, seconds)
