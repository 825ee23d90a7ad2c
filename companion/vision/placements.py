"""Remembers the cards that were counted, so that each counts once however often it is seen."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from math import inf

import numpy as np

from companion.vision.following import NEARBY, SAME_POSE, Spot
from companion.vision.thumbnail import (
    Cells,
    Thumbnail,
    cells_under,
    cells_unlike,
    likeness,
    share_kept,
)

VIEWS_REMEMBERED = 8
FRAMES_BETWEEN_VIEWS = 6
HAND_CELLS = 12
"""This many cells of table that look as they never did before may be a hand."""
FRAMES_UNTIL_GONE = 25
"""A card whose place has been bare for so long is not being slid along under a hand."""


@dataclass(frozen=True, eq=False)
class View:
    """The tray in one frame."""

    frame: int
    thumbnail: Thumbnail
    spots: Sequence[Spot]

    @cached_property
    def table(self) -> Cells:
        """The cells that are well clear of every card."""
        return ~cells_under((spot.outline for spot in self.spots), margin=3)

    def unlike(self, other: "View") -> Cells:
        return cells_unlike(other.thumbnail, self.thumbnail, self.table & other.table)


@dataclass(eq=False)
class Placement:
    spot: Spot
    last_seen: View
    earlier: tuple[View, ...]
    """From before it came, which show the table beneath it."""
    stills_before: tuple[View, ...]
    stills_since: deque[View] = field(default_factory=lambda: deque(maxlen=VIEWS_REMEMBERED))
    """Those in which it was seen, and so under no hand."""
    in_view: bool = True
    watched: bool = True
    """Whether the same card elsewhere is this one, moved."""
    at_rest: bool = False
    buried: bool = False
    bare_since: float = inf

    @property
    def cells(self) -> Cells:
        return cells_under([self.spot.outline])

    def see(self, spot: Spot, view: View) -> None:
        if spot.outline is not self.spot.outline:  # Else this frame was not read there.
            self.at_rest, self.spot, self.last_seen = self.spot.distance_to(spot) < SAME_POSE, spot, view
        self.in_view, self.watched, self.buried, self.bare_since = True, True, False, inf

    def likeness_in(self, view: View) -> float:
        return likeness(self.last_seen.thumbnail, view.thumbnail, self.cells)

    def may_be(self, spot: Spot, view: View, busy: bool) -> bool:
        distance = self.spot.distance_to(spot)
        unmoved = distance < SAME_POSE or (distance < NEARBY and self.likeness_in(view) > 0.9)
        # A buried card comes out beside its heap, as a hand sweeps that up.
        return unmoved or (self.watched and (not self.buried or (busy and distance < 1)))

    def has_left_a_bare_place_in(self, view: View) -> bool:
        """With a camera that has moved since, there is no telling."""
        place = self.cells
        steady = (
            share_kept(self.last_seen.thumbnail, view.thumbnail, ~cells_under([self.spot.outline], margin=3))
            > 0.3
        )
        return steady and any(
            cells_unlike(then.thumbnail, view.thumbnail, place).sum() < 0.1 * place.sum()
            for then in self.earlier
            if then.table[place].all()
        )

    def may_be_overlooked_in(self, still: View, unlike: Callable[[View], Cells]) -> bool:
        return (
            self.likeness_in(still) > (0.5 if self.at_rest else 0.8)
            or self.may_be_under_a_hand_in(still, unlike)
            or self.may_be_unnamed_in(still)
        )

    def may_be_under_a_hand_in(self, still: View, unlike: Callable[[View], Cells]) -> bool:
        """A hand anywhere will do, since it may have slid the card along."""
        stills = (*self.stills_before, *self.stills_since)
        seen_before = np.any([then.table for then in stills], axis=0)
        familiar = np.any([then.table & ~unlike(then) for then in stills], axis=0)
        return int(np.count_nonzero(still.table & seen_before & ~familiar)) >= HAND_CELLS

    def may_be_unnamed_in(self, view: View) -> bool:
        """An unnamed card that has turned up since may be this one, slid into bad light."""
        return any(
            spot.card is None and all(spot.distance_to(then) > NEARBY for then in self.last_seen.spots)
            for spot in view.spots
        )

    def is_under_a_card_in(self, view: View) -> bool:
        """One that was last seen moving was being carried over the other."""
        covered = cells_under(spot.outline for spot in view.spots)
        return self.at_rest and bool((covered & cells_under([self.spot.outline], scale=0.8)).any())


class Placements:
    def __init__(self) -> None:
        self._placements: list[Placement] = []
        self._stills: deque[View] = deque(maxlen=VIEWS_REMEMBERED)
        self._recent: deque[View] = deque(maxlen=VIEWS_REMEMBERED)

    @property
    def hidden(self) -> list[str]:
        """The counted cards that are out of sight, but may well be there."""
        return [each.spot.card for each in self._placements if each.spot.card and not each.in_view]

    def look_away(self) -> None:
        """From now on, a card that turns up somewhere else has been laid anew."""
        for placement in self._placements:
            placement.watched = placement.in_view = False

    def move_elsewhere(self) -> None:
        """As when one photo follows another: what was known of the table no longer holds."""
        self.look_away()
        self._stills.clear()
        for placement in self._placements:
            placement.stills_before = ()
            placement.stills_since.clear()

    def newly_placed(self, view: View, busy: bool) -> list[Spot]:
        """The named cards in this view that have not been counted. `busy` is while things keep moving."""
        new, missing = [spot for spot in view.spots if spot.card], list(self._placements)
        pairs = [(known, spot) for known in missing for spot in new if known.spot.card == spot.card]
        for known, spot in sorted(pairs, key=lambda pair: pair[0].spot.distance_to(pair[1])):
            if known in missing and spot in new and known.may_be(spot, view, busy):
                missing.remove(known)
                new.remove(spot)
                known.see(spot, view)
        for known in missing:
            known.in_view = False
            bare = not known.buried and known.has_left_a_bare_place_in(view)
            known.bare_since = min(known.bare_since, view.frame) if bare else inf
        earlier = (*self._stills, *self._recent)
        self._placements += [Placement(spot, view, earlier, tuple(self._stills)) for spot in new]
        if not self._recent or view.frame >= self._recent[-1].frame + FRAMES_BETWEEN_VIEWS:
            self._recent.append(view)
        return new

    def forget_the_long_gone(self, frame: int) -> None:
        """For a tray that is never at rest, or has had something else left in it."""
        self._placements = [each for each in self._placements if frame < each.bare_since + FRAMES_UNTIL_GONE]

    def forget_the_lifted(self, still: View) -> None:
        """With the tray at rest, a card that is not seen is forgotten once it has nowhere to hide."""
        self._stills.append(still)
        unlike, kept = cache(still.unlike), []
        for each in self._placements:
            if each.in_view:
                each.last_seen, each.at_rest = still, True
                each.stills_since.append(still)
            elif not each.may_be_overlooked_in(still, unlike):
                each.buried = True
            if not each.buried or each.is_under_a_card_in(still):
                kept.append(each)
        self._placements = kept
