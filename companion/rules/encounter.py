"""The base of games that are passed or failed: a role card, its deal, and a result that is booked once."""

from abc import abstractmethod
from collections.abc import Collection
from typing import ClassVar, Literal, Self

from companion.rules.dealing import Deal, Dealing, Hands
from companion.rules.fields import CardId, Seat
from companion.rules.game import Game
from companion.rules.moves import move
from companion.rules.party import Party
from companion.rules.refusal import Refusal, require
from companion.rules.scene import Scene
from companion.rules.slot_fit import SlotPlan
from companion.text.translation import N_

Result = Literal["passed", "failed"]


class Encounter(Game):
    players: ClassVar[range] = range(3, 11)
    ends_with_the_flight: ClassVar[bool] = True

    role: CardId
    seats: list[Seat]
    dealing: Dealing | None = None
    hands: Deal = {}
    """Who holds what now. Empty unless the box referees."""
    shown: Deal = {}
    ended_by_hand: bool = False
    party_before_rewards: Party | None = None

    @property
    def still_in(self) -> list[Seat]:
        return [seat for seat in self.seats if seat not in self.out]

    @property
    def refereed(self) -> bool:
        return bool(self.dealing or self.hands)

    @property
    def round_card(self) -> CardId:
        return self.role

    @property
    def ledger_before_result(self) -> Party | None:
        return self.party_before_rewards

    @classmethod
    def start_in_slot(cls, scene: Scene, plan: SlotPlan) -> Self:
        return cls.start(scene, plan.role)

    def limit_within(self, limit: int, seconds: int) -> int:
        """A time limit cut to fit a slot, in whole tens of seconds and no lower than the game's shortest."""
        return min(limit, max(seconds // 10 * 10, self.slot_needs.shortest or 0))

    def require_enough_cards(self, scene: Scene) -> None:
        """One for each player. The role card is lent even from the ledger."""
        free = {*scene.content.cards} - {*scene.party.held} | {self.role}
        require(len(free) >= len(self.seats), "game.small_deck", cards=len(free), wanted=len(self.seats))

    def cards_to_deal(self) -> Collection[CardId]:
        """The cards that the deal must be made of, if the table has seen them beforehand."""
        return ()

    def deal_under_way(self) -> Dealing:
        if self.dealing is None:
            raise Refusal("deal.not_dealing")
        return self.dealing

    def turn_up(self, player: Seat, card: CardId) -> None:
        """A card turned face up must fit the deal, if that is known, and the cards seen before."""
        require(self.hands.get(player, card) == card, "deal.untrue")
        for seat, seen in self.shown.items():
            require((seat == player) == (seen == card), "deal.already_shown", player=seat, card=seen)
        self.shown[player] = card

    def secrets(self) -> Hands | None:
        hands = self.dealing.cards if self.dealing else self.hands
        if self.over or not self.refereed:
            return None
        return Hands(hands=hands, role=self.role, laid=sorted(self.cards_to_deal()))

    @abstractmethod
    def reward(self, scene: Scene, result: Result, winner: Seat | None, culprit: Seat | None) -> None:
        """Book what the result earns. `culprit` held the role card, if that is known."""

    def end(
        self, scene: Scene, result: Result, winner: Seat | None = None, culprit: Seat | None = None
    ) -> None:
        self.party_before_rewards = scene.party.model_copy(deep=True)
        self.result, self.dealing = result, None
        self.reward(scene, result, winner, culprit)
        scene.party.pass_the_reading()

    @move("redeal", undo=N_("dealing again"))
    def redeal(self, scene: Scene) -> None:
        self.deal_under_way().cards.clear()

    @move("result", undo=N_("the result"))
    def enter_result(
        self, scene: Scene, result: Result, winner: Seat | None = None, culprit: Seat | None = None
    ) -> None:
        require(not self.over, "game.over")
        self.ended_by_hand = True
        self.end(scene, result, winner, culprit)

    @move("overrule", undo=N_("the corrected result"))
    def overrule(
        self, scene: Scene, result: Result, winner: Seat | None = None, culprit: Seat | None = None
    ) -> None:
        """Put the ledger back as it was before the rewards, and book the table's result instead."""
        if self.party_before_rewards is None:
            raise Refusal("game.not_over")
        require(scene.party.seats == self.party_before_rewards.seats, "game.party_changed")
        reader = scene.party.reader  # the reading has passed already, or a Reader has been named since
        scene.party, self.ended_by_hand = self.party_before_rewards, True
        self.end(scene, result, winner, culprit)
        scene.party.reader = reader
