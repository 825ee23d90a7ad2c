"""What the rules know of the pack and the deck in use: steps and cards, and no sentences."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from companion.rules.fields import CardId
from companion.rules.party import Item, Need
from companion.rules.prison_book import PrisonBook
from companion.rules.role_book import RoleBook

Terrain = Literal["thicket", "mire", "gorge"]
TERRAINS: tuple[Terrain, ...] = get_args(Terrain)
SUITS = ("thorns", "embers", "mists", "roots")
"""Any deck's suits count as these four."""


@dataclass(frozen=True)
class CardFacts:
    number: int
    suit: str
    encounters: tuple[str, ...] = ()
    """Those that the card is linked to, the closest first."""
    namesake: str | None = None
    """The encounter that shares the card's title."""
    spirit: str | None = None
    roles: tuple[tuple[str, str], ...] = ()
    """Each game and role that the card is named after."""


@dataclass(frozen=True)
class Content:
    edition: str = ""
    """The hash of this exact pack, by which a saved game finds its own copy."""
    scripts: Mapping[str, Any] = field(default_factory=dict)
    """Each encounter's steps. Only `rules.scripted` looks inside them."""
    role_books: Mapping[str, RoleBook] = field(default_factory=dict)
    prison: PrisonBook = field(default_factory=PrisonBook)
    terrains: Mapping[str, tuple[Terrain, ...]] = field(default_factory=dict)
    """Where each encounter may be met."""
    cards: Mapping[CardId, CardFacts] = field(default_factory=dict)
    unsuited: frozenset[str] = frozenset()
    """The encounters that turn on suits or numbers which this deck's cards do not show."""
    excludes: Mapping[str, frozenset[Need]] = field(default_factory=dict)
    """Whom each encounter would leave out."""
    helpful: Mapping[str, frozenset[Item]] = field(default_factory=dict)
    """The items that help in each encounter."""
    need_a_blessing: Mapping[str, frozenset[Item]] = field(default_factory=dict)
    """Those of them that help only a holder who has a Blessing."""

    def card_for(self, encounter: str) -> CardId | None:
        """A card that opens it: its namesake, if there is one."""
        own = [card for card, facts in self.cards.items() if facts.encounters[:1] == (encounter,)]
        return min(own, key=lambda card: self.cards[card].namesake != encounter, default=None)

    def cards_for_role(self, game: str, role: str, spirits: tuple[str, ...]) -> list[CardId]:
        named = [card for card, facts in self.cards.items() if (game, role) in facts.roles]
        return named or [
            card for spirit in spirits for card, facts in self.cards.items() if facts.spirit == spirit
        ]

    def best_of(self, encounters: list[str]) -> list[str]:
        """Those that suit the deck, or all if none does."""
        return [one for one in encounters if one not in self.unsuited] or encounters
