"""The commands that seat phones. They are no moves, and no undo takes them back."""

from collections.abc import Callable
from dataclasses import replace
from math import inf
from typing import Annotated

from pydantic import Field, StrictStr

from companion.engine.live import Live
from companion.engine.phones import Phones, Request
from companion.rules.fields import Seat
from companion.rules.moves import move
from companion.rules.refusal import Refusal, require
from companion.rules.scene import Cue
from companion.storage.journal import Journal

Key = Annotated[StrictStr, Field(pattern="^[0-9a-f]{64}$")]
MAX_REQUESTS = 20
TURNED_AWAY_SECONDS = 30
SAME_PLAYERS = "again", "journey"
"""These move the party to a new table, and its phones go along."""


class PhoneCommands:
    def __init__(self, journal: Journal, now: Callable[[], float]) -> None:
        self._journal = journal
        self._now = now

    @move("ask_seat")
    def ask(self, live: Live, player: Seat, key: Key, sender: StrictStr = "") -> Live:
        """A sender has one request at a time."""
        phones, state = live.phones, live.position.state
        state.party.traveller(player)
        require(key not in phones.seats, "phones.seated")
        require(not state.roles_dealt or player in phones.freed, "phones.roles_dealt")
        require(self._now() >= phones.turned_away.get(sender, -inf) + TURNED_AWAY_SECONDS, "phones.wait")
        others = [one for one in phones.requests if one.sender != sender and one.key != key]
        requests = (*others, Request(player, key, sender))[-MAX_REQUESTS:]
        return replace(live, phones=replace(phones, requests=requests))

    @move("let_in")
    def let_in(self, live: Live, key: Key) -> Live:
        return self.give(live, self._request(live, key).seat, key)

    @move("turn_away")
    def turn_away(self, live: Live, key: Key) -> Live:
        phones, request = live.phones, self._request(live, key)
        requests = tuple(one for one in phones.requests if one != request)
        turned_away = {**phones.turned_away, request.sender: self._now()}
        return replace(live, phones=replace(phones, requests=requests, turned_away=turned_away))

    @move("give_seat")
    def give(self, live: Live, player: Seat, key: Key) -> Live:
        """Once roles are dealt the whole table is told, since the GM may be playing."""
        phones, state = self.free(live, player).phones, live.position.state
        phones = replace(
            phones,
            seats={**phones.seats, key: player},
            given={**phones.given, player: live.position.revision},
            moved={**phones.moved, player: state.rounds} if state.roles_dealt else phones.moved,
            requests=tuple(one for one in phones.requests if one.seat != player),
            freed=phones.freed - {player},
        )
        return replace(live, phones=phones, cues=(Cue.WARNING,) * state.roles_dealt)

    @move("free_seat")
    def free(self, live: Live, player: Seat) -> Live:
        """Takes the seat back from its phone, and lets another ask for it."""
        phones = live.phones
        live.position.state.party.traveller(player)
        seats = {key: seat for key, seat in phones.seats.items() if seat != player}
        return replace(live, phones=replace(phones, seats=seats, freed=phones.freed | {player}))

    def resume(self, live: Live) -> Live:
        return replace(live, phones=Phones(*self._journal.phones_at(live.position.table)))

    def follow(self, before: Live, after: Live, do: str) -> Live:
        """Keep the phones in step with what a command did to the table, and save them."""
        was, state, phones = before.position.state, after.position.state, after.phones
        if is_new_table := after.position.table != before.position.table:
            places = zip(was.party.seats, state.party.seats, strict=True) if do in SAME_PLAYERS else ()
            seat_now = dict(places)
            phones = Phones({key: seat_now[seat] for key, seat in phones.seats.items() if seat in seat_now})
        if do == "undo" and state.roles_dealt:  # it may bring back a deal that is older than a phone
            newer = [seat for seat, revision in phones.given.items() if revision >= after.position.entry.id]
            moved = {**phones.moved, **dict.fromkeys(newer, state.rounds)}
            after = replace(after, cues=(*after.cues, *[Cue.WARNING] * (moved != phones.moved)))
            phones = replace(phones, moved=moved)
        freed = phones.freed if state.rounds == was.rounds else frozenset()
        phones = replace(
            phones,
            seats={key: seat for key, seat in phones.seats.items() if seat in state.party.seats},
            requests=tuple(
                one
                for one in phones.requests
                if one.seat in state.party.seats and (one.seat in freed or not state.roles_dealt)
            ),
            freed=freed,
        )
        if is_new_table or phones.stored != before.phones.stored:
            self._journal.keep_phones(after.position.table, *phones.stored)
        return replace(after, phones=phones)

    def _request(self, live: Live, key: str) -> Request:
        if (request := live.phones.request_of(key)) is None:
            raise Refusal("phones.not_asking")
        return request
