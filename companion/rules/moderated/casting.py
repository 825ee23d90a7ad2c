"""Before the first night: which roles are in the game, and who holds each."""

from collections import Counter
from typing import Annotated

from pydantic import Field, StrictInt, StrictStr

from companion.rules.dealing import Dealing
from companion.rules.fields import CardId, Flag, Seat
from companion.rules.game import Game
from companion.rules.moderated.views import Phase
from companion.rules.moves import move
from companion.rules.refusal import Refusal, require
from companion.rules.role_book import Ruleset
from companion.rules.scene import Scene
from companion.text.translation import N_


class Casting(Game):
    ruleset: Ruleset
    seats: list[Seat]
    phase: Phase = "cast"
    reveal: bool = True
    """A dead player's role is shown."""
    cast: dict[str, int]
    """Without the role that the rest have."""
    cards: dict[str, list[CardId]] = {}
    """Those that stand for each role. Any other card stands for the rest."""
    dealing: Dealing | None = None
    hands: dict[Seat, CardId] = {}
    roles: dict[Seat, str] = {}

    @move("recast", undo=N_("the change of cast"))
    def recast(
        self,
        scene: Scene,
        role: StrictStr | None = None,
        count: Annotated[StrictInt, Field(ge=0, le=100)] = 0,
        reveal: Flag | None = None,
    ) -> None:
        self.require_phase("cast")
        self.reveal = self.reveal if reveal is None else reveal
        if role is not None:
            self.require_roles([role])
            require(role != self.ruleset.the_rest, "moderator.the_rest")
            self.cast[role] = count
            require(sum(self.cast.values()) <= len(self.seats), "moderator.large_cast")

    @move("draw_roles", undo=N_("drawing the roles"))
    def draw_roles(self, scene: Scene) -> None:
        self.require_phase("cast")
        self.require_a_contest(parts := self._parts())
        self.roles = dict(zip(self.seats, scene.chance.shuffled("roles", parts), strict=True))
        self.phase, scene.calls_for_lantern = "ready", True

    @move("deal_roles", undo=N_("starting the deal"))
    def deal_roles(self, scene: Scene, cards: dict[StrictStr, list[CardId]] | None = None) -> None:
        """`cards` says which stand for a role, where the deck does not."""
        self.require_phase("cast")
        self.require_a_contest(self._parts())
        self.require_roles([*(cards or {})])
        for role, count in self.whole_cast().items():
            own = scene.content.cards_for_role(self.name, role, self.ruleset.roles[role].cards)
            chosen = [*dict.fromkeys((cards or {}).get(role) or own[:count])] if count else []
            require(chosen or not count or role == self.ruleset.the_rest, "moderator.no_card")
            self.cards[role] = chosen
        named = [card for own in self.cards.values() for card in own]
        require(
            len(named) == len(set(named)) and set(named) <= set(scene.content.cards), "moderator.bad_cards"
        )
        self.phase, self.dealing = "deal", Dealing(seats=scene.party.from_reader)

    @move("deal", undo=N_("the last card dealt"))
    def deal_one(self, scene: Scene, player: Seat, card: CardId) -> None:
        """Every card is taken alike, and a fault shows only once all are dealt."""
        dealing = self._deal_under_way()
        require(card in scene.content.cards, "deal.not_of_it")
        dealing.take(player, card)
        roles = {seat: self.role_of(card) for seat, card in dealing.cards.items()}
        if Counter(roles.values()) == Counter(self._parts()):
            self.roles = {seat: roles[seat] for seat in self.seats}
            self.phase, self.hands, self.dealing = "ready", dealing.cards, None

    @move("own_card", undo=N_("the last card dealt"))
    def take_own_card(self, scene: Scene, player: Seat, card: CardId) -> None:
        self.deal_one(scene, player, card)

    @move("redeal", undo=N_("dealing again"))
    def redeal(self, scene: Scene) -> None:
        self._deal_under_way().cards.clear()

    def role_of(self, card: CardId) -> str:
        return next((role for role, own in self.cards.items() if card in own), self.ruleset.the_rest)

    def whole_cast(self) -> dict[str, int]:
        counts = {role: self.cast.get(role, 0) for role in self.ruleset.roles}
        return counts | {self.ruleset.the_rest: len(self.seats) - sum(self.cast.values())}

    def require_phase(self, *phases: Phase) -> None:
        require(not self.over, "game.over")
        require(self.phase in phases, "game.not_now")

    def require_roles(self, roles: list[str]) -> None:
        for role in roles:
            require(
                role in self.ruleset.roles,
                "moderator.unknown_role",
                name=role[:40],
                roles=", ".join(self.ruleset.roles),
            )

    def require_a_contest(self, roles: list[str]) -> None:
        """A team that only needs half may start with it, since a night can change that."""
        teams = [self.ruleset.roles[role].team for role in roles]
        winner = self.ruleset.winner_among(teams)
        is_open = winner is None or self.ruleset.teams[winner].wins == "half"
        require(is_open and len(set(teams)) > 1, "moderator.no_contest")

    def _parts(self) -> list[str]:
        return [*Counter(self.whole_cast()).elements()]

    def _deal_under_way(self) -> Dealing:
        if self.dealing is None:
            raise Refusal("deal.not_dealing")
        return self.dealing
