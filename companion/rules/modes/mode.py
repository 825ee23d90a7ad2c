"""What every mode has: starting and closing games, and changing the party and its ledger by hand."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal

from companion.rules.fields import CardId, Flag, Model, NewSeat, Seat
from companion.rules.game import Game
from companion.rules.modes.practice import Practice
from companion.rules.moves import move
from companion.rules.party import NEEDS, Item, Party
from companion.rules.refusal import Malformed, Refusal, require
from companion.rules.scene import Awaited, Scene
from companion.text.translation import N_, gettext


@dataclass
class TableScene(Scene):
    """A scene in which the game itself may be replaced. Games are given it as a plain `Scene`."""

    game: Game | None = None
    rounds: int = 0

    @property
    def playing(self) -> bool:
        return self.game is not None and not self.game.over

    def open_round(self) -> None:
        """Call before starting a game, so that it has draws and clocks of its own."""
        require(not self.playing, "game.under_way")
        require(self.party.owes is None, "party.owes", player=self.party.owes)
        self.chance.round = self.rounds = self.rounds + 1


class Mode(Model):
    """What happens around the games. A table is in exactly one mode, whose moves it accepts."""

    needs_its_pack: ClassVar[bool] = False
    """The table keeps a copy of the pack while it is in this mode."""
    forbids: ClassVar[Mapping[str, str]] = {}
    """Commands that it refuses, with the key of each refusal."""
    not_now: ClassVar[str] = "game.not_now"
    """The refusal of its own moves at a table that is in another mode."""

    practice: Practice | None = None

    def before_move(self, scene: TableScene) -> None:
        """Called before every move, a game's too."""

    def after_move(self, scene: TableScene) -> None:
        """Called after every move, a game's too."""

    def open_round(self, scene: TableScene, name: str) -> None:
        """Make way for the game or encounter of this name, or refuse it."""
        scene.open_round()

    def game_closed(self, scene: TableScene, result: str) -> None:
        """The table has finished with a game's last page."""

    def deck_changing(self) -> None:
        """Refuse another deck, or forget whatever was of this one."""

    def awaited(self, party: Party) -> Awaited | None:
        """The cards that it wants between games."""
        return None

    @move("void", undo=N_("voiding the round"))
    def void(self, scene: TableScene) -> None:
        require(scene.playing, "game.none")
        scene.game = None

    @move("close", undo=N_("going on"))
    def close(self, scene: TableScene) -> None:
        """Clear a finished game from the screens."""
        if scene.game is None or scene.game.result is None:
            raise Refusal("game.not_over")
        scene.party.pay_a_debt_with_no_choice()
        require(scene.party.owes is None, "party.owes", player=scene.party.owes)
        result, scene.game = scene.game.result, None
        self.game_closed(scene, result)

    @move("decline", undo=N_("passing the encounter by"))
    def decline(self, scene: TableScene) -> None:
        """Not this one: nothing is booked, and a journey finds another."""
        self.void(scene)

    @move("practice", undo=N_("the practice"))
    def practise_first(self, scene: TableScene, on: Flag = True) -> None:
        """Before a game's play begins. Any other move ends it."""
        game = scene.game
        if not (game and game.practice_round and game.setting_up and not game.countdown()):
            raise Refusal("game.not_now")
        self.practice = Practice.of(game.name, scene.content, game.round_card) if on else None

    @move("practise", undo=N_("the practice’s answer"))
    def practise(self, scene: TableScene, answer: Flag) -> None:
        if self.practice is None:
            raise Refusal("slot.not_now")
        self.practice.answer(answer)

    @move("needs", undo=N_("saying who is playing"))
    def fit_the_players(
        self,
        scene: TableScene,
        deaf: Flag | None = None,
        blind: Flag | None = None,
        children: Flag | None = None,
    ) -> None:
        """A switch that is not given stays as it is."""
        require(not scene.playing, "game.under_way")
        given, party = {"deaf": deaf, "blind": blind, "children": children}, scene.party
        party.needs = [
            need for need in NEEDS if (need in party.needs if given[need] is None else given[need])
        ]

    @move("join", undo=N_("the joining"))
    def join(self, scene: TableScene, player: NewSeat) -> None:
        require(not scene.playing, "game.under_way")
        scene.party.add_player(player)

    @move("leave", undo=N_("the leaving"))
    def leave(self, scene: TableScene, player: Seat) -> None:
        require(not scene.playing, "game.under_way")
        scene.party.remove_player(player)

    @move("reseat", undo=N_("the change of seats"))
    def reseat(self, scene: TableScene, players: list[Seat]) -> None:
        require(not scene.playing, "game.under_way")
        scene.party.rearrange(players)

    @move("reader", undo=N_("the change of Reader"))
    def appoint_reader(self, scene: TableScene, player: Seat) -> None:
        scene.party.appoint_reader(player)

    @move("give", undo=N_("taking an item"), corrects_ledger=True)
    def give(self, scene: TableScene, player: Seat, item: Item) -> None:
        scene.party.give(player, item)

    @move("take", undo=N_("putting an item back"), corrects_ledger=True)
    def take(self, scene: TableScene, player: Seat, item: Item) -> None:
        scene.party.take(player, item)

    @move("discard", undo=N_("giving up a card"), corrects_ledger=True)
    def discard(self, scene: TableScene, player: Seat, card: CardId) -> None:
        scene.party.discard(player, card)

    @move("lift", undo=N_("lifting a Curse"), corrects_ledger=True)
    def lift_curse(self, scene: TableScene, card: CardId) -> None:
        scene.party.lift_curse(card)

    @move("grant", undo=N_("booking a card"), corrects_ledger=True)
    def grant(
        self,
        scene: TableScene,
        as_: Literal["blessing", "bargain", "curse"],
        card: CardId | None = None,
        player: Seat | None = None,
    ) -> None:
        if card:
            scene.party.require_in_deck([card])
            on_table = scene.game.cards_in_play() if scene.game and scene.playing else ()
            require(card not in on_table, "party.card_in_play")
        if as_ == "curse":
            require(player is None, "party.curse_is_shared")
            scene.party.curse(scene, card)
        elif player is None or card is None:
            raise Malformed(gettext('A Blessing or Bargain needs the fields "player" and "card".'))
        else:
            scene.party.win(player, as_, card)
