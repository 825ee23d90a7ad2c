"""Everything that a command can change, as one value, so that it changes all or nothing."""

from dataclasses import dataclass, field

from companion.engine.clock import Clock
from companion.engine.lantern import Lantern
from companion.engine.phones import Phones
from companion.engine.position import Position
from companion.engine.telling import Telling
from companion.rules.scene import Cue, SlotTime
from companion.storage.hosting_settings import Hosting


@dataclass(frozen=True)
class Tap:
    """A command that changed something outside the journal's entries. It is remembered until a restart."""

    label: str
    before: "Live"
    after: "Live"
    at: float


@dataclass(frozen=True)
class Live:
    position: Position = field(default_factory=Position.nobody_seated)
    clock: Clock | None = None
    """The game's."""
    slot_clock: Clock | None = None
    stopwatch: Clock | None = None
    lantern: Lantern = field(default_factory=Lantern)
    roles_untold: bool = False
    """The lantern set out in this round, and has never got all the way round."""
    phones: Phones = field(default_factory=Phones)
    hosting: Hosting = field(default_factory=Hosting)
    telling: Telling = field(default_factory=Telling)
    taps: tuple[Tap, ...] = ()
    cues: tuple[Cue, ...] = ()
    """Those of the last command."""

    @property
    def clocks(self) -> list[Clock]:
        return [clock for clock in (self.clock, self.slot_clock, self.stopwatch) if clock]

    @property
    def last_tap(self) -> Tap | None:
        """The newest, if no move has been made since."""
        here = self.position.table, self.position.entry.id
        made_here = (
            tap for tap in self.taps[::-1] if (tap.after.position.table, tap.after.position.entry.id) == here
        )
        return next(made_here, None)

    def slot_time(self, now: float) -> SlotTime:
        clock = self.slot_clock
        return SlotTime(clock.left(now), clock.used(now)) if clock else SlotTime()
