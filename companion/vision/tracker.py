"""Frames in, placements out: a card counts once frames agree and no hand is moving, and only once."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from companion.vision.crop import ENOUGH_TO_READ, Crop
from companion.vision.detection import FACE_DOWN, CardReader, Detection, Picture
from companion.vision.leftovers import Leftovers
from companion.vision.placements import NEARBY, Placements, Spot, StillFrame
from companion.vision.thumbnail import SIZE, Thumbnail, cells_stirred, is_relit, thumbnail_of

MOVING_CELLS = 50
"""This many cells stirred from one frame to the next are a hand at work; fewer, a trembling camera."""
CHANGED_CELLS = 3
"""This many stirred since the last reading call for another: a single pip is about as large."""
MAX_READINGS = 5
"""Readings that still disagree after this many settle for the cards that they share."""
SECOND_LOOKS = (10, 30)
"""Still frames after which an unnamed card is read again, in case the lens was finding its focus."""


@dataclass(frozen=True)
class Tracked:
    """What the tracker saw. During a move or a reading, the detections are those that last settled."""

    activity: Literal["hand", "reading", "settled"]
    detections: tuple[Detection, ...] = ()
    placed: tuple[str, ...] = ()
    """The cards that are seen for the first time."""
    laid: tuple[str, ...] = ()
    """Those of them that were not there yet in the first frame after a rest."""

    @property
    def cards(self) -> tuple[str, ...]:
        return tuple(seen.card for seen in self.detections if seen.card and seen.card != FACE_DOWN)

    @property
    def unnamed(self) -> int:
        return sum(seen.card is None for seen in self.detections)


class Tracker:
    def __init__(self, reader: CardReader, crop: Crop) -> None:
        self.reader = reader
        self.crop = crop
        self._placements = Placements()
        self._settled = Tracked("settled")
        self._last_frame: Thumbnail | None = None
        self._last_read: Thumbnail | None = None
        self._readings: list[list[Spot]] = []
        self._still_frames = 0
        self._leftovers: Leftovers | None = None

    def rest(self) -> None:
        """Frames have stopped for a while. Only cards that stay exactly where they are stay counted."""
        self._placements.look_away()
        self._settled = Tracked("settled")
        self._last_frame = self._last_read = self._leftovers = None
        self._readings = []

    def use_reader(self, reader: CardReader) -> None:
        self.reader = reader
        self._last_read, self._readings, self._leftovers = None, [], None

    def see(self, frame: Picture) -> Tracked:
        thumbnail = thumbnail_of(frame, self.crop)
        previous, self._last_frame = self._last_frame, thumbnail
        if previous is not None and cells_stirred(previous, thumbnail) >= MOVING_CELLS:
            self._last_read, self._readings = None, []
            return replace(self._settled, activity="hand")
        if self._readings or self._is_worth_reading(thumbnail):
            return self._read(frame, thumbnail)
        return self._settled

    def _is_worth_reading(self, thumbnail: Thumbnail) -> bool:
        last = self._last_read
        if last is None or cells_stirred(last, thumbnail) >= CHANGED_CELLS or is_relit(last, thumbnail):
            self._still_frames = 0
            return True
        self._still_frames += 1
        return self._settled.unnamed > 0 and self._still_frames in SECOND_LOOKS

    def _read(self, frame: Picture, thumbnail: Thumbnail) -> Tracked:
        tray = self.crop.cut(frame, ENOUGH_TO_READ)
        detections = sorted(self.reader.read(tray), key=_left_to_right)
        to_cells = np.divide(SIZE, tray.shape[1::-1])
        spots = [Spot(seen.card, np.multiply(seen.corners, to_cells)) for seen in detections]
        self._leftovers = self._leftovers or Leftovers(spots)
        earlier, self._readings = self._readings, [*self._readings, spots]
        agreed = [_is_agreed(spot, earlier) for spot in spots]
        if not earlier or (len(self._readings) < MAX_READINGS and not _concur(spots, agreed, earlier[-1])):
            return replace(self._settled, activity="reading")
        certain = [
            seen if sure else replace(seen, card=None) for seen, sure in zip(detections, agreed, strict=True)
        ]
        return self._settle(thumbnail, certain, spots)

    def _settle(self, thumbnail: Thumbnail, detections: list[Detection], spots: list[Spot]) -> Tracked:
        self._last_read, self._readings = thumbnail, []
        self._settled = Tracked("settled", tuple(detections))
        named = [replace(spot, card=seen.card) for spot, seen in zip(spots, detections, strict=True)]
        placed = [
            card for card in self._placements.newly_placed(StillFrame(thumbnail, named)) if card != FACE_DOWN
        ]
        laid = self._leftovers.not_among(placed, named) if self._leftovers else placed
        return replace(self._settled, placed=tuple(placed), laid=tuple(laid))


def _left_to_right(detection: Detection) -> float:
    return sum(x for x, _ in detection.corners)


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
