"""One group's slot. Its games are the ordinary ones, started so as to fit the time."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal

from pydantic import Field, StrictInt

from companion.rules.fields import CardId, Flag, Seat
from companion.rules.games import GAMES
from companion.rules.moderated.game import Moderated
from companion.rules.modes.encounters import open_encounter
from companion.rules.modes.mode import Mode, TableScene
from companion.rules.modes.practice import Practice, role_cards
from companion.rules.modes.slot.programme import ENDING, Act, Fit, fitted
from companion.rules.modes.slot.tally import Tally
from companion.rules.modes.slot.views import ActResult, Setup, SlotView, Stage
from companion.rules.moves import move
from companion.rules.party import MAX_TRAVELLERS, TOKEN, Party
from companion.rules.refusal import require
from companion.rules.scene import Awaited, Countdown, SlotTime
from companion.rules.slot_fit import SlotPlan
from companion.text.translation import N_


class Slot(Mode):
    needs_its_pack: ClassVar[bool] = True
    not_now: ClassVar[str] = "slot.not_now"
    forbids: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("start", "encounter", "seek", "journey", "practice"), "slot.by_programme"),
        "deck": "slot.deck_fixed",
        "join": "slot.no_typing",
    }

    kind: Literal["slot"] = "slot"
    setup: Setup
    new_scenes: bool = True
    group: int = 0
    """Counted through the day."""
    players: int = 0
    """The most that were seated at once."""
    stage: Stage = "free"
    records: list[ActResult] = []
    """One for each act that is behind us."""
    began_at: float | None = None
    redealt: bool = False
    practised: list[str] = []
    tally: Tally = Tally()
    dealt_from_the_table: bool | None = None
    """Whether the last unseen deal was of cards that were out already. None before there is one."""

    @property
    def begun(self) -> bool:
        return bool(self.records or self.practised or self.began_at is not None)

    @property
    def winding_up(self) -> bool:
        return self.stage in ("ending", "count", "free")

    @property
    def finished(self) -> bool:
        """The group reached the ending, and played a game out on the way."""
        results = {record.result for record in self.records}
        return self.winding_up and bool(results - {"dropped", "skipped", "unfinished"})

    def ahead(self, party: Party, time: SlotTime) -> list[Fit]:
        """The acts that this party can still play, in the time that it has."""
        acts = {
            place: act.model_copy(update={"practice": act.practice and act.game not in self.practised})
            for place, act in enumerate(self.setup.acts)
            if place >= len(self.records)
            and len(party.seats) in act.players
            and not (party.fled and act.kind.ends_with_the_flight)
        }
        return fitted(acts, time.left)

    def countdown(self) -> Countdown | None:
        """The slot's own clock, for as long as a group is seated."""
        return None if self.stage == "free" else Countdown("slot", 60 * self.setup.minutes, warning=0)

    def awaited(self, party: Party) -> Awaited | None:
        return Awaited(do="count", count=1) if self.stage == "count" else None

    def before_move(self, scene: TableScene) -> None:
        """Shorten the game to the time left, since setting up may have taken longer than was allowed for."""
        if scene.game:
            scene.game.shorten(max(0, int(scene.slot_time.left) - ENDING))

    def after_move(self, scene: TableScene) -> None:
        """Note the cards that have left the deck."""
        if self.winding_up:
            return
        game = scene.game
        if game and game.has_role_card and game.round_card:
            self.tally.hand_out([game.round_card])
        if game and game.deals_unseen:
            self.tally.turn_up(game.cards_in_play())
        elif game:
            self.tally.hand_out(game.cards_in_play())
        self.tally.hand_out(card for card in scene.party.held if not card.startswith(TOKEN))

    def game_closed(self, scene: TableScene, result: str) -> None:
        self._record(result, scene.slot_time)
        if not self.ahead(scene.party, scene.slot_time):
            self._end(scene)

    @move("slot_next", undo=N_("going on"))
    def go_on(self, scene: TableScene) -> None:
        """Begin the next act that fits, with its practice if it has one. With none left, the ending."""
        self._require_stage("games", "practice")
        require(scene.game is None, "game.under_way")
        self.stage, self.practice = "games", None
        if not (ahead := self.ahead(scene.party, scene.slot_time)):
            self._end(scene)
            return
        fit = ahead[0]
        self._drop_up_to(fit.place)
        if fit.practice:
            self._begin_practice(scene, fit.game)
        else:
            self._begin(scene, self.setup.acts[fit.place], fit.seconds)

    def decline(self, scene: TableScene) -> None:
        self.void(scene)
        self.game_closed(scene, "skipped")

    @move("slot_skip", undo=N_("skipping a game"))
    def skip(self, scene: TableScene) -> None:
        self._require_stage("games")
        ahead = self.ahead(scene.party, scene.slot_time)
        require(ahead and scene.game is None, "slot.not_now")
        self._drop_up_to(ahead[0].place)
        self.game_closed(scene, "skipped")

    @move("slot_end", undo=N_("ending the slot"))
    def end_early(self, scene: TableScene) -> None:
        """A game under way is void, with nothing booked."""
        self._require_stage("games", "practice")
        if scene.game:
            self._record(scene.game.result or "unfinished", scene.slot_time)
        self._end(scene)

    @move("slot_join", undo=N_("the joining"))
    def take_a_free_seat(self, scene: TableScene) -> None:
        self._require_stage("games")
        require(scene.game is None, "game.under_way")
        require(len(scene.party.seats) < self.setup.most, "party.size", most=self.setup.most)
        scene.party.add_player(min({*range(MAX_TRAVELLERS)} - {*scene.party.seats}))
        self.players = max(self.players, len(scene.party.seats))

    @move("slot_size", undo=N_("the change of seats"))
    def correct_the_size(self, scene: TableScene, players: StrictInt) -> None:
        """Until play begins, a wrong number is put right without counting as another group."""
        self._require_stage("games")
        require(not self.begun, "slot.not_now")
        self.setup.require_room_for(players)
        scene.party, self.players = Party.seated([*range(players)]), players

    def leave(self, scene: TableScene, player: Seat) -> None:
        """A round that someone leaves is void, with no Curse, and is dealt again to those who stay."""
        self._require_stage("games", "practice", "ending", "count")
        scene.party.remove_player(player)
        scene.party.leavers.clear()  # the colour will go to a stranger
        if not self.begun:
            self.players = len(scene.party.seats)  # most likely the wrong number was tapped
        if self.practice:
            self.practised.remove(self.practice.game)
            self.stage, self.practice = "games", None
        if scene.playing:
            scene.game, self.redealt = None, True
            self.practised.append(self.setup.acts[len(self.records)].game)
            if any(fit.place == len(self.records) for fit in self.ahead(scene.party, scene.slot_time)):
                self.go_on(scene)
            else:
                self.game_closed(scene, "unfinished")

    @move("slot_count", undo=N_("calling the cards in"))
    def call_the_cards_in(self, scene: TableScene) -> None:
        self._require_stage("ending")
        self.stage = "count"
        if not self.tally.wanted:
            self._free_the_table(scene)

    @move("count", undo=N_("counting those cards"))
    def count(self, scene: TableScene, cards: Annotated[list[CardId], Field(max_length=200)]) -> None:
        """In any number of handfuls. A card that is shown twice counts once."""
        self._require_stage("count")
        self.tally.take_back(cards)
        if not self.tally.short_by:
            self.stop_counting(scene)

    @move("counted", undo=N_("ending the count"))
    def stop_counting(self, scene: TableScene, all_back: Flag = False) -> None:
        self._require_stage("count")
        if all_back:
            self.tally.take_all_back()
        self.tally.counted = True
        self._free_the_table(scene)

    def _begin(self, scene: TableScene, act: Act, seconds: int) -> None:
        if self.began_at is None:
            self.began_at = scene.slot_time.used
        if act.cast_sizes:
            scene.open_round()
            scene.game = Moderated.start(scene, act.game)
            return
        if act.game not in GAMES:
            open_encounter(self, scene, act.game)
            return
        scene.open_round()
        role = role_cards(scene.content).get(act.game) or scene.party.token_for()
        scene.game = act.kind.start_in_slot(scene, SlotPlan(seconds, role, act.betrayal, self.new_scenes))
        if act.kind.deals_unseen:
            others, roles = len(scene.party.seats) - 1, role_cards(scene.content).values()
            self.dealt_from_the_table = self.tally.count_but({*scene.party.held, *roles}) >= others
            self.tally.hand_out_unseen(0 if self.dealt_from_the_table else others)

    def _begin_practice(self, scene: TableScene, game: str) -> None:
        self.stage, self.practice = "practice", Practice.of(game, scene.content)
        self.practised.append(game)

    def _end(self, scene: TableScene) -> None:
        self._drop_up_to(len(self.setup.acts))
        self.stage, self.practice, scene.game, scene.party.owes = "ending", None, None, None

    def _free_the_table(self, scene: TableScene) -> None:
        self.stage, scene.party = "free", Party()

    def _require_stage(self, *stages: Stage) -> None:
        require(self.stage in stages, "slot.not_now")

    def _drop_up_to(self, place: int) -> None:
        self.records += [
            ActResult(game=act.game, result="dropped") for act in self.setup.acts[len(self.records) : place]
        ]

    def _record(self, result: str, time: SlotTime) -> None:
        seconds = 0 if self.began_at is None else round(time.used - self.began_at)
        self.records.append(
            ActResult(game=self.setup.acts[len(self.records)].game, result=result, seconds=seconds)
        )
        self.began_at, self.redealt = None, False

    def public(self, party: Party, time: SlotTime, in_game: bool) -> SlotView:
        between = self.stage == "games" and not in_game
        ahead = self.ahead(party, time) if between else []
        gone = {*range(len(self.records)), *(fit.place for fit in ahead)}
        spare = self.tally.count_but({*party.held}) >= len(party.seats)
        # Sooner, the list would be a crib for The Infected.
        shows_cards = self.stage == "count" or self.tally.counted
        return SlotView(
            setup=self.setup,
            group=self.group,
            stage=self.stage,
            overdue=self.stage != "free" and time.left <= 0,
            begun=self.begun,
            redealt=self.redealt,
            cards_out=self.tally.wanted > 0,
            spare_cards=spare if self.dealt_from_the_table is None else self.dealt_from_the_table,
            ahead=ahead,
            dropped=[act.game for place, act in enumerate(self.setup.acts) if between and place not in gone],
            records=self.records,
            practice=self.practice and self.practice.public(party.seats),
            tally=self.tally.public() if shows_cards else None,
        )
