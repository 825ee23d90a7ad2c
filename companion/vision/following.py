"""Follows each card from one reading to the next, and names it once the readings agree."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from companion.vision.detection import Detection
from companion.vision.thumbnail import Outline

SAME_POSE = 0.04
"""How far a card's corners may seem to move while it lies still, as a share of its diagonal."""
NEARBY = 0.3
READINGS_KEPT = 5
VOTES_AT_REST, VOTES_IN_MOTION, VOTES_FOR_A_TWIN = 2, 3, 4
"""A blurred card is misread more often; and a name that is in view already is seldom a second deck's."""
MISSES_UNTIL_HIDDEN, MISSES_UNTIL_DROPPED = 2, 4
DISPUTED = ""
"""The vote when a card is missed and a new name turns up close by, which may be the same card's."""


@dataclass(frozen=True, eq=False)
class Spot:
    """A card, named or not, and where it lies."""

    card: str | None
    outline: Outline

    def distance_to(self, other: "Spot") -> float:
        """As a share of the card's diagonal, whichever corner each outline starts from."""
        gaps = np.linalg.norm(self.outline[:, None] - other.outline[None], axis=2)
        diagonal = np.linalg.norm(self.outline[0] - self.outline[2])
        return float(gaps.min(axis=1).mean() / max(float(diagonal), 1.0))


@dataclass(eq=False)
class Followed:
    """One physical card."""

    last: Spot
    detection: Detection
    first_name: str | None
    votes: deque[str | None] = field(default_factory=lambda: deque(maxlen=READINGS_KEPT))
    card: str | None = None
    """The name that the readings agree on."""
    misses: int = 0
    at_rest: bool = False
    was_there_at_first: bool = False

    @property
    def spot(self) -> Spot:
        return replace(self.last, card=self.card)

    @property
    def in_view(self) -> bool:
        return self.misses < MISSES_UNTIL_HIDDEN and (len(self.votes) > 1 or self.misses == 0)

    @property
    def nearly_named(self) -> bool:
        return not self.misses and self.card is None and self.votes[-1] is not None

    @property
    def undecided(self) -> bool:
        """Whether another reading may change what it is called."""
        return self.in_view and (self.misses > 0 or any(vote != self.card for vote in list(self.votes)[-2:]))

    def vote(self, name: str | None, names_in_view: Sequence[str | None]) -> None:
        self.votes.append(name)
        if name and name != self.card:
            needed = (
                VOTES_FOR_A_TWIN
                if name in names_in_view
                else VOTES_AT_REST
                if self.at_rest
                else VOTES_IN_MOTION
            )
            agreeing = self.votes.count(name)
            dissenting = len(self.votes) - agreeing - self.votes.count(None)
            if agreeing >= needed and agreeing > 2 * dissenting:
                self.card = name
        if self.card not in list(self.votes)[-2:]:
            self.card = None


class Follower:
    def __init__(self) -> None:
        self.cards: list[Followed] = []

    def take(self, reading: Sequence[tuple[Spot, Detection]], sought: Sequence[Followed]) -> list[Followed]:
        """Adds a reading of the part of the tray where the `sought` cards were. Returns the new ones."""
        elsewhere = [card for card in self.cards if card.in_view and card not in sought]
        missing = [card for card in self.cards if card not in elsewhere]
        found = {spot: detection for spot, detection in reading if not _is_a_part_of(spot, elsewhere)}
        pairs = [
            (gap, card, spot) for card in missing for spot in found if (gap := _gap(card, spot)) is not None
        ]
        seen = []
        for _, card, spot in sorted(pairs, key=lambda pair: pair[0]):
            if card in missing and spot in found:
                missing.remove(card)
                seen.append(card)
                card.at_rest = card.last.distance_to(spot) < SAME_POSE
                card.last, card.detection, card.misses = spot, found.pop(spot), 0
                card.vote(spot.card, [other.card for other in self.cards if other.in_view])
        unsure = [*found, *(card.last for card in seen if card.card is None)]
        unsure = [spot for spot in unsure if spot.card]
        for card in missing:
            card.misses += 1
            card.vote(DISPUTED if any(card.last.distance_to(spot) < 1 for spot in unsure) else None, ())
        new = [Followed(spot, detection, spot.card) for spot, detection in found.items()]
        for card in new:
            card.votes.append(card.last.card)
        self.cards = [card for card in self.cards if not _is_gone(card, seen)] + new
        return new

    def drop_the_hidden(self) -> None:
        self.cards = [card for card in self.cards if card.in_view]


def _gap(card: Followed, spot: Spot) -> float | None:
    """How unlikely the two are to be one card. A name follows a card any distance, and outweighs a place."""
    distance = card.last.distance_to(spot)
    if spot.card is not None and spot.card in card.votes:
        return distance if distance < NEARBY else 1 + distance
    return 100 + distance if distance < NEARBY else None


def _is_gone(card: Followed, seen: Sequence[Followed]) -> bool:
    """One that was misread as it moved is followed twice, until it comes to rest."""
    is_a_double = (
        card not in seen
        and not card.card
        and any(each.last.distance_to(card.last) < SAME_POSE for each in seen)
    )
    return is_a_double or card.misses >= MISSES_UNTIL_DROPPED


def _is_a_part_of(spot: Spot, cards: Sequence[Followed]) -> bool:
    """A card that reaches into the part that was read shows only a piece of itself there."""
    return any(spot.card in (None, card.card) and card.last.distance_to(spot) < NEARBY for card in cards)
