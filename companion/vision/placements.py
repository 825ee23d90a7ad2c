"""Remembers the cards that were counted, so that each counts once however often it is seen."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from companion.vision.thumbnail import Cells, Outline, Thumbnail, cells_under, cells_unlike, is_dark, likeness

STILLS_REMEMBERED = 8
SAME_POSE = 0.04
"""How far a card's corners may seem to move while it lies still, as a share of its diagonal."""
NEARBY = 0.3
HAND_CELLS = 12
"""This many cells of table that look as they never did before may be a hand."""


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


@dataclass(frozen=True, eq=False)
class StillFrame:
    """The tray at a moment when nothing moved."""

    thumbnail: Thumbnail
    spots: Sequence[Spot]

    @cached_property
    def table(self) -> Cells:
        """The cells that are well clear of every card."""
        return ~cells_under((spot.outline for spot in self.spots), margin=3)

    def unlike(self, other: "StillFrame") -> Cells:
        return cells_unlike(other.thumbnail, self.thumbnail, self.table & other.table)

    def is_elsewhere_than(self, other: "StillFrame") -> bool:
        """As when one photo follows another, or the camera is knocked. Lights going out are not that."""
        if is_dark(self.thumbnail) or is_dark(other.thumbnail):
            return False
        return bool(self.unlike(other).sum() > 0.7 * (self.table & other.table).sum())


@dataclass(frozen=True, eq=False)
class Placement:
    spot: Spot
    lately: tuple[StillFrame, ...]
    """The last few scenes, newest first, leaving out those in which it was hidden."""
    on_arrival: tuple[StillFrame, ...]
    """The same for when it came to lie here, which show the table beneath it."""
    may_slide: bool = True
    """Whether it has been watched since, so that the same card elsewhere is this one, moved."""

    def seen_again(self, spot: Spot, still: StillFrame) -> "Placement":
        return Placement(spot, (still, *self.lately)[:STILLS_REMEMBERED], self.on_arrival)

    def likeness_in(self, still: StillFrame) -> float:
        return likeness(self.lately[0].thumbnail, still.thumbnail, cells_under([self.spot.outline]))

    def lies_at(self, spot: Spot, still: StillFrame) -> bool:
        distance = self.spot.distance_to(spot)
        return distance < SAME_POSE or (distance < NEARBY and self.likeness_in(still) > 0.9)

    def may_be_under_a_hand_in(self, still: StillFrame, unlike: Callable[[StillFrame], Cells]) -> bool:
        """A hand anywhere will do, since it may have slid the card along."""
        known = {*self.lately, *self.on_arrival}
        seen_before = np.any([then.table for then in known], axis=0)
        familiar = np.any([then.table & ~unlike(then) for then in known], axis=0)
        return int(np.count_nonzero(still.table & seen_before & ~familiar)) >= HAND_CELLS

    def may_be_unnamed_in(self, still: StillFrame) -> Spot | None:
        """An unnamed card that has turned up since may be this one, slid into bad light."""
        strangers = [
            spot
            for spot in still.spots
            if spot.card is None and all(spot.distance_to(then) > NEARBY for then in self.lately[0].spots)
        ]
        return min(strangers, key=self.spot.distance_to, default=None)

    def may_be_under_a_card_in(self, still: StillFrame) -> bool:
        covered = cells_under(spot.outline for spot in still.spots)
        return bool((covered & cells_under([self.spot.outline], scale=0.8)).any())


class Placements:
    def __init__(self) -> None:
        self._placements: list[Placement] = []
        self._stills: deque[StillFrame] = deque(maxlen=STILLS_REMEMBERED)

    def look_away(self) -> None:
        """From now on, a card that turns up somewhere else has been laid anew."""
        self._placements = [replace(placement, may_slide=False) for placement in self._placements]

    def newly_placed(self, still: StillFrame) -> list[str]:
        """Takes in a settled scene, and names the cards in it that have not been counted."""
        elsewhere = bool(self._stills) and still.is_elsewhere_than(self._stills[0])
        if elsewhere:
            self.look_away()
        self._stills.appendleft(still)
        lately = tuple(self._stills)
        named = [spot for spot in still.spots if spot.card]
        unmoved = {spot: found for spot in named if (found := self._take_unmoved(spot, still))}
        new = [spot.card for spot in named if spot.card and spot not in unmoved and not self._take_slid(spot)]
        self._placements = [] if elsewhere else self._still_hidden_in(still)
        for spot in named:
            known = unmoved.get(spot)
            self._placements.append(
                known.seen_again(spot, still) if known else Placement(spot, lately, lately)
            )
        return new

    def _take_unmoved(self, spot: Spot, still: StillFrame) -> Placement | None:
        return self._take_nearest(spot, lambda placement: placement.lies_at(spot, still))

    def _take_slid(self, spot: Spot) -> bool:
        """A card that was laid anew is taken from its old place too, but is not said to have slid."""
        found = self._take_nearest(spot, lambda _: True)
        return found is not None and found.may_slide

    def _take_nearest(self, spot: Spot, fits: Callable[[Placement], bool]) -> Placement | None:
        same = [known for known in self._placements if known.spot.card == spot.card and fits(known)]
        nearest = min(same, key=lambda known: known.spot.distance_to(spot), default=None)
        if nearest:
            self._placements.remove(nearest)
        return nearest

    def _still_hidden_in(self, still: StillFrame) -> list[Placement]:
        """A card that was not read is forgotten only once it has nowhere to hide."""
        unlike = cache(still.unlike)
        hidden = []
        for missing in self._placements:
            if missing.likeness_in(still) > 0.5 or missing.may_be_under_a_hand_in(still, unlike):
                hidden.append(missing)
            elif stranger := missing.may_be_unnamed_in(still):
                there = missing.seen_again(replace(stranger, card=missing.spot.card), still)
                hidden.append(replace(there, may_slide=False))
            elif missing.may_be_under_a_card_in(still):
                hidden.append(replace(missing, may_slide=False))
        return hidden
