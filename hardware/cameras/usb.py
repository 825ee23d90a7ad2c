"""A USB webcam, through OpenCV."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import cast

import cv2

from companion.text.translation import gettext
from hardware.cameras import Camera, CameraError, Lock, Picture

LISTING = Path("/sys/class/video4linux")
SIZE = (1920, 1080)  # the driver gives the nearest that the camera has
FORMATS = "MJPG", "YUYV"
"""Uncompressed, USB 2 carries about five frames a second. Left to choose, OpenCV 4.11 garbles BGR24."""
DRIVER_BUFFERS = 4
SETTLING_FRAMES = 45
IDLE_SECONDS = 10
"""A webcam takes a second to start, so it runs on through a short pause."""
MANUAL_EXPOSURE, AUTOMATIC_EXPOSURE = 1, 3
MAX_EXPOSURE = 600  # in V4L2's tenths of a millisecond


class UsbCamera(Camera):
    def __init__(
        self,
        number: int,
        connect: Callable[[int], cv2.VideoCapture] = cv2.VideoCapture,
        root: Path = Path("/"),
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._number = number
        self._connect = connect
        self._devices, self._listing = root / "dev", root / LISTING.relative_to("/")
        self._clock = clock
        self._model = ""
        self._video: cv2.VideoCapture | None = None
        self._resting_since: float | None = None

    @property
    def label(self) -> str:
        return gettext("USB camera %(number)s", number=self._number)

    @property
    def _device(self) -> Path:
        return self._devices / f"video{self._number}"

    def open(self) -> None:
        # Plugged in again, it may have another number.
        models = _models_in(self._listing)
        if self._model and models.get(self._number) != self._model:
            same = (number for number, model in models.items() if model == self._model)
            self._number = min(same, default=self._number)
        self.held = Lock(camera=models.get(self._number, ""))
        self._awake()
        self._model = self.held.camera

    def capture(self) -> Picture:
        # The driver holds on to the frames that it took just after the last capture.
        self._skip(1 if self._resting_since is None else DRIVER_BUFFERS)
        self._resting_since = None
        delivered, frame = self._awake().read()
        if not delivered:
            raise self._no_pictures_error()
        if frame.ndim != 3 or frame.shape[0] == 1:
            raise CameraError(
                gettext(
                    "%(camera)s gives pictures in a format that cannot be read: use another.",
                    camera=self.label,
                )
            )
        return cast(Picture, frame)

    def lock(self) -> None:
        """The exposure is left to `scale_exposure`: many webcams jump to a stale one when set to manual."""
        self.hold(None)
        self._skip(SETTLING_FRAMES)
        video = self._awake()
        focus = video.get(cv2.CAP_PROP_FOCUS) if video.set(cv2.CAP_PROP_AUTOFOCUS, 0) else -1
        warmth = video.get(cv2.CAP_PROP_WB_TEMPERATURE) if video.set(cv2.CAP_PROP_AUTO_WB, 0) else -1
        self.hold(
            Lock(
                camera=self._model,
                focus=focus if focus >= 0 else None,
                colour=[warmth] if warmth > 0 else None,
            )
        )

    def hold(self, lock: Lock | None) -> None:
        self.held = lock if lock and lock.camera == self._model else Lock(camera=self._model)
        self._apply(self._awake())

    def scale_exposure(self, factor: float) -> None:
        if self.held and (self.held.exposure or factor < 1):
            exposure = self.held.exposure or self._awake().get(cv2.CAP_PROP_EXPOSURE)
            if exposure > 0:
                self.hold(
                    self.held.model_copy(update={"exposure": min(max(exposure * factor, 1), MAX_EXPOSURE)})
                )

    def rest(self) -> None:
        if self._resting_since is None:
            self._resting_since = self._clock()
        elif self._clock() >= self._resting_since + IDLE_SECONDS:
            self.close()
        if self._model and _models_in(self._listing).get(self._number) != self._model:
            raise self._absent_error()

    def close(self) -> None:
        video, self._video = self._video, None
        if video is not None:
            video.release()

    def _awake(self) -> cv2.VideoCapture:
        if self._video is None:
            if sys.platform == "linux" and not self._device.exists():  # OpenCV would fill the log
                raise self._absent_error()
            video = self._connect(self._number)
            if not video.isOpened():
                raise self._why_it_did_not_open()
            for code in (cv2.VideoWriter.fourcc(*name) for name in FORMATS):
                if video.set(cv2.CAP_PROP_FOURCC, code) and video.get(cv2.CAP_PROP_FOURCC) == code:
                    break
            video.set(cv2.CAP_PROP_FRAME_WIDTH, SIZE[0])
            video.set(cv2.CAP_PROP_FRAME_HEIGHT, SIZE[1])
            video.set(cv2.CAP_PROP_BUFFERSIZE, 1)
            self._apply(video)  # a webcam remembers a lock from its last user
            self._video, self._resting_since = video, self._clock()
        return self._video

    def _apply(self, video: cv2.VideoCapture) -> None:
        held = self.held or Lock(camera="")
        video.set(cv2.CAP_PROP_AUTOFOCUS, int(held.focus is None))
        video.set(cv2.CAP_PROP_AUTO_WB, int(held.colour is None))
        video.set(cv2.CAP_PROP_AUTO_EXPOSURE, MANUAL_EXPOSURE if held.exposure else AUTOMATIC_EXPOSURE)
        if held.focus is not None:
            video.set(cv2.CAP_PROP_FOCUS, held.focus)
        if held.colour:
            video.set(cv2.CAP_PROP_WB_TEMPERATURE, held.colour[0])
        if held.exposure:
            video.set(cv2.CAP_PROP_EXPOSURE, round(held.exposure))

    def _skip(self, frames: int) -> None:
        if not all(self._awake().grab() for _ in range(frames)):
            raise self._no_pictures_error()

    def _no_pictures_error(self) -> CameraError:
        return CameraError(
            gettext(
                "%(camera)s sends no pictures: check its cable, and that nothing else uses it.",
                camera=self.label,
            )
        )

    def _absent_error(self) -> CameraError:
        return CameraError(gettext("%(camera)s is not there: plug it in.", camera=self.label))

    def _why_it_did_not_open(self) -> CameraError:
        if not self._device.exists():
            return self._absent_error()
        if not os.access(self._device, os.R_OK | os.W_OK):
            return CameraError(
                gettext(
                    "%(camera)s may not be used by this user: add the user to the video group.",
                    camera=self.label,
                )
            )
        return CameraError(
            gettext("%(camera)s is busy: close the other program that is using it.", camera=self.label)
        )


def find_webcam(listing: Path = LISTING) -> int | None:
    """The first webcam's number. A Pi lists a dozen video devices of its own, which are not on USB."""
    on_usb = (entry for entry in listing.glob("video*") if "/usb" in str(entry.resolve()))
    return min((int(entry.name.removeprefix("video")) for entry in on_usb), default=None)


def _models_in(listing: Path) -> dict[int, str]:
    """Of each video device, by its number. Only Linux has the listing."""
    return {
        int(name.parent.name.removeprefix("video")): name.read_text().strip()
        for name in listing.glob("video*/name")
    }
