"""What the page shows of the tray."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import cv2
import numpy as np

from companion.vision.crop import ENOUGH_TO_READ, Crop
from companion.vision.detection import Detection, Picture
from companion.vision.drawing import outlined
from companion.vision.pictures import encode_jpeg

MAX_SIDE = 720


@dataclass
class Preview:
    """Costs nothing until someone asks for it, and is then encoded once for all who do."""

    frame: Picture
    crop: Crop
    detections: Sequence[Detection]

    @property
    def labels(self) -> list[tuple[str | None, float, float]]:
        """Each card's id, and its middle as shares of the width and height."""
        size = self.crop.size_in(self.frame, ENOUGH_TO_READ)
        middles = [np.round(np.mean(each.corners, axis=0) / size, 3).tolist() for each in self.detections]
        return [(each.card, x, y) for each, (x, y) in zip(self.detections, middles, strict=True)]

    @cached_property
    def jpeg(self) -> bytes:
        tray = self.crop.cut(self.frame, ENOUGH_TO_READ)
        scale = min(1, MAX_SIDE / max(tray.shape[:2]))
        small = cast(Picture, cv2.resize(tray, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
        return encode_jpeg(outlined(small, [_scaled(detection, scale) for detection in self.detections]))


def _scaled(detection: Detection, scale: float) -> Detection:
    first, second, third, fourth = ((x * scale, y * scale) for x, y in detection.corners)
    return replace(detection, corners=(first, second, third, fourth))
