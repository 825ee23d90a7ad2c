"""Sets a table up for slots, and seats each group at a saved table of its own."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from pydantic import Field, StrictInt, StrictStr, StringConstraints

from companion.decks.model import Deck
from companion.engine.live import Live
from companion.engine.position import Position
from companion.engine.slot_seats import MAX_NICKNAME, seat_names
from companion.engine.table_commands import require_playable
from companion.packs.schema import Pack
from companion.packs.versions import PackVersions
from companion.rules.fields import Flag, Names, Seat
from companion.rules.games import GAMES
from companion.rules.modes.slot.mode import Slot
from companion.rules.modes.slot.programme import Act, Acts, fitted
from companion.rules.modes.slot.views import Setup
from companion.rules.moves import move
from companion.rules.party import MAX_TRAVELLERS, Party
from companion.rules.refusal import Malformed, Refusal, require
from companion.rules.state import State
from companion.rules.versions import CannotOpen
from companion.storage.journal import Journal
from companion.text.translation import N_, gettext

Nickname = Annotated[str, StringConstraints(strict=True, strip_whitespace=True, max_length=MAX_NICKNAME)]


class SlotCommands:
    def __init__(
        self,
        journal: Journal,
        packs: PackVersions,
        deck_named: Callable[[str], Deck],
        new_secret: Callable[[], str],
    ) -> None:
        self._journal = journal
        self._packs = packs
        self._deck_named = deck_named
        self._new_secret = new_secret

    @move("slots", undo=N_("setting up the slots"))
    def set_up(
        self,
        live: Live,
        programme: StrictStr | None = None,
        play: Acts | None = None,
        minutes: Annotated[StrictInt, Field(ge=5, le=120)] = 20,
        practice: Flag = True,
        deck: StrictStr | None = None,
        new_day: Flag = False,
    ) -> Live:
        """With one of the pack's programmes, or with the GM's own list to `play`."""
        now = live.position.state
        require(not now.slot or now.slot.winding_up, "slot.under_way")
        pack, cards = self._packs.chosen, self._deck_named(deck) if deck else self._packs.of(now).links.deck
        require_playable(cards)
        acts = _acts_of(pack, programme, play, practice)
        require(fitted(dict(enumerate(acts)), 60 * minutes), "slot.nothing_fits", minutes=minutes)
        fewest, most = _room_for(acts, cards)
        last = self._newest_slot()
        day, group = (last.setup.day, last.group) if last else (1, 0)
        if new_day and group:
            day, group = day + 1, 0
        setup = Setup(programme=programme, acts=acts, minutes=minutes, fewest=fewest, most=most, day=day)
        state = State(mode=Slot(setup=setup, group=group), deck=cards.id, edition=pack.edition)
        return self._open(live, "slots", state, Names())

    @move("group")
    def seat_a_group(self, live: Live, players: StrictInt) -> Live:
        last = live.position.state
        if last.slot is None:
            raise Refusal("slot.not_set_up")
        require(last.slot.winding_up, "slot.under_way")
        last.slot.setup.require_room_for(players)
        _require_installed(last.slot.setup.acts, self._packs.of(last).links.pack)
        # An older group's table may have been opened again, and the numbers must go on from the newest.
        newest = self._newest_slot() or last.slot
        setup = last.slot.setup.model_copy(update={"day": newest.setup.day})
        slot = Slot(setup=setup, group=newest.group + 1, players=players, stage="games")
        state = State(party=Party.seated([*range(players)]), mode=slot, deck=last.deck, edition=last.edition)
        return self._open(live, "group", state, seat_names(self._packs.of(last).words))

    @move("nickname", undo=N_("the nickname"))
    def nickname(self, live: Live, player: Seat, name: Nickname = "") -> Live:
        require(live.position.state.slot, "slot.not_set_up")
        live.position.state.party.traveller(player)
        return replace(live, position=live.position.nicknamed({player: name}))

    def _open(self, live: Live, do: str, state: State, names: Names) -> Live:
        position = Position.new(self._journal, {"do": do}, state, names, self._new_secret())
        if live.position.state.slot:
            self._journal.put_last(live.position.table)  # a day's groups would bury the saved journeys
        return replace(live, position=position)

    def _newest_slot(self) -> Slot | None:
        for table in reversed(self._journal.own_slot_tables()):
            with suppress(CannotOpen):
                return self._journal.head(table)[1].state.slot
        return None


def _acts_of(pack: Pack, programme: str | None, play: tuple[Act, ...] | None, practice: bool) -> list[Act]:
    if programme is not None and play is None:
        require(programme in pack.programmes, "slot.unknown_programme", name=programme[:80])
        play = pack.programmes[programme].play
    elif programme is None and play is not None:
        play = tuple(act.model_copy(update={"practice": True}) for act in play)
    else:
        raise Malformed(gettext('Give either "programme" or "play".'))
    _require_installed(play, pack)
    sizes = {name: (book.players[0], book.players[-1]) for name, book in pack.role_books.items()}
    return [
        act.model_copy(update={"practice": act.practice and practice, "cast_sizes": sizes.get(act.game)})
        for act in play
    ]


def _require_installed(acts: Iterable[Act], pack: Pack) -> None:
    for act in acts:
        require(
            act.game in (*GAMES, *pack.encounters, *pack.role_books),
            "journey.unknown_encounter",
            name=act.game[:80],
        )


def _room_for(acts: list[Act], deck: Deck) -> tuple[int, int]:
    """The fewest and the most who can play every act."""
    fewest = max(act.players[0] for act in acts)
    most = min(MAX_TRAVELLERS, *(act.players[-1] for act in acts))
    if any(act.kind.has_role_card for act in acts):
        most = min(most, len(deck.cards) - 1)  # a card each, and the other role's
    require(fewest <= most, "slot.small_deck", cards=len(deck.cards), wanted=fewest + 1)
    return fewest, most
