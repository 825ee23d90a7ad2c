import shutil
from collections import deque

import cv2
import numpy as np
import pytest

from hardware.cameras import CameraError, Lock
from hardware.cameras.usb import IDLE_SECONDS, MANUAL_EXPOSURE, UsbCamera, find_webcam

BGR24, YUYV = (cv2.VideoWriter.fourcc(*name) for name in ("BGR3", "YUYV"))


class Webcam:
    """As OpenCV 4.11 has one: old frames come first, and in its own choice of format they are flat."""

    def __init__(self, root):
        self.root, self.number, self.busy, self.now = root, None, False, 0.0
        self.view, self.buffered, self.streaming, self.formats = 0, deque(), False, {BGR24, YUYV}
        self.camera = UsbCamera(0, self._connect, root, lambda: self.now)

    def plug_in(self, number):
        self.number = number
        self.settings = {
            cv2.CAP_PROP_FOCUS: 35,
            cv2.CAP_PROP_WB_TEMPERATURE: 4100,
            cv2.CAP_PROP_EXPOSURE: 300,
        }
        for path in f"dev/video{number}", f"sys/class/video4linux/video{number}/name":
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_text("C920\n")

    def unplug(self):
        self.number = None
        for folder in "dev", "sys":
            shutil.rmtree(self.root / folder)

    def _connect(self, number):
        self.streaming = number == self.number and not self.busy
        self.settings[cv2.CAP_PROP_FOURCC] = BGR24
        return self

    def isOpened(self):  # noqa: N802
        return self.streaming

    def release(self):
        self.streaming = False

    def get(self, setting):
        return self.settings[setting]

    def set(self, setting, value):
        cv2.VideoCapture().set(setting, value)  # raises on a type that OpenCV does not take
        if setting == cv2.CAP_PROP_FOURCC and value not in self.formats:
            return False
        self.settings[setting] = value
        return True

    def grab(self):
        self.grabbed = self.buffered.popleft() if self.buffered else self.view
        return self.streaming and self.number is not None

    def read(self):
        shape = (1, 48) if self.settings[cv2.CAP_PROP_FOURCC] == BGR24 else (4, 4, 3)
        return (True, np.full(shape, self.grabbed, np.uint8)) if self.grab() else (False, None)


@pytest.fixture
def webcam(tmp_path):
    webcam = Webcam(tmp_path)
    webcam.plug_in(0)
    webcam.camera.open()
    return webcam


def test_a_frame_from_before_a_rest_is_never_given(webcam):
    webcam.camera.capture()
    webcam.camera.rest()
    webcam.buffered.extend([1] * 4)
    webcam.view = 2
    assert webcam.camera.capture()[0, 0, 0] == 2


def test_a_flat_frame_is_never_given(webcam):
    assert webcam.camera.capture().shape == (4, 4, 3)
    webcam.formats = {BGR24}
    webcam.camera.close()
    with pytest.raises(CameraError, match="format"):
        webcam.camera.capture()


def test_an_idle_webcam_is_let_go_and_wakes_for_the_next_frame(webcam):
    webcam.camera.capture()
    webcam.camera.rest()
    assert webcam.streaming
    webcam.now += IDLE_SECONDS
    webcam.camera.rest()
    assert not webcam.streaming
    assert webcam.camera.capture().shape == (4, 4, 3)


def test_plugged_in_again_under_another_number_it_is_found_and_takes_its_lock(webcam):
    camera = webcam.camera
    camera.lock()
    camera.scale_exposure(0.5)
    lock = camera.held
    assert lock == Lock(camera="C920", focus=35, colour=[4100], exposure=150)
    webcam.unplug()
    with pytest.raises(CameraError, match="check its cable"):
        camera.capture()
    camera.close()
    webcam.plug_in(2)
    camera.open()
    assert webcam.settings[cv2.CAP_PROP_AUTOFOCUS]
    camera.hold(lock)
    held = [cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_EXPOSURE]
    assert [webcam.settings[one] for one in held] == [False, MANUAL_EXPOSURE, 150]


def test_one_that_goes_while_it_rests_is_missed(webcam):
    webcam.unplug()
    with pytest.raises(CameraError, match="plug it in"):
        webcam.camera.rest()


def test_an_absent_webcam_is_told_from_a_busy_one(webcam):
    webcam.camera.close()
    webcam.busy = True
    with pytest.raises(CameraError, match="busy"):
        webcam.camera.open()
    webcam.unplug()
    with pytest.raises(CameraError, match="plug it in"):
        webcam.camera.open()


def test_the_pis_own_video_devices_are_not_webcams(tmp_path):
    (listing := tmp_path / "class").mkdir()
    (listing / "video0").symlink_to(tmp_path / "platform/csi/video0")
    assert find_webcam(listing) is None
    for number in (10, 9):
        (listing / f"video{number}").symlink_to(tmp_path / f"platform/usb1/1-1/video{number}")
    assert find_webcam(listing) == 9
