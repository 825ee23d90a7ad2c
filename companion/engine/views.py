"""The public view, and the snapshot from which every screen and signal is made."""

from dataclasses import dataclass
from math import ceil
from typing import Any, Literal

from pydantic import SerializeAsAny

from companion.camera.tray_input import TrayView
from companion.engine.clock import Clock
from companion.engine.lantern import LanternView
from companion.engine.position import Position
from companion.engine.slot_clock import SlotClock
from companion.rules.fields import CardId, Model, Seat
from companion.rules.game import GameView
from companion.rules.modes.journey import JourneyView
from companion.rules.modes.slot.slot import SlotView
from companion.rules.modes.travel import Sought
from companion.rules.party import Item
from companion.rules.scene import Awaited, Cue, SlotTime
from companion.rules.versions import CannotOpen

Json = dict[str, Any]
Beacon = Literal["dark", "steady", "blinking"]


class Holdings(Model):
    items: list[Item]
    blessings: list[CardId]
    bargains: list[CardId]


class PublicView(Model):
    players: dict[Seat, Holdings]
    reader: Seat | None
    curses: int
    curse_cards: list[CardId]
    fled: bool
    owes: Seat | None
    deck: str
    game: SerializeAsAny[GameView] | None
    journey: JourneyView | None
    sought: Sought | None
    slot: SlotView | None
    awaits: Awaited | None
    lantern: LanternView | None


def public_view(
    position: Position, lantern: LanternView | None = None, slot_time: SlotTime | None = None
) -> Json:
    state, party = position.state, position.state.party
    view = PublicView(
        players={
            seat: Holdings(items=one.items, blessings=one.blessings, bargains=one.bargains)
            for seat, one in party.travellers.items()
        },
        reader=party.reader,
        curses=len(party.curses),
        curse_cards=party.curses,
        fled=party.fled,
        owes=party.owes,
        deck=state.deck,
        game=state.game.public(party) if state.game else None,
        journey=state.journey and state.journey.public(party, in_game=state.game is not None),
        sought=state.sought,
        slot=state.slot and state.slot.public(party, slot_time or SlotTime(), in_game=state.game is not None),
        awaits=state.awaited(),
        lantern=lantern,
    )
    return view.model_dump(mode="json", context=position.names)


def saved_view(position: Position) -> Json:
    """The view of a position that came from storage. Raises CannotOpen if none can be made."""
    try:
        return public_view(position)
    except (LookupError, ArithmeticError, TypeError, ValueError):
        raise CannotOpen("its players or its game do not fit this version") from None


@dataclass(frozen=True)
class Snapshot:
    """Holds no secret, and never changes, so any thread may read it."""

    view: Json
    on_screen: Json
    """The view, or during an unveiling the one before it."""
    unveiling: bool
    revision: int
    undoable: str | None
    clock: Clock | None
    beacon: Beacon
    tray: TrayView
    cues: tuple[Cue, ...]
    cue_number: int
    """Grows when `cues` are new."""
    storage_fault: str | None
    slot_clock: SlotClock | None = None
    not_resumed: str | None = None
    """Why the table that was last in play could not be opened, until another is."""

    @property
    def awaits(self) -> Json | None:
        return None if self.unveiling else self.view["awaits"]

    def view_at(self, now: float) -> Json:
        clock = self.clock and {
            "name": self.clock.countdown.name,
            "seconds_left": ceil(self.clock.left(now)),
            "running": self.clock.running,
        }
        slot_clock = self.slot_clock and {
            "seconds_left": ceil(self.slot_clock.at(now).left),
            "running": self.slot_clock.running,
        }
        return self.view | {"clock": clock, "slot_clock": slot_clock}
