"""What the rules know of the pack and the deck in use: steps and cards, and no sentences."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, get_args

from companion.rules.fields import CardId

if TYPE_CHECKING:
    from companion.rules.scripted.steps import Parts

Terrain = Literal["thicket", "mire", "gorge"]
TERRAINS: tuple[Terrain, ...] = get_args(Terrain)
SUITS = ("thorns", "embers", "mists", "roots")
"""Any deck's suits count as these four."""

CODED = ("infected", "assassin")
"""The encounters that are games of their own, and not written in steps."""


@dataclass(frozen=True)
class CardFacts:
    number: int
    suit: str
    encounters: tuple[str, ...] = ()
    """Those that the card is linked to, the closest first."""
    namesake: str | None = None
    """The encounter that shares the card's title."""


@dataclass(frozen=True)
class Content:
    edition: str = ""
    """Names this exact pack, so that a saved game can find its own copy."""
    scripts: Mapping[str, "Parts"] = field(default_factory=dict)
    terrains: Mapping[str, tuple[Terrain, ...]] = field(default_factory=dict)
    """Where each encounter may be met."""
    faces: Mapping[CardId, CardFacts] = field(default_factory=dict)
    unsuited: frozenset[str] = frozenset()
    """The encounters that turn on suits or numbers which this deck's cards do not show."""

    def best_of(self, encounters: list[str]) -> list[str]:
        return [one for one in encounters if one not in self.unsuited] or encounters
