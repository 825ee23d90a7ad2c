"""A USB webcam, through OpenCV."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import cast

import cv2

from companion.text.translation import gettext
from hardware.cameras import Camera, CameraError, Picture

SIZE = (1920, 1080)  # the driver gives the nearest that the camera has
DRIVER_BUFFERS = 4
SETTLING_FRAMES = 45


class UsbCamera(Camera):
    def __init__(
        self,
        number: int,
        connect: Callable[[int], cv2.VideoCapture] = cv2.VideoCapture,
        devices: Path = Path("/dev"),
    ) -> None:
        self._number = number
        self._connect = connect
        self._device = devices / f"video{number}"
        self._video = cv2.VideoCapture()
        self._rested = True

    @property
    def label(self) -> str:
        return gettext("USB camera %(number)s", number=self._number)

    def open(self) -> None:
        self._video = self._connect(self._number)
        if not self._video.isOpened():
            raise CameraError(self._why_it_did_not_open())
        # Uncompressed, USB 2 carries only about five frames of this size a second.
        self._video.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        self._video.set(cv2.CAP_PROP_FRAME_WIDTH, SIZE[0])
        self._video.set(cv2.CAP_PROP_FRAME_HEIGHT, SIZE[1])
        self._video.set(cv2.CAP_PROP_BUFFERSIZE, 1)
        self._adjust_by_itself()  # a webcam remembers a lock from its last user
        self._rested = True

    def capture(self) -> Picture:
        # The driver holds on to the frames that it took just after the last capture.
        self._skip(DRIVER_BUFFERS if self._rested else 1)
        self._rested = False
        delivered, frame = self._video.read()
        if not delivered:
            raise self._no_pictures_error()
        return cast(Picture, frame)

    def lock(self) -> None:
        """Only focus and colour are held: many webcams jump to a stale exposure when set to manual."""
        self._adjust_by_itself()
        self._skip(SETTLING_FRAMES)
        self._video.set(cv2.CAP_PROP_AUTOFOCUS, 0)
        self._video.set(cv2.CAP_PROP_AUTO_WB, 0)

    def rest(self) -> None:
        self._rested = True

    def close(self) -> None:
        self._video.release()

    def _adjust_by_itself(self) -> None:
        self._video.set(cv2.CAP_PROP_AUTOFOCUS, 1)
        self._video.set(cv2.CAP_PROP_AUTO_WB, 1)

    def _skip(self, frames: int) -> None:
        if not all(self._video.grab() for _ in range(frames)):
            raise self._no_pictures_error()

    def _no_pictures_error(self) -> CameraError:
        return CameraError(
            gettext(
                "%(camera)s sends no pictures: check its cable, and that nothing else uses it.",
                camera=self.label,
            )
        )

    def _why_it_did_not_open(self) -> str:
        if not self._device.exists():
            return gettext(
                "%(camera)s is not there: plug it in, or choose another with --camera.", camera=self.label
            )
        if not os.access(self._device, os.R_OK | os.W_OK):
            return gettext(
                "%(camera)s may not be used by this user: add the user to the video group.", camera=self.label
            )
        return gettext("%(camera)s is busy: close the other program that is using it.", camera=self.label)


def find_webcam(listing: Path = Path("/sys/class/video4linux")) -> int | None:
    """The first webcam's number. A Pi lists a dozen video devices of its own, which are not on USB."""
    on_usb = (entry for entry in listing.glob("video*") if "/usb" in str(entry.resolve()))
    return min((int(entry.name.removeprefix("video")) for entry in on_usb), default=None)
