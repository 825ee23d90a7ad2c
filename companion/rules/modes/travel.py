"""The part of a table's state that the journey and its encounters move: what is being played, and where."""

from typing import Annotated

from pydantic import BeforeValidator, SerializeAsAny, StrictStr

from companion.rules.content import CODED
from companion.rules.fields import CardId, Flag, Model
from companion.rules.game import Game
from companion.rules.games import GAMES
from companion.rules.modes.journey import FULL_PATH, MIN_TRAVELLERS, SHORT_PATH, Journey
from companion.rules.moves import move
from companion.rules.party import Party
from companion.rules.refusal import Refusal, require
from companion.rules.scene import Scene
from companion.rules.scripted.game import Tale
from companion.rules.versions import CannotOpen, Versioned

KINDS: dict[str, type[Game]] = {**GAMES, "tale": Tale}


def _stored_game(stored: object) -> object:
    if not isinstance(stored, dict):
        return stored
    if (name := stored.get("name")) not in KINDS:
        raise CannotOpen(f'its game "{name!s:.40}" is not installed')
    return KINDS[name].load(stored)


class Sought(Model):
    """An encounter that is chosen by laying a card. It is empty until the card is laid."""

    card: CardId | None = None
    encounter: str | None = None

    def find(self, scene: Scene, card: CardId | None) -> str:
        faces = scene.content.faces
        if card is None or card not in faces:
            raise Refusal("journey.not_of_the_deck", card=card or "That")
        self.card = card
        self.encounter = next(
            iter(faces[card].encounters),
            scene.chance.pick("any", scene.content.best_of([*scene.content.scripts])),
        )
        if self.encounter not in CODED:  # a role card is only lent
            scene.party.require_in_deck([card])
        return self.encounter


class Travel(Versioned):
    party: Party = Party()
    game: Annotated[SerializeAsAny[Game] | None, BeforeValidator(_stored_game)] = None
    rounds: int = 0
    """Games started here, voided ones too. Each has clocks and draws of its own."""
    journey: Journey | None = None
    sought: Sought | None = None

    @property
    def playing(self) -> bool:
        return self.game is not None and not self.game.over

    @property
    def untouched(self) -> bool:
        """Whether a journey could set out from this table without writing over anything."""
        return not (self.rounds or self.journey or self.party.fled)

    @property
    def wants_a_card(self) -> bool:
        if self.journey:
            return self.journey.stage(self.party) == "path"
        return self.sought is not None and self.sought.card is None

    def open_round(self, scene: Scene, name: str) -> None:
        require(not self.playing, "game.under_way")
        require(self.party.owes is None, "party.owes", player=self.party.owes)
        if self.journey:
            waiting = not self.game and self.journey.stage(self.party) == "encounter"
            require(waiting and self.journey.path[-1].encounter == name, "journey.other_encounter")
        self.sought = None
        scene.chance.round = self.rounds = self.rounds + 1

    @move("journey")
    def set_out(self, scene: Scene, short: Flag = False) -> None:
        require(self.untouched, "journey.this_table")
        self._require_company()
        length, cards = SHORT_PATH if short else FULL_PATH, len(scene.content.faces)
        # On a full Path the two games are sure to come, and they deal a card to everyone.
        wanted = length if short else length + len(self.party.seats)
        require(cards >= wanted, "journey.small_deck", cards=cards, wanted=wanted)
        self.sought = None
        self.journey = Journey(length=length, lots=scene.chance.shuffled("lots", self.party.seats))

    @move("seek")
    def seek(self, scene: Scene, on: Flag = True) -> None:
        """Outside a journey, wait for a card, whose encounter is then played alone."""
        require(not (self.journey or self.game), "game.not_now")
        self.sought = Sought() if on else None

    @move("path")
    def turn_a_card(self, scene: Scene, card: CardId | None = None) -> None:
        require(not self.game, "journey.not_now")
        self._require_company()
        if self.journey:
            encounter = self.journey.turn(scene, card).encounter
        elif self.sought:
            encounter = self.sought.find(scene, card)
        else:
            raise Refusal("journey.not_now")
        if encounter in scene.content.scripts:
            self.meet(scene, encounter)

    @move("encounter")
    def meet(self, scene: Scene, name: StrictStr) -> None:
        """Alone, or on the Path again after a `void`."""
        require(name in scene.content.scripts, "journey.unknown_encounter", name=name[:80])
        require(not self.party.fled, "party.fled")
        self._require_company()
        laid = self.sought.card if self.sought and self.sought.encounter == name else None
        self.open_round(scene, name)
        if self.journey:
            card, terrain = self.journey.path[-1].card, self.journey.terrain
        else:
            card = laid or self._card_for(scene, name)
            terrain = scene.chance.pick("terrain", scene.content.terrains[name])
        self.game = Tale.opened(scene, name, card, terrain)

    def _card_for(self, scene: Scene, encounter: str) -> CardId:
        own = [card for card, face in scene.content.faces.items() if encounter in face.encounters]
        own.sort(key=lambda card: scene.content.faces[card].namesake != encounter)
        free = [card for card in own if card not in self.party.held]
        return next(iter(free or own), self.party.token_for())

    def _require_company(self) -> None:
        require(len(self.party.seats) >= MIN_TRAVELLERS, "journey.few", fewest=MIN_TRAVELLERS)
