"""The base of games in which one dealt card marks a hidden role, and how the box learns the deal."""

from abc import abstractmethod
from typing import ClassVar

from companion.rules.dealing import Deal, Dealing, Hands
from companion.rules.encounter import Encounter
from companion.rules.fields import CardId, Flag, Seat
from companion.rules.game import SeatSecret
from companion.rules.moves import move
from companion.rules.refusal import require
from companion.rules.scene import Awaited, Scene
from companion.text.translation import N_


class RoleGame(Encounter):
    has_role_card: ClassVar[bool] = True

    secret: bool = False
    """The box learns the deal while everybody plays, so nobody may see it."""

    @abstractmethod
    def deal_one(self, scene: Scene, player: Seat, card: CardId) -> None: ...

    @abstractmethod
    def dealt(self, scene: Scene, deal: Deal | None = None) -> None: ...

    @property
    def may_deal_in_secret(self) -> bool:
        return self.setting_up and not self.hands and (self.secret or not self.dealing)

    @move("secret_deal", undo=N_("the choice of a secret deal"))
    def deal_in_secret(self, scene: Scene, on: Flag = True) -> None:
        require(self.may_deal_in_secret, "deal.not_dealing")
        self.secret, self.dealing = on, Dealing(seats=scene.party.from_reader) if on else None

    @move("own_card", undo=N_("the last card dealt"))
    def take_own_card(self, scene: Scene, player: Seat, card: CardId) -> None:
        """From the player who holds it, in any order. Each has then seen theirs, so the last begins play."""
        self.reopen_the_deal()
        if self.dealing is None:
            self.deal_in_secret(scene)
        laid = self.cards_to_deal()
        require(card in laid if laid else card == self.role or card not in scene.party.held, "deal.not_of_it")
        self.deal_one(scene, player, card)
        if self.dealing is None and self.setting_up:
            self.dealt(scene)

    def reopen_the_deal(self) -> None:
        """For a game whose play starts before anyone can have said what they hold."""

    def next_card_of(self, dealing: Dealing) -> Awaited | None:
        awaited = dealing.awaited()
        return awaited and awaited.model_copy(update={"face_down": self.secret})

    def secrets(self) -> Hands | None:
        return None if self.secret else super().secrets()

    def seat_secrets(self) -> dict[Seat, SeatSecret]:
        hands = self.dealing.cards if self.dealing else self.hands
        own = {seat: self.secret_role(card == self.role, card) for seat, card in hands.items()}
        return own or super().seat_secrets()
