"""The build-up before a result. Meanwhile the public sees and hears the table as it was."""

from dataclasses import dataclass

from companion.engine.clock import Clock
from companion.engine.views import TableView
from companion.rules.moment import Moment
from companion.rules.scene import Cue

BUILD_UP = 2.0
UNVEILINGS = (Cue.UNVEIL_GUILTY, Cue.UNVEIL_INNOCENT)


@dataclass(frozen=True)
class Unveiling:
    view: TableView
    clock: Clock | None
    moment: Moment
    ends: float
    held_cues: tuple[Cue, ...] = ()
