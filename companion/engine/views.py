"""What a viewer may know of a table. It holds seats, which become names as it leaves the process."""

from typing import Any

from pydantic import SerializeAsAny

from companion.engine.lantern import LanternView
from companion.rules.fields import CardId, Model, Names, Seat
from companion.rules.game import GameView, Viewer
from companion.rules.modes.free_play import FreePlay, Sought
from companion.rules.modes.journey import JourneyView
from companion.rules.modes.practice import PracticeView
from companion.rules.modes.slot.views import SlotView
from companion.rules.party import Item, Need
from companion.rules.scene import Awaited, SlotTime
from companion.rules.state import State

Json = dict[str, Any]


class Holdings(Model):
    items: list[Item]
    blessings: list[CardId]
    bargains: list[CardId]


class TableView(Model):
    players: dict[Seat, Holdings]
    reader: Seat | None
    curses: int
    curse_cards: list[CardId]
    fled: bool
    owes: Seat | None
    needs: list[Need]
    met: list[str]
    deck: str
    game: SerializeAsAny[GameView] | None
    journey: JourneyView | None
    sought: Sought | None
    slot: SlotView | None
    practice: PracticeView | None
    awaits: Awaited | None
    lantern: LanternView | None


def view_of(
    state: State,
    viewer: Viewer,
    lantern: LanternView | None = None,
    slot_time: SlotTime | None = None,
    deck_name: str | None = None,
) -> TableView:
    party, in_game = state.party, state.game is not None
    return TableView(
        players={
            seat: Holdings(items=one.items, blessings=one.blessings, bargains=one.bargains)
            for seat, one in party.travellers.items()
        },
        reader=party.reader,
        curses=len(party.curses),
        curse_cards=party.curses,
        fled=party.fled,
        owes=party.owes,
        needs=party.needs,
        met=party.met,
        deck=deck_name or state.deck,
        game=state.game.view_for(party, viewer) if state.game else None,
        journey=state.journey and state.journey.public(party, in_game),
        sought=state.mode.sought if isinstance(state.mode, FreePlay) else None,
        slot=state.slot and state.slot.public(party, slot_time or SlotTime(), in_game),
        practice=state.mode.practice and state.mode.practice.public(party.seats),
        awaits=state.awaited(),
        lantern=lantern,
    )


def as_json(view: Model, names: Names) -> Json:
    """For a template or a reply, with names in place of seats."""
    return view.model_dump(mode="json", context=names)
