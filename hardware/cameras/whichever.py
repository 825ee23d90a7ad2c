"""A Pi's `auto` camera: the one on the ribbon, or else a webcam, whenever either comes."""

from collections.abc import Callable

from hardware.cameras import Camera, Lock, Picture
from hardware.cameras.picamera import PiCamera, has_pi_camera
from hardware.cameras.usb import UsbCamera, find_webcam


def camera_on_this_pi() -> Camera:
    """With neither it is the Pi camera, whose fault says what to check."""
    webcam = find_webcam()
    return PiCamera() if webcam is None or has_pi_camera() else UsbCamera(webcam)


class WhicheverCamera(Camera):
    def __init__(self, find: Callable[[], Camera] = camera_on_this_pi) -> None:
        self._find = find
        self._camera: Camera = PiCamera()

    @property
    def label(self) -> str:
        return self._camera.label

    @property
    def held(self) -> Lock | None:  # type: ignore[override]
        return self._camera.held

    def open(self) -> None:
        self._camera = self._find()
        self._camera.open()

    def capture(self) -> Picture:
        return self._camera.capture()

    def lock(self) -> None:
        self._camera.lock()

    def hold(self, lock: Lock | None) -> None:
        self._camera.hold(lock)

    def scale_exposure(self, factor: float) -> None:
        self._camera.scale_exposure(factor)

    def rest(self) -> None:
        self._camera.rest()

    def close(self) -> None:
        self._camera.close()
