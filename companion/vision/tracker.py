"""Frames in, placements out: a card counts once frames agree on it, whatever else moves, and only once."""

from dataclasses import dataclass, replace
from typing import Literal

import cv2
import numpy as np

from companion.vision.crop import ENOUGH_TO_READ, Crop
from companion.vision.detection import FACE_DOWN, CardReader, Detection, Hint, Picture, Window
from companion.vision.following import READINGS_KEPT, VOTES_IN_MOTION, Followed, Follower, Spot
from companion.vision.placements import Placements, View
from companion.vision.thumbnail import (
    SIZE,
    Cells,
    Thumbnail,
    cells_stirred,
    cells_under,
    is_another_table,
    is_relit,
    thumbnail_of,
)
from companion.vision.window import on_the_sheet, size_of

FRAME_SECONDS = 0.08
MOVING_CELLS = 50
"""This many cells stirred from one frame to the next are a hand at work; fewer, a trembling camera."""
CHANGED_CELLS = 3
"""This many stirred since they were read call for another reading: a single pip is about as large."""
MARGIN_CELLS = 4
FRAMES_BETWEEN_SEARCHES = 6
"""While things move, the readings between are hurried."""
SECOND_LOOKS = (10, 30)
"""Frames after a change at which an unnamed card is read again, in case the lens was finding its focus."""
NOWHERE: Cells = np.zeros(SIZE[::-1], np.bool_)


@dataclass(frozen=True)
class Tracked:
    activity: Literal["hand", "reading", "settled"]
    detections: tuple[Detection, ...] = ()
    """The cards in view, from left to right, with the names that frames have agreed on."""
    placed: tuple[str, ...] = ()
    """The cards that count for the first time."""
    laid: tuple[str, ...] = ()
    """Those of them that were not there yet in the first frame after a rest."""
    hidden: tuple[str, ...] = ()
    """Counted cards that something seems to cover."""

    @property
    def cards(self) -> tuple[str, ...]:
        return tuple(seen.card for seen in self.detections if seen.card and seen.card != FACE_DOWN)

    @property
    def unnamed(self) -> int:
        return sum(seen.card is None for seen in self.detections)


