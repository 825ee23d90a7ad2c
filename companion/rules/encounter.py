"""What The Infected and The Assassin share: a role card, and a result that is booked once."""

from abc import abstractmethod
from typing import ClassVar, Literal

from companion.rules.fields import CardId, Seat
from companion.rules.game import Game
from companion.rules.moves import move
from companion.rules.party import Party
from companion.rules.refusal import Refusal, require
from companion.rules.scene import Scene

Result = Literal["passed", "failed"]


class Encounter(Game):
    players: ClassVar[range] = range(3, 11)

    role: CardId
    seats: list[Seat]
    party_before_rewards: Party | None = None

    @property
    def still_in(self) -> list[Seat]:
        return [seat for seat in self.seats if seat not in self.out]

    @abstractmethod
    def reward(self, scene: Scene, result: Result, winner: Seat | None, culprit: Seat | None) -> None:
        """Book what the result earns. `culprit` held the role card, if that is known."""

    def end(
        self, scene: Scene, result: Result, winner: Seat | None = None, culprit: Seat | None = None
    ) -> None:
        self.party_before_rewards = scene.party.model_copy(deep=True)
        self.result = result
        self.reward(scene, result, winner, culprit)
        scene.party.pass_the_book()

    @move("result")
    def enter_result(
        self, scene: Scene, result: Result, winner: Seat | None = None, culprit: Seat | None = None
    ) -> None:
        require(not self.over, "game.over")
        self.end(scene, result, winner, culprit)

    @move("overrule")
    def overrule(
        self, scene: Scene, result: Result, winner: Seat | None = None, culprit: Seat | None = None
    ) -> None:
        """Put the ledger back as it was before the rewards, and book the table's result instead."""
        if self.party_before_rewards is None:
            raise Refusal("game.not_over")
        require(scene.party.seats == self.party_before_rewards.seats, "game.party_changed")
        scene.party = self.party_before_rewards
        self.end(scene, result, winner, culprit)
