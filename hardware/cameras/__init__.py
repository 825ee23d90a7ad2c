"""Cameras, behind one small interface."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

Picture = NDArray[np.uint8]
"""Rows, columns, then blue, green and red, as OpenCV has them."""


class CameraError(Exception):
    """The camera gives no pictures. The message is one sentence, and says how to fix that."""

    def __init__(self, message: str, *, restart_helps: bool = False) -> None:
        super().__init__(message)
        self.restart_helps = restart_helps


class NoFocus(Exception):
    """The lens found nothing to focus on."""


class Lock(BaseModel):
    """The values at which a camera is held, in its own units. Any that is None is left to the camera."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    camera: str
    """Its model. Another takes no notice of them."""
    focus: float | None = Field(default=None, ge=0)
    exposure: float | None = Field(default=None, gt=0)
    gain: float | None = Field(default=None, gt=0)
    colour: list[float] | None = Field(default=None, min_length=1, max_length=2)


class Camera(Protocol):
    """Used from one thread. After a `CameraError` it is closed, and may be opened again."""

    held: Lock | None = None
    """None for a camera with nothing to adjust."""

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
        """Lets focus and exposure settle, then holds them, as far as this camera can. May raise NoFocus."""

    def hold(self, lock: Lock | None) -> None:
        """Goes back to the values of an earlier lock, or with None to adjusting by itself."""

    def scale_exposure(self, factor: float) -> None:
        """Takes so many times the light from now on. One that adjusts by itself is only ever darkened."""

    def rest(self) -> None:
        """Stops working until the next capture. It is called again and again while nothing is wanted."""

    def close(self) -> None:
        """Frees the camera, whether or not it was open."""


class StillCamera(Camera):
    """A base for cameras with no lens or device to look after."""

    def open(self) -> None:
        pass

    def lock(self) -> None:
        pass

    def hold(self, lock: Lock | None) -> None:
        pass

    def scale_exposure(self, factor: float) -> None:
        pass

    def rest(self) -> None:
        pass

    def close(self) -> None:
        pass
