"""The tray, cut out of the camera's view and straightened."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, sqrt
from typing import Self, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.errors import BadInput
from companion.text.translation import gettext
from companion.vision.detection import Picture, Point

WHOLE_VIEW = ((0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0))
MIN_SHARE = 0.01
ENOUGH_TO_READ = 1_200_000
"""Straightening costs by the pixel, and ten cards in this many are each some 200 wide."""


@dataclass(frozen=True)
class Crop:
    """The tray's corners, clockwise from the top left, as shares of the view's width and height."""

    corners: tuple[Point, ...] = WHOLE_VIEW

    @classmethod
    def around(cls, corners: Sequence[Sequence[float]] | None) -> Self:
        """Takes the corners in any order, since the wrong order would mirror every card."""
        if corners is None:
            return cls()
        if [len(corner) for corner in corners] != [2] * 4 or not all(
            0 <= share <= 1 for corner in corners for share in corner
        ):
            raise BadInput(gettext("The tray needs four corners, all inside the picture."))
        points = np.array(corners, np.float64)
        across, down = (points - points.mean(axis=0)).T
        points = points[np.argsort(np.arctan2(down, across))]
        points = np.roll(points, -int(points.sum(axis=1).argmin()), axis=0)
        outline = points.astype(np.float32)
        if not cv2.isContourConvex(outline) or cv2.contourArea(outline) < MIN_SHARE:
            raise BadInput(gettext("Those corners do not enclose a tray: drag each one to a corner of it."))
        return cls(tuple((x, y) for x, y in points.tolist()))

    def cut(self, frame: Picture, most_pixels: float = inf) -> Picture:
        """The tray at the camera's own sharpness, or as near as `most_pixels` allows."""
        return frame if self.corners == WHOLE_VIEW else self.cut_to(frame, self.size_in(frame, most_pixels))

    def size_in(self, frame: Picture, most_pixels: float) -> tuple[int, int]:
        """The width and height of what `cut` gives."""
        if self.corners == WHOLE_VIEW:
            return frame.shape[1], frame.shape[0]
        corners = self._in_pixels(frame)
        top, right, bottom, left = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1)
        width, height = max(top, bottom), max(left, right)
        scale = min(1, sqrt(most_pixels / (width * height)))
        return round(width * scale), round(height * scale)

    def cut_to(self, frame: Picture, size: tuple[int, int]) -> Picture:
        """The tray at any size, at a cost that follows that size and not the frame's."""
        if self.corners == WHOLE_VIEW:
            return cast(Picture, cv2.resize(frame, size))
        upright = np.array(WHOLE_VIEW, np.float32) * np.array(size, np.float32)
        straighten = cv2.getPerspectiveTransform(self._in_pixels(frame), upright)
        return cast(Picture, cv2.warpPerspective(frame, straighten, size, borderMode=cv2.BORDER_REPLICATE))

    def _in_pixels(self, frame: Picture) -> NDArray[np.float32]:
        height, width = frame.shape[:2]
        return np.array([(x * width, y * height) for x, y in self.corners], np.float32)
