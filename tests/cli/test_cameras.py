from contextlib import suppress
from functools import partial

import pytest

from companion.cli import cameras
from companion.errors import BadInput
from hardware.cameras import CameraError, whichever

choose = partial(cameras.choose_camera, paint=None)


@pytest.mark.parametrize(
    ("spec", "label"),
    [
        ("picamera", "Pi camera"),
        ("usb:2", "USB camera 2"),
        ("demo", "Demo table, with no real camera"),
        ("folder:shots/7:30", "Pictures in the folder 7:30"),
    ],
)
def test_each_camera_is_named_in_plain_words(spec, label):
    assert choose(spec).label == label


def test_none_is_no_camera():
    assert choose("none") is None


@pytest.mark.parametrize("spec", ["", "webcam", "usb", "usb:", "usb:-1", "usb:²", "folder:", "demo:1"])
def test_anything_else_is_refused_with_the_choices(spec):
    with pytest.raises(BadInput, match="choose auto, picamera"):
        choose(spec)


@pytest.mark.parametrize(
    ("pi", "ribbon", "webcam", "chosen"),
    [
        (False, False, None, "Demo"),
        (False, False, 0, "USB"),
        (True, True, 0, "Pi"),
        (True, False, 0, "USB"),
        (True, False, None, "Pi"),
    ],
)
def test_auto_takes_what_is_there_and_a_pi_never_gets_the_demo(monkeypatch, pi, ribbon, webcam, chosen):
    monkeypatch.setattr(cameras, "on_a_pi", lambda: pi)
    monkeypatch.setattr(whichever, "has_pi_camera", lambda: ribbon)
    for module in cameras, whichever:
        monkeypatch.setattr(module, "find_webcam", lambda: webcam)
    camera = choose("auto")
    with suppress(CameraError):
        camera.open()
    assert camera.label.startswith(chosen)


def test_a_webcam_that_comes_after_the_start_is_taken(monkeypatch):
    webcams = iter([None, 91])
    monkeypatch.setattr(whichever, "has_pi_camera", lambda: False)
    monkeypatch.setattr(whichever, "find_webcam", lambda: next(webcams))
    camera = whichever.WhicheverCamera()
    for complaint in "picamera2", "USB camera 91":
        with pytest.raises(CameraError, match=complaint):
            camera.open()
