import sys

import pytest

from hardware.cameras import CameraError
from hardware.cameras.picamera import PACE, PiCamera, has_pi_camera
from tests.hardware.fake_picamera2 import SENSORS, SETTLED, Rig


@pytest.fixture
def rig(monkeypatch):
    rig = Rig()
    monkeypatch.setitem(sys.modules, "picamera2", rig)
    yield rig
    assert rig.misuses == []


def opened():
    camera = PiCamera()
    camera.open()
    return camera


@pytest.mark.parametrize("model", SENSORS)
def test_every_module_gives_its_whole_field_in_blue_green_red(rig, model):
    rig.model = model
    camera = opened()
    frame = camera.capture()
    assert frame[0, 0].tolist() == [0, 0, 255]
    assert 1400 < frame.shape[1] <= 1920
    assert camera.label == f"Pi camera ({model})"


def test_a_webcam_beside_it_is_left_alone(rig):
    rig.webcam = True
    assert opened().capture().any()
    rig.model = None
    assert not has_pi_camera()


def test_a_lock_holds_the_settled_focus_and_exposure_even_after_a_rest(rig):
    camera = opened()
    camera.lock()
    camera.rest()
    camera.capture()
    assert rig.camera.controls == SETTLED | PACE | {"AeConstraintMode": 1, "AfMode": 0, "LensPosition": 3.2}


def test_a_camera_with_no_motor_locks_its_exposure_alone(rig):
    rig.model = "imx477"
    opened().lock()
    assert SETTLED.items() <= rig.camera.controls.items()
    assert "LensPosition" not in rig.camera.controls


def test_a_resting_camera_is_stopped_but_still_ours(rig):
    camera = opened()
    camera.capture()
    camera.rest()
    assert not rig.camera.started


def test_a_hung_camera_times_out_closes_and_can_be_opened_again(rig):
    camera = opened()
    rig.hung = True
    with pytest.raises(CameraError, match="stopped sending pictures") as raised:
        camera.capture()
    assert raised.value.restart_helps
    camera.close()
    rig.hung = False
    camera.open()
    assert camera.capture().any()


@pytest.mark.parametrize(
    ("trouble", "value", "mend"),
    [
        ("model", None, "reseat the ribbon cable"),
        ("busy", True, "close any other program"),
        ("out_of_memory", True, "restart the Pi"),
        ("forced_format", "NV12", "NV12 pictures"),
    ],
)
def test_a_camera_that_will_not_open_says_how_to_mend_it_and_is_freed(rig, trouble, value, mend):
    setattr(rig, trouble, value)
    camera = PiCamera()
    with pytest.raises(CameraError, match=mend):
        camera.open()
    camera.close()
    assert rig.camera is None


def test_without_the_library_the_mend_is_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "picamera2", None)
    with pytest.raises(CameraError, match="apt install python3-picamera2"):
        opened()
    assert not has_pi_camera()
