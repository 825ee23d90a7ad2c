import sys

import pytest

from companion.camera import retrying
from companion.cli.bootstrap import open_box
from tests.hardware.fake_picamera2 import Rig
from tests.hosting import Host
from tests.taught_decks import eventually

FAULTS = {
    "absent": ("model", None, "No camera was found"),
    "busy": ("busy", True, "is busy"),
    "hung": ("hung", True, "stopped sending pictures"),
}


@pytest.fixture
def rig(monkeypatch):
    rig = Rig()
    monkeypatch.setitem(sys.modules, "picamera2", rig)
    monkeypatch.setattr(retrying, "RETRY_SECONDS", [0.05])
    return rig


def plays_by_taps_until_mended(host, rig, fault):
    part, _, why = FAULTS[fault]
    eventually(lambda: why in host.page())
    assert "Pick the cards by hand" in host.page()
    assert not host.tablet.get("/api/health").json["camera"]["ok"]
    assert host.do("lay", cards=["QS", "2H", "3H"]).view["game"]["phase"] == "study"
    setattr(rig, part, getattr(Rig(), part))
    host.do("void").do("start", game="infected", role="QS")
    eventually(lambda: host.tablet.get("/camera.jpg").status_code == 200)
    eventually(lambda: why not in host.page())
    assert host.tablet.get("/api/health").json["camera"]["ok"]


@pytest.mark.parametrize("fault", FAULTS)
def test_with_a_faulty_camera_the_game_goes_on_by_taps_and_the_camera_comes_back(start, rig, fault):
    setattr(rig, *FAULTS[fault][:2])
    with start(camera="picamera") as host:
        plays_by_taps_until_mended(host.seat().do("start", game="infected", role="QS"), rig, fault)


def test_so_it_does_when_the_camera_is_unplugged_in_mid_game(start, rig):
    with start(camera="picamera") as host:
        host.seat().do("start", game="infected", role="QS")
        eventually(lambda: host.tablet.get("/camera.jpg").status_code == 200)
        rig.model, rig.hung = None, True
        eventually(lambda: not host.tablet.get("/api/health").json["camera"]["ok"])
        rig.hung = False
        plays_by_taps_until_mended(host, rig, "absent")


def test_without_pins_the_game_goes_on_and_the_page_says_why(data, monkeypatch):
    def held_by_another(chip):
        raise OSError("GPIO busy")

    monkeypatch.setattr("hardware.panel.header_pins", held_by_another)
    with open_box(data, "none", "lgpio") as box:
        host = Host(box).seat().do("start", game="infected", role="QS").do("lay", cards=["QS", "2H", "3H"])
        assert host.do("expire").view["game"]["phase"] == "deal"
        assert "Another program holds one of the pins" in host.page()
        assert not host.tablet.get("/api/health").json["pins"]["ok"]
