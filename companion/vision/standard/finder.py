"""Finds what may be indices, at any angle and size, without needing to see a card's outline."""

from typing import cast

import cv2
import numpy as np

from companion.vision.detection import Picture, Window
from companion.vision.network import Floats, Network
from companion.vision.standard.indices import Pose

CELL = 8
"""The network answers once for each square of this many pixels."""
SIZES = (12, 38)
"""The index heights that it knows, in pixels. Larger ones are found in smaller copies of the picture."""
USUAL_SIZE = 22
SHRINK = 2.5
SEARCH_PIXELS = 560_000
MIN_ODDS = -1.1
"""As a logarithm: about one chance in four."""
MAX_POSES = 240


def contrast(grey: Picture) -> Floats:
    """Each pixel against its surroundings, so that shade, glare and exposure hardly matter."""
    around = cv2.blur(grey, (15, 15))
    strength = cv2.blur(cv2.absdiff(grey, around), (23, 23))
    detail: Floats = np.subtract(grey, around, dtype=np.float32)
    detail /= cv2.add(strength, 4)
    return detail


class Finder:
    def __init__(self) -> None:
        self._network = Network("finder")

    def find(
        self, picture: Picture, within: Window | None = None, pixels: int = SEARCH_PIXELS
    ) -> dict[Pose, float]:
        """Each with the logarithm of its odds; the likeliest first."""
        within = within or Window.whole(picture)
        scale = min(1, (3 * pixels / picture.size) ** 0.5)
        grey = cast(Picture, cv2.cvtColor(within.of(picture), cv2.COLOR_BGR2GRAY))
        height, width = grey.shape
        found: list[tuple[float, Pose]] = []
        while min(height, width) * scale >= SIZES[1]:
            size = round(width * scale), round(height * scale)
            # Averaging takes five times as long, and is needed only to shrink by more than half.
            blend = cv2.INTER_LINEAR if 2 * size[0] > grey.shape[1] else cv2.INTER_AREA
            grey = cast(Picture, cv2.resize(grey, size, interpolation=blend))
            found += self._search(grey, scale)
            scale /= SHRINK
        poses: dict[Pose, float] = {}
        for odds, pose in sorted(found, key=lambda pair: -pair[0])[:MAX_POSES]:
            if not any(map(pose.coincides, poses)):
                poses[pose] = odds
        corner = complex(within.left, within.top)
        return {Pose(pose.centre + corner, pose.down): odds for pose, odds in poses.items()}

    def _search(self, grey: Picture, scale: float) -> list[tuple[float, Pose]]:
        odds, x, y, down_x, down_y, growth = self._network(contrast(grey)[None, None])[0]
        peaks = (odds > MIN_ODDS) & (odds >= cv2.dilate(odds, np.ones((3, 3), np.uint8)))
        rows, columns = np.nonzero(peaks)
        centres = CELL * (columns + x[peaks] + 1j * (rows + y[peaks]))
        downs = USUAL_SIZE * np.exp(growth[peaks] + 1j * np.arctan2(down_y[peaks], down_x[peaks]))
        return [
            (float(score), Pose(complex(centre + 0.5 + 0.5j) / scale - 0.5 - 0.5j, complex(down) / scale))
            for score, centre, down in zip(odds[peaks], centres, downs, strict=True)
        ]
