"""The part of a table's state that the journey and its encounters move: what is being played, and where."""

from typing import Annotated

from pydantic import BeforeValidator, SerializeAsAny, StrictStr

from companion.rules.fields import CardId, Flag, Model
from companion.rules.game import Game
from companion.rules.games import GAMES
from companion.rules.journey import FEWEST_TRAVELLERS, FULL_PATH, SHORT_PATH, Journey
from companion.rules.moves import move
from companion.rules.party import Party
from companion.rules.refusal import Refusal, require
from companion.rules.scene import Scene
from companion.rules.tale.game import Tale

KINDS: dict[str, type[Game]] = {**GAMES, "tale": Tale}


def _stored_game(stored: object) -> object:
    return KINDS[stored["name"]].model_validate(stored) if isinstance(stored, dict) else stored


class Travel(Model):
    party: Party = Party()
    game: Annotated[SerializeAsAny[Game] | None, BeforeValidator(_stored_game)] = None
    rounds: int = 0
    """Games started here, voided ones too. Each has clocks and draws of its own."""
    journey: Journey | None = None

    @property
    def playing(self) -> bool:
        return self.game is not None and not self.game.over

    @property
    def untouched(self) -> bool:
        """Whether a journey could set out from this table without writing over anything."""
        return not (self.rounds or self.journey or self.party.fled)

    def open_round(self, scene: Scene, name: str) -> None:
        require(not self.playing, "game.under_way")
        require(self.party.owes is None, "party.owes", player=self.party.owes)
        if self.journey:
            waiting = not self.game and self.journey.stage(self.party) == "encounter"
            require(waiting and self.journey.path[-1].encounter == name, "journey.other_encounter")
        scene.chance.round = self.rounds = self.rounds + 1

    @move("journey")
    def set_out(self, scene: Scene, short: Flag = False) -> None:
        require(self.untouched, "journey.this_table")
        self._require_company()
        length, cards = SHORT_PATH if short else FULL_PATH, len(scene.book.faces)
        # The two games deal a card to everyone.
        wanted = length + len(self.party.seats)
        require(cards >= wanted, "journey.small_deck", cards=cards, wanted=wanted)
        self.journey = Journey(length=length, lots=scene.chance.shuffled("lots", self.party.seats))

    @move("path")
    def turn_the_path(self, scene: Scene, card: CardId | None = None) -> None:
        if self.journey is None or self.game:
            raise Refusal("journey.not_now")
        self._require_company()
        stop = self.journey.turn(scene, card)
        if stop.encounter in scene.book.scripts:
            self.meet(scene, stop.encounter)

    @move("encounter")
    def meet(self, scene: Scene, name: StrictStr) -> None:
        """Alone, or on the Path again after a `void`."""
        require(name in scene.book.scripts, "journey.unknown_encounter", name=name[:80])
        require(not self.party.fled, "party.fled")
        self._require_company()
        self.open_round(scene, name)
        if self.journey:
            card, terrain = self.journey.path[-1].card, self.journey.terrain
        else:
            own = [card for card, face in scene.book.faces.items() if name in face.encounters]
            free = [card for card in own if card not in self.party.held]
            card = next(iter(free or own), self.party.token_for())
            terrain = scene.chance.pick("terrain", scene.book.terrains[name])
        self.game = Tale.opened(scene, name, card, terrain)

    def _require_company(self) -> None:
        require(len(self.party.seats) >= FEWEST_TRAVELLERS, "journey.few", fewest=FEWEST_TRAVELLERS)
