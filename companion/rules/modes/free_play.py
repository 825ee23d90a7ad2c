"""Free play: the lobby, from which any game or encounter is played alone."""

from functools import partial
from typing import Literal

from pydantic import StrictStr

from companion.rules.fields import CardId, Flag, Model
from companion.rules.games import ROLE_GAMES
from companion.rules.modes.encounters import open_encounter, require_enough_travellers, suits_everyone
from companion.rules.modes.mode import Mode, TableScene
from companion.rules.moves import move
from companion.rules.party import Party
from companion.rules.refusal import Refusal, require
from companion.rules.scene import Awaited
from companion.text.translation import N_, gettext


class Sought(Model):
    """An encounter that is chosen by laying a card. It is empty until the card is laid."""

    card: CardId | None = None
    encounter: str | None = None


class FreePlay(Mode):
    kind: Literal["free"] = "free"
    sought: Sought | None = None

    @move("seek", undo=N_("the choice of what to play"))
    def seek(self, scene: TableScene, on: Flag = True) -> None:
        """Wait for a card, whose encounter is then played."""
        require(not scene.game, "game.not_now")
        self.sought = Sought() if on else None

    @move("path", undo=N_("turning the card"))
    def turn_a_card(self, scene: TableScene, card: CardId | None = None) -> None:
        require(not scene.game, "journey.not_now")
        require_enough_travellers(scene)
        require(self.sought, "journey.not_now")
        content = scene.content
        if card is None or card not in content.cards:
            raise Refusal("journey.not_of_the_deck", card=card or gettext("That"))
        suits = partial(suits_everyone, scene)
        any_other = scene.chance.pick(
            "any", content.best_of([*filter(suits, content.scripts)] or [*content.scripts])
        )
        encounter = next(filter(suits, content.cards[card].encounters), any_other)
        self.sought = Sought(card=card, encounter=encounter)
        if encounter not in ROLE_GAMES:  # a role card is only lent, and its game waits for `start`
            scene.party.require_in_deck([card])
            self.meet(scene, encounter)

    @move("encounter", undo=N_("opening the encounter"))
    def meet(self, scene: TableScene, name: StrictStr) -> None:
        laid = self.sought.card if self.sought and self.sought.encounter == name else None
        open_encounter(self, scene, name, laid)

    def open_round(self, scene: TableScene, name: str) -> None:
        scene.open_round()
        self.sought = None

    def deck_changing(self) -> None:
        self.sought = None

    def awaited(self, party: Party) -> Awaited | None:
        return Awaited(do="path") if self.sought and self.sought.card is None else None
