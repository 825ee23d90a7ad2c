"""Remembers the cards that were counted, so that each counts once however often it is seen."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from companion.vision.glance import (
    Cells,
    Glance,
    Outline,
    cells_under,
    is_another_scene,
    is_undisturbed,
    likeness,
)

SCENES_REMEMBERED = 8
SAME_POSE = 0.04
"""How far a card's corners may seem to move while it lies still, as a share of its diagonal."""
NEARBY = 0.3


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
class Scene:
    """The tray at a moment when nothing moved."""

    glance: Glance
    spots: Sequence[Spot]

    @cached_property
    def table(self) -> Cells:
        """The cells that are well clear of every card."""
        return ~cells_under((spot.outline for spot in self.spots), margin=3)


@dataclass(frozen=True, eq=False)
class Placement:
    spot: Spot
    scenes: tuple[Scene, ...]
    """The latest scene in which the card was seen, and a few before it."""
    may_slide: bool = True
    """Whether it has been watched since, so that the same card elsewhere is this one, moved."""

    def likeness_in(self, scene: Scene) -> float:
        return likeness(self.scenes[0].glance, scene.glance, cells_under([self.spot.outline]))

    def lies_at(self, spot: Spot, scene: Scene) -> bool:
        distance = self.spot.distance_to(spot)
        return distance < SAME_POSE or (distance < NEARBY and self.likeness_in(scene) > 0.9)

    def may_be_under_a_hand_in(self, scene: Scene) -> bool:
        """A hand reaches past the card's edges, so the table around looks as it never did before."""
        around = cells_under([self.spot.outline], scale=1.7, margin=3) & scene.table
        around &= ~cells_under([self.spot.outline], margin=3)
        return not any(is_undisturbed(then.glance, scene.glance, around & then.table) for then in self.scenes)

    def may_be_under_a_card_in(self, scene: Scene) -> bool:
        covered = cells_under(spot.outline for spot in scene.spots)
        return bool((covered & cells_under([self.spot.outline], scale=0.8)).any())


class Placements:
    def __init__(self) -> None:
        self._placements: list[Placement] = []
        self._scenes: deque[Scene] = deque(maxlen=SCENES_REMEMBERED)

    def look_away(self) -> None:
        """From now on, a card that turns up somewhere else has been laid anew."""
        self._placements = [replace(placement, may_slide=False) for placement in self._placements]

    def newly_placed(self, scene: Scene) -> list[str]:
        """Takes in a settled scene, and names the cards in it that have not been counted."""
        elsewhere = bool(self._scenes) and self._is_elsewhere(scene)
        if elsewhere:
            self.look_away()
        self._scenes.appendleft(scene)
        named = [spot for spot in scene.spots if spot.card]
        moved = [spot for spot in named if not self._take_unmoved(spot, scene)]
        new = [spot.card for spot in moved if spot.card and not self._take_slid(spot)]
        hidden = [] if elsewhere else [self._if_hidden(missing, scene) for missing in self._placements]
        seen = [Placement(spot, tuple(self._scenes)) for spot in named]
        self._placements = seen + [placement for placement in hidden if placement]
        return new

    def _is_elsewhere(self, scene: Scene) -> bool:
        last = self._scenes[0]
        return is_another_scene(last.glance, scene.glance, last.table & scene.table)

    def _take_unmoved(self, spot: Spot, scene: Scene) -> bool:
        return self._take_nearest(spot, [p for p in self._of(spot.card) if p.lies_at(spot, scene)])

    def _take_slid(self, spot: Spot) -> bool:
        if self._take_nearest(spot, [p for p in self._of(spot.card) if p.may_slide]):
            return True
        self._placements = [p for p in self._placements if p.spot.card != spot.card]
        return False

    def _of(self, card: str | None) -> list[Placement]:
        return [placement for placement in self._placements if placement.spot.card == card]

    def _take_nearest(self, spot: Spot, candidates: list[Placement]) -> bool:
        if candidates:
            self._placements.remove(min(candidates, key=lambda placement: placement.spot.distance_to(spot)))
        return bool(candidates)

    @staticmethod
    def _if_hidden(missing: Placement, scene: Scene) -> Placement | None:
        """A card that was not read is forgotten only once its place is seen to be bare."""
        if missing.likeness_in(scene) > 0.6 or missing.may_be_under_a_hand_in(scene):
            return missing
        if missing.may_be_under_a_card_in(scene):
            return replace(missing, may_slide=False)
        return None
