"""Finds what may be indices, at any angle and size, without needing to see a card's outline."""

from typing import cast

import cv2
import numpy as np

from companion.vision.detection import Picture
from companion.vision.standard.indices import Floats, Pose
from companion.vision.standard.network import Network

CELL = 8
"""The network answers once for each square of this many pixels."""
SIZES = (12, 38)
"""The index heights that it knows, in pixels. Larger ones are found in smaller copies of the picture."""
USUAL_SIZE = 22
SHRINK = 2.5
SEARCH_PIXELS = 640_000
MIN_ODDS = -1.1
"""As a logarithm: about one chance in four."""
MAX_POSES = 240


def contrast(grey: Picture) -> Floats:
    """Each pixel against its surroundings, so that shade, glare and exposure hardly matter."""
    detail = cv2.subtract(grey, cv2.blur(grey, (15, 15)), dtype=cv2.CV_16S)
    strength = cv2.blur(cv2.convertScaleAbs(detail), (23, 23))
    return cast(Floats, cv2.divide(detail, cv2.add(strength, 4), dtype=cv2.CV_32F))


def folded(plane: Floats) -> Floats:
    """Each 2 by 2 square as four channels. OpenCV 5 spends as long on one channel as on eight."""
    height, width = plane.shape
    padded = np.pad(plane, ((1, 1 + height % 2), (1, 1 + width % 2)))
    return np.stack([padded[row::2, column::2] for row in (0, 1) for column in (0, 1)])


class Finder:
    def __init__(self) -> None:
        self._network = Network("finder")

    def find(self, picture: Picture, pixels: int = SEARCH_PIXELS) -> list[Pose]:
        """The likeliest first."""
        height, width = picture.shape[:2]
        # Red ink is as dark as black in the green channel.
        grey = cast(Picture, cv2.extractChannel(picture, 1))
        scale = min(1, (pixels / (height * width)) ** 0.5)
        found: list[tuple[float, Pose]] = []
        while min(height, width) * scale >= SIZES[1]:
            grey = cast(
                Picture,
                cv2.resize(grey, (round(width * scale), round(height * scale)), interpolation=cv2.INTER_AREA),
            )
            found += self._search(grey, scale)
            scale /= SHRINK
        poses: list[Pose] = []
        for _, pose in sorted(found, key=lambda pair: -pair[0])[:MAX_POSES]:
            if not any(pose.coincides(other) for other in poses):
                poses.append(pose)
        return poses

    def _search(self, grey: Picture, scale: float) -> list[tuple[float, Pose]]:
        odds, x, y, down_x, down_y, growth = self._network(folded(contrast(grey))[None])[0]
        peaks = (odds > MIN_ODDS) & (odds >= cv2.dilate(odds, np.ones((3, 3), np.uint8)))
        rows, columns = np.nonzero(peaks)
        centres = CELL * (columns + x[peaks] + 1j * (rows + y[peaks]))
        downs = USUAL_SIZE * np.exp(growth[peaks] + 1j * np.arctan2(down_y[peaks], down_x[peaks]))
        return [
            (float(score), Pose(complex(centre + 0.5 + 0.5j) / scale - 0.5 - 0.5j, complex(down) / scale))
            for score, centre, down in zip(odds[peaks], centres, downs, strict=True)
        ]
