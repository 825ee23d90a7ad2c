from collections import deque

import cv2
import numpy as np
import pytest

from hardware.cameras import CameraError
from hardware.cameras.usb import UsbCamera, find_webcam


class Webcam:
    """Like a driver that ignores the buffer size, it hands over old frames before the present view."""

    def __init__(self, opens=True):
        self.opens, self.plugged_in = opens, True
        self.view, self.buffered, self.settings = 0, deque(), {}

    def isOpened(self):  # noqa: N802
        return self.opens

    def set(self, setting, value):
        self.settings[setting] = value

    def grab(self):
        self.grabbed = self.buffered.popleft() if self.buffered else self.view
        return self.plugged_in

    def read(self):
        return (True, np.full((4, 4, 3), self.grabbed, np.uint8)) if self.grab() else (False, None)


def opened(webcam, devices):
    camera = UsbCamera(0, lambda _: webcam, devices)
    camera.open()
    return camera


def test_a_frame_from_before_a_rest_is_never_given(tmp_path):
    camera = opened(webcam := Webcam(), tmp_path)
    camera.capture()
    camera.rest()
    webcam.buffered.extend([1] * 4)
    webcam.view = 2
    assert camera.capture()[0, 0, 0] == 2


def test_a_lock_turns_off_the_focus_that_opening_turned_on(tmp_path):
    camera = opened(webcam := Webcam(), tmp_path)
    assert webcam.settings[cv2.CAP_PROP_AUTOFOCUS] == 1
    camera.lock()
    assert webcam.settings[cv2.CAP_PROP_AUTOFOCUS] == 0


def test_an_unplugged_webcam_is_an_error(tmp_path):
    camera = opened(webcam := Webcam(), tmp_path)
    webcam.plugged_in = False
    with pytest.raises(CameraError, match="check its cable"):
        camera.capture()


def test_an_absent_webcam_is_told_from_a_busy_one(tmp_path):
    with pytest.raises(CameraError, match="plug it in"):
        opened(Webcam(opens=False), tmp_path)
    (tmp_path / "video0").touch()
    with pytest.raises(CameraError, match="busy"):
        opened(Webcam(opens=False), tmp_path)


def test_the_pis_own_video_devices_are_not_webcams(tmp_path):
    (listing := tmp_path / "class").mkdir()
    (listing / "video0").symlink_to(tmp_path / "platform/csi/video0")
    assert find_webcam(listing) is None
    for number in (10, 9):
        (listing / f"video{number}").symlink_to(tmp_path / f"platform/usb1/1-1/video{number}")
    assert find_webcam(listing) == 9
