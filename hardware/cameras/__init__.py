"""Cameras, behind one small interface."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]
"""Rows, columns, then blue, green and red, as OpenCV has them."""


class CameraError(Exception):
    """The camera gives no pictures. The message is one sentence, and says how to fix that."""

    def __init__(self, message: str, *, restart_helps: bool = False) -> None:
        super().__init__(message)
        self.restart_helps = restart_helps


class Camera(Protocol):
    """Used from one thread. After a `CameraError` it is closed, and may be opened again."""

    @property
    def label(self) -> str:
        """What the GM is told that this camera is."""

    @property
    def public_label(self) -> str:
        """The label for anyone on the network, so without any part of a path."""
        return self.label

    def open(self) -> None:
        """Claims the camera."""

    def capture(self) -> Picture:
        """What the camera sees now, never a frame from before a rest. Nobody may draw on it."""

    def lock(self) -> None:
        """Lets focus and exposure settle, then holds them, as far as this camera can."""

    def rest(self) -> None:
        """Stops working until the next capture, but stays claimed."""

    def close(self) -> None:
        """Frees the camera, whether or not it was open."""


class StillCamera(Camera):
    """A base for cameras with no lens or device to look after."""

    def open(self) -> None:
        pass

    def lock(self) -> None:
        pass

    def rest(self) -> None:
        pass

    def close(self) -> None:
        pass
