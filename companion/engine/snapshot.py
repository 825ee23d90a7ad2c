"""The snapshot from which every screen and signal is made."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Literal

from companion.camera.tray_input import TrayView
from companion.decks.model import Deck
from companion.engine.box_status import BoxStatus
from companion.engine.clock import Clock
from companion.engine.phones import Phones
from companion.engine.script import Caption, Script, Sentence, Step
from companion.engine.telling import Telling
from companion.engine.views import Json, TableView, as_json
from companion.packs.schema import Pack
from companion.packs.versions import PackVersion
from companion.rules.fields import Names, Seat
from companion.rules.game import Viewer
from companion.rules.moment import Figure
from companion.rules.scene import Awaited, Cue
from companion.storage.hosting_settings import Hosting, Output
from companion.text.translation import gettext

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
    stopwatch: Clock | None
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
    script: Script
    telling: Telling
    hosting: Hosting
    phones: Phones
    with_secrets: Collection[Seat]
    """The seats whose card or role the box knows."""
    rounds: int

    @property
    def on_phones(self) -> list[Seat]:
        return [seat for seat in self.public.players if seat in self.phones.seats.values()]

    @property
    def moved_seats(self) -> list[Seat]:
        """Those that were given to a phone in this round, after its roles were dealt."""
        return [
            seat
            for seat in self.public.players
            if self.public.game and self.phones.moved.get(seat) == self.rounds
        ]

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
    def camera_may_read(self) -> bool:
        return self.awaits is not None and (self.box.camera.window or not self.awaits.face_down)

    @property
    def may_void(self) -> bool:
        game = self.views[Viewer.GM].game
        return self.unveiling or (game is not None and game.result is None)

    @property
    def narration(self) -> Sentence | None:
        """What the narrator is saying."""
        return self.telling.current if self.hosting.narrator and not self.telling.paused else None

    @property
    def on_stage(self) -> tuple[list[Caption], Figure | None]:
        """What the display shows. What will stay on it builds up a paragraph at a time."""
        if self.telling.current is None or self.telling.paused:
            return self.script.at_rest
        caption, figure = self.script.sentences[self.telling.current]
        resting = self.script.at_rest[0]
        return resting[: resting.index(caption) + 1] if caption in resting and caption.kind != "story" else [
            caption
        ], figure

    @property
    def output(self) -> Output:
        """Where the sound plays: the chosen place, or else the first that is there."""
        there = {"speaker": self.box.has_speaker, "hdmi": self.box.has_screen}
        wanted: tuple[Output | None, ...] = self.hosting.output, "speaker", "hdmi"
        return next((output for output in wanted if output and there.get(output, True)), "tablet")

    @property
    def loops(self) -> list[str]:
        """The place's bed, and the heartbeat under a clock's last seconds."""
        clock, script = self.clock, self.script
        is_beating = self.beacon == "blinking" and clock is not None and clock.countdown.warning_sounds
        loops = [script.bed] * (script.moment.place != "hearth") + ["heartbeat"] * is_beating
        return loops if self.hosting.sound else []

    @property
    def press(self) -> Step | None:
        """What the table button would do now."""
        step, clock, telling = self.script.step, self.clock, self.telling
        if self.unveiling or (self.public.lantern and not step):
            return None
        if clock and clock.paused:
            return Step(gettext("Resume"), {"do": "resume"}, None)
        if self.hosting.narrator and telling.paused:
            return Step(gettext("Resume"), {"do": "narration", "action": "resume"}, None)
        if (
            self.narration
            and not clock
            and (step is None or self.script.sentences[self.narration][0].kind != "ask")
        ):
            return Step(gettext("Skip"), {"do": "narration", "action": "skip"}, None)
        return step or (Step(gettext("Pause"), {"do": "pause"}, None) if clock and clock.running else None)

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
            "phones": [*map(self.names.shown, self.on_phones)],
            "phones_moved": [*map(self.names.shown, self.moved_seats)],
            "language": self.hosting.language,
            "narrator": self.hosting.narrator,
            "narration": self.narration and {"text": self.narration.text},
        }


def _time_on(clock: Clock, now: float) -> Json:
    return {"seconds_left": ceil(clock.left(now)), "running": clock.running}
