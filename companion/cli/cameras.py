"""From `--camera` to a camera."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from companion.errors import BadInput
from companion.text.translation import gettext
from companion.vision.pictures import load_picture
from companion.vision.tracker import FRAME_SECONDS
from hardware.board import on_a_pi
from hardware.cameras import Camera, Picture
from hardware.cameras.demo import DemoCamera
from hardware.cameras.folder import MAX_SIDE, FolderCamera
from hardware.cameras.picamera import PiCamera
from hardware.cameras.usb import UsbCamera, find_webcam
from hardware.cameras.video import VideoCamera
from hardware.cameras.whichever import WhicheverCamera


def choose_camera(spec: str, paint: Callable[[str], Picture]) -> Camera | None:
    """The camera that `spec` names. It is not opened: one that is absent now may be plugged in later."""
    match spec.partition(":"):
        case ("auto", "", ""):
            return _whichever_is_there(paint)
        case ("picamera", "", ""):
            return PiCamera()
        case ("usb", ":", number) if re.fullmatch("[0-9]{1,2}", number):
            return UsbCamera(int(number))
        case ("folder", ":", folder) if folder:
            return FolderCamera(Path(folder).expanduser().absolute(), partial(load_picture, enough=MAX_SIDE))
        case ("video", ":", clip) if clip:
            return VideoCamera(Path(clip).expanduser().absolute(), FRAME_SECONDS)
        case ("demo", "", ""):
            return DemoCamera(paint, Random())
        case ("none", "", ""):
            return None
    raise BadInput(
        gettext(
            "There is no camera %(name)r: "
            "choose auto, picamera, usb:N, demo, none, folder:DIR or video:FILE.",
            name=spec,
        )
    )


def _whichever_is_there(paint: Callable[[str], Picture]) -> Camera:
    """The camera for `auto`. A Pi never falls back on the demo table, which would hide a loose cable."""
    if on_a_pi():
        return WhicheverCamera()
    webcam = find_webcam()
    return DemoCamera(paint, Random()) if webcam is None else UsbCamera(webcam)