class Tracker:
    def __init__(self, reader: CardReader, crop: Crop, window: float | None = None) -> None:
        """With a window, give the size of a card that rests on it."""
        self.reader = reader
        self.crop = crop
        self.window = window
        self.too_far = False
        self._placements = Placements()
        self._frames = 0
        self.rest()

    def rest(self) -> None:
        """Frames have stopped for a while. Only cards that stay exactly where they are stay counted."""
        self._placements.look_away()
        self._last_frame: Thumbnail | None = None
        self._moving_frames = 0
        self.use_reader(self.reader)

    def use_reader(self, reader: CardReader) -> None:
        self.reader = reader
        self._follower = Follower()
        self._tracked = Tracked("reading")
        self._last_read: Thumbnail | None = None
        self._untouched = ~NOWHERE
        self._read_again = self._skimmed = NOWHERE
        self._quiet_frames = self._readings_left = self._held_back = 0
        self._settled = False

    def see(self, frame: Picture) -> Tracked:
        self._frames += 1
        thumbnail = thumbnail_of(frame, self.crop)
        moving = self._notice_movement(thumbnail)
        self._placements.forget_the_long_gone(self._frames)
        changed = self._changed_cells(thumbnail)
        self._quiet_frames = 0 if changed.any() else self._quiet_frames + 1
        fresh_start = self._quiet_frames in (0, *SECOND_LOOKS)
        self._readings_left = READINGS_KEPT if fresh_start else max(0, self._readings_left - 1)
        wanted, self._read_again = changed | self._read_again | self._cells_in_doubt(), changed
        placed: list[Followed] = []
        hurried = moving and self._moving_frames % FRAMES_BETWEEN_SEARCHES > 0
        if wanted.any() or self._skimmed.any():
            self._read(frame, thumbnail, wanted, hurried)
            placed, self._settled = self._count(thumbnail), False
        reading = self._has_work_left()
        if not (moving or reading or self._settled):
            self._follower.drop_the_hidden()
            self._placements.forget_the_lifted(self._view(thumbnail))
            self._settled = True
        return replace(
            self._tracked,
            activity="hand" if moving else "reading" if reading else "settled",
            placed=tuple(card.card for card in placed if card.card),
            laid=tuple(card.card for card in placed if card.card and not self._is_a_leftover(card)),
            hidden=tuple(self._placements.hidden),
        )

    def _notice_movement(self, thumbnail: Thumbnail) -> bool:
        previous, self._last_frame = self._last_frame, thumbnail
        if previous is None or cells_stirred(previous, thumbnail).sum() < MOVING_CELLS:
            self._moving_frames = 0
            return False
        if self._settled and is_another_table(previous, thumbnail):
            self._placements.move_elsewhere()
            self._follower = Follower()
        self._moving_frames += 1
        return True

    def _changed_cells(self, thumbnail: Thumbnail) -> Cells:
        if self._last_read is None:
            return ~NOWHERE
        stirred = cells_stirred(self._last_read, thumbnail)
        if stirred.sum() < CHANGED_CELLS:
            stirred = NOWHERE
        self._untouched = self._untouched & ~stirred
        return ~NOWHERE if is_relit(self._last_read, thumbnail) else stirred

    def _cells_in_doubt(self) -> Cells:
        second_look = self._quiet_frames in SECOND_LOOKS
        doubtful = [
            card.last.outline
            for card in self._follower.cards
            if (card.undecided and self._readings_left) or (second_look and not card.card)
        ]
        return cells_under(doubtful) if doubtful else NOWHERE

    def _has_work_left(self) -> bool:
        undecided = any(card.undecided for card in self._follower.cards)
        return bool(self._read_again.any()) or (undecided and self._readings_left > 1)

    def _read(self, frame: Picture, thumbnail: Thumbnail, wanted: Cells, hurried: bool) -> None:
        """Reads a rectangle round the wanted cells, and round all of any card that they touch."""
        doubtful = wanted if hurried else wanted | self._skimmed
        touched = [
            card
            for card in self._follower.cards
            if (cells_under([card.last.outline]) & (wanted if card.card else doubtful)).any()
        ]
        wanted = wanted | cells_under(card.last.outline for card in touched)
        region, self._skimmed = (
            (wanted, self._skimmed | wanted) if hurried else (self._skimmed | wanted, NOWHERE)
        )
        x, y, width, height = cv2.boundingRect(
            cv2.dilate(region.view(np.uint8), np.ones((2 * MARGIN_CELLS + 1,) * 2))
        )
        if not width:
            return
        tray = self.crop.cut(frame, ENOUGH_TO_READ)
        to_cells = np.divide(SIZE, tray.shape[1::-1])
        corners = np.rint(np.array([(x, y), (x + width, y + height)]) / to_cells).astype(int)
        unchanged = [
            card for card in self._follower.cards if card.card and not card.misses and card not in touched
        ]
        hint = Hint(
            Window(*corners.ravel().tolist()),
            unchanged=[card.detection for card in unchanged],
            expected=[card.detection for card in touched],
            hurried=hurried,
        )
        detections = self.reader.read(tray, hint)
        if self.window:
            sizes = [(one, size_of(one, tray, self.crop, frame)) for one in detections]
            near = on_the_sheet(sizes, self.window)
            self.too_far, detections = any(one.card for one in detections if one not in near), near
        reading = [(Spot(seen.card, np.multiply(seen.corners, to_cells)), seen) for seen in detections]
        for card in self._follower.take(reading, touched):
            card.was_there_at_first = self._is_untouched(card)
        rows, columns = slice(y, y + height), slice(x, x + width)
        self._last_read = (thumbnail if self._last_read is None else self._last_read).copy()
        self._last_read[rows, columns] = thumbnail[rows, columns]

    def _count(self, thumbnail: Thumbnail) -> list[Followed]:
        """Cards that are laid together count together, so the first waits a frame or two for the rest."""
        cards = sorted((card for card in self._follower.cards if card.in_view), key=_left_to_right)
        waiting = any(card.nearly_named and len(card.votes) < VOTES_IN_MOTION for card in cards)
        self._held_back = self._held_back + 1 if waiting else 0
        if 0 < self._held_back < VOTES_IN_MOTION:
            return []
        self._tracked = Tracked("reading", tuple(replace(card.detection, card=card.card) for card in cards))
        spots = {card.spot: card for card in cards}
        new = self._placements.newly_placed(
            View(self._frames, thumbnail, list(spots)), self._moving_frames > 1
        )
        return [spots[spot] for spot in new if spot.card != FACE_DOWN]

    def _view(self, thumbnail: Thumbnail) -> View:
        return View(self._frames, thumbnail, [card.spot for card in self._follower.cards])

    def _is_a_leftover(self, card: Followed) -> bool:
        """It may have been moved since, or be legible only now."""
        return (card.was_there_at_first and card.first_name in (None, card.card)) or self._is_untouched(card)

    def _is_untouched(self, card: Followed) -> bool:
        return bool(self._untouched[cells_under([card.last.outline], scale=0.9)].all())


def _left_to_right(card: Followed) -> float:
    return float(card.last.outline[:, 0].sum())
