"""The snapshot from which every screen and signal is made."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Literal

from companion.camera.tray_input import TrayView
from companion.decks.model import Deck
from companion.engine.box_status import BoxStatus
from companion.engine.clock import Clock
from companion.engine.views import Json, TableView, as_json
from companion.packs.schema import Pack
from companion.packs.versions import PackVersion
from companion.rules.fields import Names
from companion.rules.game import Viewer
from companion.rules.scene import Awaited, Cue

Beacon = Literal["dark", "steady", "blinking"]


@dataclass(frozen=True)
class Undo:
    """What the Undo button would do. Pass the texts to `gettext`."""

    label: str
    warning: str | None = None


@dataclass(frozen=True)
class Snapshot:
    """The table at one moment. It holds no secret and never changes, so any thread may read it."""

    views: Mapping[Viewer, TableView]
    """During an unveiling, the public's is the one from before it."""
    names: Names
    table: int
    revision: int
    undo: Undo | None
    unveiling: bool
    game_on: bool
    """`State.game_on`, and also for as long as its result is being unveiled."""
    setting_up: bool
    title_key: str | None
    """Of the game."""
    roles_untold: bool
    clocks: Mapping[Viewer, Clock | None]
    """The game's. During an unveiling, the public's is the one from before it."""
    slot_clock: Clock | None
    beacon: Beacon
    tray: TrayView
    cues: tuple[Cue, ...]
    cue_number: int
    """Grows when `cues` are new."""
    pack_version: PackVersion
    chosen_pack: Pack
    pack_broken: bool
    storage_fault: str | None
    not_resumed: str | None
    """Why the table that was last in play could not be opened, until another is."""
    box: BoxStatus

    @property
    def public(self) -> TableView:
        return self.views[Viewer.PUBLIC]

    @property
    def clock(self) -> Clock | None:
        return self.clocks[Viewer.PUBLIC]

    @property
    def deck(self) -> Deck:
        return self.pack_version.links.deck

    @property
    def awaits(self) -> Awaited | None:
        return None if self.unveiling else self.public.awaits

    @property
    def may_void(self) -> bool:
        game = self.views[Viewer.GM].game
        return self.unveiling or (game is not None and game.result is None)

    @cached_property
    def view(self) -> Json:
        """The GM's view as JSON, without the clocks."""
        return as_json(self.views[Viewer.GM], self.names)

    @cached_property
    def on_screen(self) -> Json:
        """The public's view as JSON, without the clocks."""
        return as_json(self.public, self.names)

    def view_at(self, now: float, viewer: Viewer) -> Json:
        """The view as the API gives it."""
        clock = None
        if game_clock := self.clocks[viewer]:
            hidden = {"seconds_left": None} if game_clock.countdown.hidden and viewer is Viewer.PUBLIC else {}
            clock = {"name": game_clock.countdown.name, **_time_on(game_clock, now), **hidden}
        slot_clock = self.slot_clock and _time_on(self.slot_clock, now)
        return (self.view if viewer is Viewer.GM else self.on_screen) | {
            "clock": clock,
            "slot_clock": slot_clock,
        }


def _time_on(clock: Clock, now: float) -> Json:
    return {"seconds_left": ceil(clock.left(now)), "running": clock.running}
