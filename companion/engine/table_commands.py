"""The commands that seat, open and undo a table. They are no moves of any game."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from pydantic import Field, StrictInt, StrictStr

from companion.decks.model import Deck
from companion.engine.live import Live
from companion.engine.position import Position
from companion.engine.slot_seats import MAX_NICKNAME
from companion.engine.taps import take_back
from companion.rules.fields import Flag, Name, Names, Seat
from companion.rules.moves import move
from companion.rules.party import Party
from companion.rules.refusal import require
from companion.rules.state import State
from companion.rules.versions import CannotOpen
from companion.storage.integrity import CorruptFile
from companion.storage.journal import Journal
from companion.text.translation import N_

TABLES_REMEMBERED = 200


def require_playable(deck: Deck) -> None:
    require(deck.cards and not deck.gone, "table.unknown_deck", name=deck.name)


class TableCommands:
    def __init__(
        self,
        journal: Journal,
        deck_named: Callable[[str], Deck],
        now: Callable[[], float],
        new_secret: Callable[[], str],
    ) -> None:
        self._journal = journal
        self._deck_named = deck_named
        self._now = now
        self._new_secret = new_secret

    @move("seat")
    def seat(self, live: Live, players: Annotated[list[Name], Field(max_length=100)]) -> Live:
        return replace(live, position=self._seated(players, live.position.state.deck))

    @move("again", undo=N_("moving to a new table"))
    def seat_again(self, live: Live, deck: StrictStr | None = None) -> Live:
        """The same players at a new table. The old one stays saved, and what outlasts a game comes along."""
        state, names = live.position.state, live.position.names
        if chosen := self._deck_named(deck) if deck else None:
            require_playable(chosen)
        players = [names.by_seat[seat] for seat in state.party.seats]
        return replace(
            live,
            position=self._seated(players, chosen.id if chosen else state.deck, state.party),
        )

    @move("open", undo=N_("opening this table"))
    def open_saved(self, live: Live, table: Annotated[StrictInt, Field(ge=0, lt=2**63)]) -> Live:
        position = Position.saved(self._journal, table)
        self._journal.open_table(table)
        return replace(live, position=position)

    @move("undo")
    def undo(self, live: Live, tap: Flag = False) -> Live:
        """Take back the last move. With `tap`, as the page sends it, a pause or a rename counts too.

        The page says what it will take back, so a secret move does not.
        """
        if live.position.state.secret_moves and not tap:
            return replace(live, position=live.position.without_the_last_secret_move(self._journal))
        if tap and live.last_tap:
            return take_back(live.last_tap, live, self._journal, self._now())
        if live.position.is_new_group:
            return replace(live, position=self._without_the_group(live.position.table))
        return replace(live, position=live.position.undone(self._journal))

    @move("rename", undo=N_("the new name"))
    def rename(self, live: Live, player: Seat, name: Name) -> Live:
        """Rename a player. In a slot it sets a nickname, so that no name is stored."""
        position = live.position
        if position.state.slot:
            position.state.party.traveller(player)
            return replace(live, position=position.nicknamed({player: name[:MAX_NICKNAME].strip()}))
        return replace(live, position=position.renamed(self._journal, player, name))

    def _without_the_group(self, table: int) -> Position:
        """Go back to the slot's table from before it. The group then counts in no report."""
        earlier = [one for one in self._journal.own_slot_tables() if one < table]
        require(earlier, "table.nothing_to_undo")
        self._journal.withdraw(table)
        self._journal.open_table(earlier[-1])
        return Position.saved(self._journal, earlier[-1])

    def _last_party_of(self, players: list[str]) -> Party | None:
        """At the latest saved table where most of these players sat."""
        for table in self._journal.tables(most=TABLES_REMEMBERED):
            names = self._journal.names_at(table)
            if 2 * sum(bool(names.namesakes(player)) for player in players) > len(players):
                with suppress(CannotOpen, CorruptFile):
                    return self._journal.head(table)[1].state.party
        return None

    def _seated(self, players: list[str], deck: str, as_before: Party | None = None) -> Position:
        names = Names()
        party = Party.seated([names.admit(name) for name in players])
        if group := as_before or self._last_party_of(players):
            party.encountered, party.journeys = group.encountered, group.journeys
        if as_before:
            party.needs, party.met = as_before.needs, as_before.met
            for traveller, before in zip(
                party.travellers.values(), as_before.travellers.values(), strict=True
            ):
                traveller.keepsakes = before.keepsakes
        command = {"do": "seat", "players": party.seats}
        return Position.new(self._journal, command, State(party=party, deck=deck), names, self._new_secret())
