"""Sets a table up for slots, and seats each group at a saved table of its own.

The journal knows the seats by their colours. A nickname lives in the position in memory, and nowhere else.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from pydantic import Field, StrictInt, StrictStr, StringConstraints

from companion.decks.model import Deck
from companion.engine.position import Position
from companion.packs.schema import Pack
from companion.rules.content import CODED
from companion.rules.fields import Flag, Names, Seat
from companion.rules.modes.slot.programme import NEEDS, Act, Acts, fitted
from companion.rules.modes.slot.slot import Setup, Slot
from companion.rules.moves import move
from companion.rules.party import Party
from companion.rules.refusal import Malformed, Refusal, require
from companion.rules.state import State
from companion.rules.versions import CannotOpen
from companion.storage.journal import Journal

if TYPE_CHECKING:
    from companion.engine.handler import CommandHandler

SEATS = {
    "red": "●", "blue": "■", "yellow": "★", "green": "▲", "purple": "◆",
    "orange": "✚", "white": "◐", "pink": "✿", "teal": "▼", "brown": "✱",
}  # fmt: skip
# Together with a symbol and brackets they are a name of at most 40 characters.
MAX_COLOUR, MAX_NICKNAME = 15, 20

Nickname = Annotated[str, StringConstraints(strict=True, strip_whitespace=True, max_length=MAX_NICKNAME)]


class SlotCommands:
    def __init__(
        self, handler: "CommandHandler", decks: Callable[[str], Deck], new_secret: Callable[[], str]
    ) -> None:
        self._handler = handler
        self._decks = decks
        self._new_secret = new_secret

    @move("slots")
    def set_up(
        self,
        programme: StrictStr | None = None,
        play: Acts | None = None,
        minutes: Annotated[StrictInt, Field(ge=5, le=120)] = 20,
        practice: Flag = True,
        deck: StrictStr | None = None,
        new_day: Flag = False,
    ) -> None:
        """With one of the pack's programmes, or with the GM's own list to `play`."""
        handler, now = self._handler, self._handler.position.state
        require(not now.slot or now.slot.winding_up, "slot.under_way")
        pack, cards = handler.pack_versions.chosen, self._decks(deck or now.deck)
        require(cards.cards and not cards.gone, "table.unknown_deck", name=cards.name)
        acts = _acts_of(pack, programme, play, practice)
        require(fitted(dict(enumerate(acts)), 60 * minutes), "slot.nothing_fits", minutes=minutes)
        fewest, most = _room_for(acts, cards)
        last = last_slot(handler.journal)
        day, group = (last.setup.day, last.group) if last else (1, 0)
        if new_day and group:
            day, group = day + 1, 0
        setup = Setup(programme=programme, acts=acts, minutes=minutes, fewest=fewest, most=most, day=day)
        state = State(slot=Slot(setup=setup, group=group), deck=cards.name, edition=pack.edition)
        handler.pack_versions.keep(state)
        self._open("slots", state, Names())

    @move("group")
    def seat_a_group(self, players: StrictInt) -> None:
        handler, last = self._handler, self._handler.position.state
        if last.slot is None:
            raise Refusal("slot.not_set_up")
        require(last.slot.winding_up, "slot.under_way")
        fewest, most = last.slot.setup.fewest, last.slot.setup.most
        require(fewest <= players <= most, "game.players", fewest=fewest, most=most)
        say = handler.pack_version.words.say
        colours = [f"{say(f'slot.seats.{colour}')[:MAX_COLOUR]} {symbol}" for colour, symbol in SEATS.items()]
        # An older group's table may have been opened again, and the numbers must go on from the newest.
        newest = last_slot(handler.journal) or last.slot
        setup = last.slot.setup.model_copy(update={"day": newest.setup.day})
        slot = Slot(setup=setup, group=newest.group + 1, players=players, stage="games")
        state = State(party=Party.seated([*range(players)]), slot=slot, deck=last.deck, edition=last.edition)
        self._open("group", state, Names(dict(enumerate(colours))))
        handler.slot_timekeeper.resume()

    @move("nickname")
    def nickname(self, player: Seat, name: Nickname = "") -> None:
        position = self._handler.position
        require(position.state.slot, "slot.not_set_up")
        position.state.party.traveller(player)
        self._know(position.names.nicknames | {player: name})

    def forget_who_has_left(self) -> None:
        self._know(self._handler.position.names.nicknames)

    def _know(self, nicknames: dict[int, str]) -> None:
        position = self._handler.position
        seated = {
            seat: name for seat, name in nicknames.items() if name and seat in position.state.party.seats
        }
        self._handler.position = replace(position, names=replace(position.names, nicknames=seated))

    def _open(self, do: str, state: State, names: Names) -> None:
        journal, last = self._handler.journal, self._handler.position
        table = journal.new_table(self._new_secret())
        journal.keep_names(table, names)
        journal.append(table, {"do": do}, {}, state)
        if last.state.slot:
            journal.put_last(last.table)  # a day's groups would bury the saved journeys
        self._handler.go_back_to(Position.saved(journal, table))


def colour_of(name: str) -> str:
    """By the first symbol in a seat's name: a nickname may hold others."""
    colours = {symbol: colour for colour, symbol in SEATS.items()}
    return next((colours[letter] for letter in name if letter in colours), "")


def last_slot(journal: Journal) -> Slot | None:
    for table in reversed(journal.tables_begun_by("slots", "group")):
        with suppress(CannotOpen):
            return journal.head(table)[1].state.slot
    return None


def _acts_of(pack: Pack, programme: str | None, play: tuple[Act, ...] | None, practice: bool) -> list[Act]:
    if programme is not None and play is None:
        require(programme in pack.programmes, "slot.unknown_programme", name=programme[:80])
        play = pack.programmes[programme].play
    elif programme is None and play is not None:
        play = tuple(act.model_copy(update={"practice": True}) for act in play)
    else:
        raise Malformed('Give either "programme" or "play".')
    for act in play:
        require(
            act.game in NEEDS or act.game in pack.encounters, "journey.unknown_encounter", name=act.game[:80]
        )
    return [act.model_copy(update={"practice": act.practice and practice}) for act in play]


def _room_for(acts: list[Act], deck: Deck) -> tuple[int, int]:
    """The fewest and the most who can play every act."""
    fewest = max(act.needs.players[0] for act in acts)
    most = min(act.needs.players[-1] for act in acts)
    if any(act.game in CODED for act in acts):
        most = min(most, len(deck.cards) - 1)  # a card each, and the other role's
    require(fewest <= most, "slot.small_deck", cards=len(deck.cards), wanted=fewest + 1)
    return fewest, most
