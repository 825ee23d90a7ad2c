"""Everything that a command can change, as one value, so that it changes all or nothing."""

from dataclasses import dataclass, field

from companion.engine.clock import Clock
from companion.engine.lantern import Lantern
from companion.engine.position import Position
from companion.rules.scene import Cue, SlotTime


@dataclass(frozen=True)
class Live:
    position: Position = field(default_factory=Position.nobody_seated)
    clock: Clock | None = None
    """The game's."""
    slot_clock: Clock | None = None
    lantern: Lantern = field(default_factory=Lantern)
    cues: tuple[Cue, ...] = ()
    """Those of the last command."""

    @property
    def clocks(self) -> list[Clock]:
        return [clock for clock in (self.clock, self.slot_clock) if clock]

    def slot_time(self, now: float) -> SlotTime:
        clock = self.slot_clock
        return SlotTime(clock.left(now), clock.used(now)) if clock else SlotTime()
