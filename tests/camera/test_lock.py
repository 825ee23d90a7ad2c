"""The GM's lock, on a Pi camera above a black tray, through restarts and changes of light."""

import sys

import cv2
import numpy as np
import pytest

from companion.camera.loop import CameraLoop
from companion.camera.setup import CameraSetup
from companion.errors import Refused
from companion.storage.settings import load_settings
from companion.vision.crop import Crop
from companion.vision.metering import paper_level
from companion.vision.standard.reader import StandardReader
from hardware.cameras.picamera import PiCamera
from tests.hardware.fake_picamera2 import SETTLED, Rig
from tests.made_up_decks import in_two_rows, ordinary, photo

CARDS = ["2H", "7S", "QD", "9C"]
LAID, BARE = (
    (photo(in_two_rows([ordinary(card) for card in cards]), "black mat")[::2, ::2] / 255) ** 2.2
    for cards in (CARDS, [])
)


class Bench:
    """The camera's own metering, which is for the whole view, takes six times the light that paper needs."""

    def __init__(self, rig, data):
        self.rig, self.data, self.tray, self.lamp = rig, data, LAID, 1.0
        self.loop = None
        rig.scene = self._scene
        self.power_up()

    def power_up(self):
        if self.rig.camera:
            self.rig.camera.close()
        self.loop = CameraLoop(PiCamera(), None, lambda tray: None)
        self.setup = CameraSetup(
            self.loop, type("Readers", (), {})(), self.data, load_settings(self.data), bool
        )

    def frame(self, after=1):
        return [self.loop.look(whole=True) for _ in range(after)][-1]

    def level(self, after=1):
        return paper_level(self.frame(after), Crop())

    def _scene(self, controls):
        light = (
            controls["ExposureTime"]
            * controls["AnalogueGain"]
            / (SETTLED["ExposureTime"] * SETTLED["AnalogueGain"])
        )
        picture = (np.minimum(6 * light * self.lamp * self.tray, 1) ** (1 / 2.2) * 255).astype(np.uint8)
        return cv2.GaussianBlur(picture, (0, 0), 0.1 + abs(controls["LensPosition"] - 3.2))


@pytest.fixture
def bench(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "picamera2", rig := Rig())
    yield Bench(rig, tmp_path)
    assert rig.misuses == []


def test_a_lock_meters_for_the_cards_and_outlasts_a_power_up_on_an_empty_tray(bench):
    assert bench.level() == 255
    bench.setup.lock()
    assert 195 <= bench.level() <= 238
    bench.tray, bench.rig.finds_focus = BARE, False
    bench.power_up()
    bench.frame(after=40)
    bench.tray = LAID
    first = bench.frame()
    assert 195 <= paper_level(first, Crop()) <= 238
    assert {seen.card for seen in StandardReader().read(cv2.resize(first, None, fx=2, fy=2))} == {*CARDS}


@pytest.mark.parametrize(("tray", "finds_focus"), [(LAID, False), (BARE, True)])
def test_a_failed_focus_or_a_bare_tray_is_refused_and_the_old_lock_stays(bench, tray, finds_focus):
    bench.setup.lock()
    saved = load_settings(bench.data).lock_camera
    bench.tray, bench.rig.finds_focus = tray, finds_focus
    with pytest.raises(Refused, match="found no focus"):
        bench.setup.lock()
    bench.frame()
    assert load_settings(bench.data).lock_camera == saved
    assert bench.rig.camera.in_force()["LensPosition"] == saved.focus == 3.2


@pytest.mark.parametrize(("lamp", "frames"), [(5, 15), (0.1, 30)])
def test_it_follows_a_change_of_light(bench, lamp, frames):
    bench.setup.lock()
    bench.lamp = lamp
    assert not 115 <= bench.level() <= 250
    assert 115 <= bench.level(after=frames) <= 250


def test_a_passing_shadow_changes_nothing(bench):
    bench.setup.lock()
    before = bench.level()
    bench.lamp = 0.1
    bench.frame(after=10)
    bench.lamp = 1
    assert bench.level() == before


def test_a_lock_from_another_camera_or_with_no_values_leaves_it_automatic(bench):
    for settings in "lock_camera = true", '[lock_camera]\ncamera = "C920"\nfocus = 35\nexposure = 150':
        (bench.data / "settings.toml").write_text(settings)
        bench.power_up()
        bench.tray = BARE
        bench.frame()
        assert bench.rig.camera.controls["AfMode"] == 2
        assert "ExposureTime" not in bench.rig.camera.controls
