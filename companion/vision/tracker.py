"""Frames in, placements out: a card counts once frames agree and no hand is moving, and only once."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from companion.vision.crop import ENOUGH_TO_READ, Crop
from companion.vision.detection import FACE_DOWN, CardReader, Picture, Sighting
from companion.vision.placements import NEARBY, Placements, Scene, Spot
from companion.vision.thumbnail import SIZE, Glance, cells_stirred, glance_at, is_relit

MOVING_CELLS = 50
"""This many cells stirred from one frame to the next are a hand at work; fewer, a trembling camera."""
CHANGED_CELLS = 3
"""This many stirred since the last reading call for another: a single pip is about as large."""
MOST_READINGS = 5
"""Readings that still disagree after this many settle for the cards that they share."""
SECOND_LOOKS = (10, 30)
"""Still frames after which an unnamed card is read again, in case the lens was finding its focus."""


@dataclass(frozen=True)
class Tracked:
    """While a hand moves or a reading is under way, the sightings are those that last settled."""

    activity: Literal["hand", "reading", "settled"]
    sightings: tuple[Sighting, ...] = ()
    placed: tuple[str, ...] = ()

    @property
    def cards(self) -> tuple[str, ...]:
        return tuple(seen.card for seen in self.sightings if seen.card and seen.card != FACE_DOWN)

    @property
    def unnamed(self) -> int:
        return sum(seen.card is None for seen in self.sightings)


class Tracker:
    def __init__(self, reader: CardReader, crop: Crop) -> None:
        self.reader = reader
        self.crop = crop
        self._placements = Placements()
        self._settled = Tracked("settled")
        self._last_frame: Glance | None = None
        self._last_read: Glance | None = None
        self._readings: list[list[Spot]] = []
        self._still_frames = 0

    def rest(self) -> None:
        """Frames have stopped for a while. Only cards that stay exactly where they are stay counted."""
        self._placements.look_away()
        self._settled = Tracked("settled")
        self._last_frame = self._last_read = None
        self._readings = []

    def use_reader(self, reader: CardReader) -> None:
        self.reader = reader
        self._last_read, self._readings = None, []

    def see(self, frame: Picture) -> Tracked:
        glance = glance_at(frame, self.crop)
        previous, self._last_frame = self._last_frame, glance
        if previous is not None and cells_stirred(previous, glance) >= MOVING_CELLS:
            self._last_read, self._readings = None, []
            return replace(self._settled, activity="hand")
        if self._readings or self._is_worth_reading(glance):
            return self._read(frame, glance)
        return self._settled

    def _is_worth_reading(self, glance: Glance) -> bool:
        last = self._last_read
        if last is None or cells_stirred(last, glance) >= CHANGED_CELLS or is_relit(last, glance):
            self._still_frames = 0
            return True
        self._still_frames += 1
        return self._settled.unnamed > 0 and self._still_frames in SECOND_LOOKS

    def _read(self, frame: Picture, glance: Glance) -> Tracked:
        tray = self.crop.cut(frame, ENOUGH_TO_READ)
        sightings = sorted(self.reader.read(tray), key=_left_to_right)
        to_cells = np.divide(SIZE, tray.shape[1::-1])
        spots = [Spot(seen.card, np.multiply(seen.corners, to_cells)) for seen in sightings]
        earlier, self._readings = self._readings, [*self._readings, spots]
        agreed = [_is_agreed(spot, earlier) for spot in spots]
        if not earlier or (len(self._readings) < MOST_READINGS and not _concur(spots, agreed, earlier[-1])):
            return replace(self._settled, activity="reading")
        certain = [
            seen if sure else replace(seen, card=None) for seen, sure in zip(sightings, agreed, strict=True)
        ]
        return self._settle(glance, certain, spots)

    def _settle(self, glance: Glance, sightings: list[Sighting], spots: list[Spot]) -> Tracked:
        self._last_read, self._readings = glance, []
        self._settled = Tracked("settled", tuple(sightings))
        named = [replace(spot, card=seen.card) for spot, seen in zip(spots, sightings, strict=True)]
        placed = self._placements.newly_placed(Scene(glance, named))
        return replace(self._settled, placed=tuple(card for card in placed if card != FACE_DOWN))


def _left_to_right(sighting: Sighting) -> float:
    return sum(x for x, _ in sighting.corners)


def _is_agreed(spot: Spot, earlier: list[list[Spot]]) -> bool:
    """An earlier frame gave this card the same name, and two more for each that gave it another."""
    names = [name for reading in earlier if (name := _name_at(spot, reading))]
    votes = sum(name == spot.card for name in names)
    return votes > 2 * (len(names) - votes)


def _name_at(spot: Spot, reading: list[Spot]) -> str | None:
    nearest = min(reading, key=spot.distance_to, default=None)
    return nearest.card if nearest and spot.distance_to(nearest) < NEARBY else None


def _concur(spots: list[Spot], agreed: list[bool], last: list[Spot]) -> bool:
    """Every name in this reading is agreed, and the last one had no more."""
    return sum(agreed) == sum(bool(spot.card) for spot in spots) >= sum(bool(spot.card) for spot in last)
