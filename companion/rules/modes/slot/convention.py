"""The part of a table's state that a slot moves. Its games are the ordinary ones, begun so as to fit."""

from typing import Annotated

from pydantic import Field, StrictInt

from companion.rules.content import CODED, Content
from companion.rules.fields import CardId, Flag, Seat
from companion.rules.game import Game
from companion.rules.games.assassin import Assassin
from companion.rules.games.cells import Cells
from companion.rules.games.infected import Infected
from companion.rules.modes.slot.practice import Practice
from companion.rules.modes.slot.programme import ENDING, NEEDS, OBSTACLE, Act, Fit
from companion.rules.modes.slot.slot import Slot, Stage
from companion.rules.modes.travel import Travel
from companion.rules.moves import move
from companion.rules.party import MAX_TRAVELLERS, TOKEN, Party
from companion.rules.refusal import Refusal, require
from companion.rules.scene import Scene


def role_cards(content: Content) -> dict[str, CardId]:
    """In a deck that has no card for a role, any will do: the page says which."""
    own = {face.encounters[0]: card for card, face in reversed([*content.faces.items()]) if face.encounters}
    others = (card for card in content.faces if card not in map(own.get, CODED))
    return {game: own.get(game) or next(others, "") for game in CODED}


class Convention(Travel):
    slot: Slot | None = None

    @property
    def untouched(self) -> bool:
        return super().untouched and not self.slot

    @move("slot_next")
    def go_on(self, scene: Scene) -> None:
        """Begin the next act that fits, with its practice if it has one. With none left, the ending."""
        slot = self._slot_at("games", "practice")
        require(self.game is None, "game.under_way")
        slot.stage, slot.practice = "games", None
        if not (ahead := slot.ahead(self.party, scene.slot_time)):
            return self._end(slot)
        fit = ahead[0]
        slot.drop_up_to(fit.place)
        if fit.practice:
            return self._practise(scene, slot, fit.game)
        if slot.began_at is None:
            slot.began_at = scene.slot_time.used
        return self._begin(scene, slot.setup.acts[fit.place], fit)

    @move("practise")
    def practise(self, scene: Scene, answer: Flag) -> None:
        if (practice := self._slot_at("practice").practice) is not None:
            practice.answer(answer)

    @move("slot_skip")
    def skip(self, scene: Scene) -> None:
        slot = self._slot_at("games")
        ahead = slot.ahead(self.party, scene.slot_time)
        require(ahead and self.game is None, "slot.not_now")
        slot.drop_up_to(ahead[0].place)
        self.close_the_act(scene, "skipped")

    @move("slot_end")
    def end_early(self, scene: Scene) -> None:
        """A game under way is void, with nothing booked."""
        slot = self._slot_at("games", "practice")
        if self.game:
            slot.record(self.game.result or "unfinished", scene.slot_time)
        self._end(slot)

    @move("slot_join")
    def take_a_free_seat(self, scene: Scene) -> None:
        slot = self._slot_at("games")
        require(self.game is None, "game.under_way")
        require(len(self.party.seats) < slot.setup.most, "party.size", most=slot.setup.most)
        self.party.welcome(min({*range(MAX_TRAVELLERS)} - {*self.party.seats}))
        slot.players = max(slot.players, len(self.party.seats))

    @move("slot_size")
    def correct_the_size(self, scene: Scene, players: StrictInt) -> None:
        """Until play begins, a wrong number is put right without counting as another group."""
        slot = self._slot_at("games")
        require(not slot.begun, "slot.not_now")
        fewest, most = slot.setup.fewest, slot.setup.most
        require(fewest <= players <= most, "game.players", fewest=fewest, most=most)
        scene.party, slot.players = Party.seated([*range(players)]), players

    @move("slot_count")
    def call_the_cards_in(self, scene: Scene) -> None:
        slot = self._slot_at("ending")
        slot.stage = "count"
        if not slot.tally.wanted:
            self._see_off(scene, slot)

    @move("count")
    def count(self, scene: Scene, cards: Annotated[list[CardId], Field(max_length=200)]) -> None:
        """In any number of handfuls. A card that is shown twice counts once."""
        slot = self._slot_at("count")
        slot.tally.take_back(cards)
        if not slot.tally.short_by:
            self.stop_counting(scene)

    @move("counted")
    def stop_counting(self, scene: Scene, all_back: Flag = False) -> None:
        slot = self._slot_at("count")
        if all_back:
            slot.tally.take_all_back()
        slot.tally.counted = True
        self._see_off(scene, slot)

    def close_the_act(self, scene: Scene, result: str) -> None:
        slot = self._slot_at("games")
        slot.record(result, scene.slot_time)
        if not slot.ahead(self.party, scene.slot_time):
            self._end(slot)

    def walk_away(self, scene: Scene, player: Seat) -> None:
        """A round that someone leaves is void, with no Curse, and is dealt again to those who stay."""
        slot, redeal = self._slot_at("games", "practice", "ending", "count"), self.playing
        self.party.part_with(player)
        if not slot.begun:
            slot.players = len(self.party.seats)  # most likely the wrong number was tapped
        if slot.practice:
            slot.practised.remove(slot.practice.game)
            slot.stage, slot.practice = "games", None
        if redeal:
            self.game, slot.redealt = None, True
            slot.practised.append(slot.setup.acts[len(slot.records)].game)
            if any(fit.place == len(slot.records) for fit in slot.ahead(self.party, scene.slot_time)):
                self.go_on(scene)
            else:
                self.close_the_act(scene, "unfinished")

    def keep_to_the_slot(self, scene: Scene) -> None:
        """Setting up may have taken longer than was allowed for. Play that has begun keeps its clock."""
        spare = max(0, int(scene.slot_time.left) - ENDING)
        match self.game:
            case Infected(limit=int(limit)) | Assassin(limit=limit) if self.game.phase in (
                "lay",
                "study",
                "deal",
            ):
                self.game.limit = min(limit, max(spare // 10 * 10, NEEDS[self.game.name].shortest or 0))
            case Cells(course=course):
                del course.ahead[max(1, round(spare / OBSTACLE)) :]

    def note_the_cards(self, scene: Scene) -> None:
        if not self.slot or self.slot.winding_up:
            return
        game, tally = self.game, self.slot.tally
        held = {card for card in self.party.held if not card.startswith(TOKEN)}
        tally.hand_out([*held, *(game.cards_in_play() if game else ())])
        if isinstance(game, Infected | Assassin):
            tally.hand_out([game.role])
            set_apart = held | ({*role_cards(scene.content).values()} & {*tally.out})
            tally.at_least = max(tally.at_least, len(set_apart) + len(game.seats) - 1)

    def _begin(self, scene: Scene, act: Act, fit: Fit) -> None:
        if act.game not in NEEDS:
            return self.meet(scene, act.game)
        self.open_round(scene, act.game)
        self.game = _started(scene, act, fit.seconds)
        return None

    def _practise(self, scene: Scene, slot: Slot, game: str) -> None:
        roles = role_cards(scene.content)
        others = [card for card in scene.content.faces if card not in roles.values()]
        cards = [others[0], roles[game], others[-1]] if game == "infected" else []
        slot.stage, slot.practice = "practice", Practice(game=game, cards=cards)
        slot.practised.append(game)

    def _end(self, slot: Slot) -> None:
        slot.drop_up_to(len(slot.setup.acts))
        slot.stage, slot.practice, self.game, self.party.owes = "ending", None, None, None

    def _see_off(self, scene: Scene, slot: Slot) -> None:
        slot.stage, scene.party = "free", Party()

    def _slot_at(self, *stages: Stage) -> Slot:
        if self.slot is None or self.slot.stage not in stages:
            raise Refusal("slot.not_now")
        return self.slot


def _started(scene: Scene, act: Act, seconds: int) -> Game:
    if act.game == "infected":
        return Infected.start(scene, role_cards(scene.content)[act.game], limit=seconds)
    if act.game == "assassin":
        return Assassin.start(scene, role_cards(scene.content)[act.game], prologue=True, limit=seconds)
    # A vampire alone has nobody to betray.
    mode = act.betrayal if len(scene.party.seats) > 1 else "super_easy"
    cells = Cells.start(scene, mode=mode, obstacles=min(max(1, seconds // OBSTACLE), 6), prologue=True)
    cells.ready_made(scene, scene.party.seats)
    return cells
