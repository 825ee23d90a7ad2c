import re
from contextlib import contextmanager

import pytest

from companion.cli.bootstrap import open_box
from companion.doctor import pins
from companion.storage.settings import load_settings
from tests.hosting import Host
from tests.new_pi import on_a_pi

STEPS = "buzzer", "beacon", "lantern", "table_button", "camera", "speaker"


@contextmanager
def started(data):
    with on_a_pi(), open_box(data, "auto", "auto") as box:
        yield Host(box)


@pytest.fixture
def host(tmp_path):
    with started(tmp_path) as host:
        yield host


def answer(host, step, query="?onward", **fields):
    return host.tablet.post(f"/parts/{step}{query}", json=fields)


def test_a_new_box_leads_to_its_parts_and_takes_no_lantern_for_granted(host):
    assert host.app.test_client().post("/pair", json={"code": "RAVEN7"}).json == {"go": "/parts"}
    assert not host.box.panel.has_lantern
    assert "first-start" in host.page()


def test_a_box_that_was_in_use_keeps_its_lantern_and_is_not_asked(tmp_path):
    with open_box(tmp_path, "none", "mock") as box:
        Host(box).seat()
    with started(tmp_path) as host:
        assert host.box.panel.has_lantern
        assert "first-start" not in host.page()


def test_the_answers_count_at_once_and_after_a_restart(tmp_path):
    with started(tmp_path) as host:
        answer(host, "buzzer", "?again", buzzer_sounds_low=True, buzzer_kind="passive")
        assert host.box.panel.pin_factory.pin(18).state == 1
        assert answer(host, "lantern", pin=5).json == {"go": "/parts/button?onward="}
        for step in "button", "table_button":
            answer(host, step)
        answer(host, "camera", fitted=False)
        assert answer(host, "speaker", fitted=False).json == {"go": "/parts"}
        wiring = host.box.panel.wiring
    with started(tmp_path) as host:
        assert host.box.panel.wiring == wiring
        assert wiring.pins == {"beacon": 17, "lantern": 5, "buzzer": 18, "button": 23, "table_button": 24}
        assert (host.box.camera_loop.has_camera, host.box.parts.first_start) == (False, False)


def test_trying_a_part_drives_its_pin_and_saves_nothing(host, monkeypatch):
    monkeypatch.setattr(pins, "SHOW_SECONDS", 0.01)
    lantern = host.box.panel.pin_factory.pin(27)
    assert answer(host, "lantern/try").json["verdict"] == "note"
    assert any(change.state for change in lantern.states)
    assert not load_settings(host.box.data).wiring.lantern
    assert not host.box.panel.has_lantern


@pytest.mark.parametrize(
    ("step", "fields", "cause"),
    [
        ("lantern", {"pin": 18}, "cannot share"),
        ("beacon", {"pin": 40}, "2 to 27"),
        ("speaker", {"card": "--help"}, "not plugged in"),
    ],
)
def test_a_wrong_answer_names_its_cause_and_changes_nothing(host, step, fields, cause):
    before = host.box.panel.wiring, load_settings(host.box.data)
    assert cause in answer(host, step, **fields).json["error"]
    assert (host.box.panel.wiring, load_settings(host.box.data)) == before


def test_no_part_is_tried_or_moved_during_a_game(host):
    host.seat().do("start", game="assassin", role="AS", cardless=True).do("tell_roles")
    assert answer(host, "lantern", pin=5).status_code == answer(host, "beacon/try").status_code == 409


def test_the_table_button_stops_the_clock(host):
    answer(host, "table_button")
    host.seat().do("start", game="assassin", role="AS")
    host.box.panel.pin_factory.pin(24).drive_low()
    host.box.queue.call(lambda table: None)
    assert not host.view["clock"]["running"]


def test_a_box_with_no_parts_never_mentions_one(host):
    for step in STEPS:
        answer(host, step, fitted=False)
    host.seat()
    rounds = [
        [
            ("start", {"game": "infected", "role": "QS"}),
            ("lay", {"cards": ["QS", "2H", "3H"]}),
            ("expire", {}),
        ],
        [("start", {"game": "infected", "role": "QS", "refereed": True})],
        [
            ("start", {"game": "assassin", "role": "AS", "prologue": True}),
            ("dealt", {}),
            ("accuse", {"player": "Ana", "target": "Bo"}),
        ],
        [
            ("start", {"game": "assassin", "role": "AS", "cardless": True}),
            ("tell_roles", {}),
            ("lantern_pass", {}),
        ],
    ]
    for do, fields in (move for moves in rounds for move in [*moves, ("void", {})]):
        host.do(do, **fields)
        for path in "/", "/table":
            shown = re.sub(r"<option.*?</option>|<[^>]*>", " ", host.page(path))
            assert (
                re.findall(r".{,30}\b(?:lantern|camera|buzzer|beacon|tray|s button)\b.{,30}", shown) == []
            ), do
