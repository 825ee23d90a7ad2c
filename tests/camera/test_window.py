"""A table whose camera looks up through a window."""

import re

import cv2
import pytest

from companion.camera.tray import Tray
from companion.engine.box_status import BoxStatus, CameraStatus
from companion.rules.scene import Cue
from tests.playing import listen
from tests.taught_decks import eventually
from tests.vision.window_dealing import Window

DEAL = {"A": "2H", "B": "AS", "C": "3H", "D": "4H"}


@pytest.fixture
def table(table):
    table.table.box_status = lambda: BoxStatus(CameraStatus(has_camera=True, window=True))
    table.table.publish()
    return table


def rest(table, *cards):
    for card in cards:
        table.table.see(Tray("settled", (card,), placed=(card,)))
        table.table.see(Tray("settled"))
    return table


@pytest.fixture
def hunt(table):
    return rest(table.do("start", game="assassin", role="AS", prologue=True), *DEAL.values()).do("dealt")


def test_the_box_learns_the_deal_with_one_tick_each_and_nobody_may_see_it(hunt):
    assert hunt.cues == [Cue.CARD_READ] * 4
    assert (hunt.game["refereed"], hunt.game["secret"], hunt.table.secrets()) == (True, True, None)
    assert rest(hunt, "3H").game["out"] == ["C"]


def test_the_room_is_told_of_an_accused_card_only_after_the_build_up(hunt):
    rest(hunt.do("outcry"), "AS")
    assert hunt.cues[4:] == [Cue.CARD_READ, Cue.BUILD_UP]
    assert hunt.table.snapshot.on_screen["game"]["outcry"]["guilty"] is None
    assert hunt.wait(2).cues[-1] == Cue.UNVEIL_GUILTY
    hunt.refuses("accuser", player="B")
    assert hunt.do("accuser", player="A").game["ending"] == {"cause": "caught", "winner": "A", "killer": "B"}


def test_two_cards_tell_who_accused_whom_wrongly(hunt):
    rest(rest(hunt.do("outcry"), "3H").wait(2), "4H")
    assert [(event["deed"], event["player"], event["target"]) for event in hunt.game["events"]] == [
        ("wronged", "D", "C")
    ]


def test_a_card_that_was_there_before_is_never_named_on_a_screen(hunt):
    hunt.table.see(Tray("settled", ("AS",)))
    tray = hunt.do("outcry").table.snapshot.tray
    assert (tray.leftovers, tray.cards, tray.laid) == (1, (), ())


def test_identity_cards_add_up_one_after_another_and_a_wrong_set_starts_afresh(table):
    rest(table.do("start", game="infected", role="QS"), "2H", "3H", "2H", "4H")
    assert table.table.snapshot.tray.found == 3
    assert "Queen of spades" in rest(table, "5H").table.snapshot.tray.objection
    assert rest(table, "QS", "2H", "3H", "4H").game["phase"] == "study"


def test_the_infected_is_replayed_with_no_card_named_or_shown(table):
    rest(table.do("start", game="infected", role="QS"), "QS", "2H", "3H", "4H").do("expire")
    rest(table, "2H", "QS", "3H", "4H")
    table.do("ask", target="B", answer=False).do("ask", target="D", answer=True)
    assert (table.game["shown"], table.view["awaits"]) == ({}, None)
    ending = (
        table.do("ask", target="C", answer=False).do("ask", target="A", card="QS", answer=True).game["ending"]
    )
    assert (ending["story"]["way"], ending["unshown"]) == (["B", "A"], [])


@pytest.mark.parametrize("start", [{"game": "infected"}, {"game": "assassin", "prologue": True}])
def test_every_instruction_says_face_down(table, start):
    said = listen(table.do("narrator", on=True).do("start", role="QS", **start))
    said += listen(rest(table, "QS", "2H", "3H", "4H"))
    said += listen(table.do("expire" if start["game"] == "infected" else "outcry"))
    said += listen(table.do("void").do("seek"))
    assert [text for text in said if re.search("tray|face up", text)] == []
    assert [text for text in said if re.search(r"on the window(?!, face down)", text)] == []
    assert sum("face down" in text for text in said) >= 3


def test_the_face_above_the_window_is_never_shown_in_play_or_stored(start, data, tmp_path):
    def see(card=None):
        cv2.imwrite(str(tmp_path / "next.png"), window.frame(card))
        (tmp_path / "next.png").replace(folder / "view.png")

    window, folder = Window(3), tmp_path / "camera"
    folder.mkdir()
    see()
    with start(camera=f"folder:{folder}") as host:
        assert "just one card" in host.tablet.post("/camera/window", json={"on": True}).json["error"]
        see("7D")
        assert host.tablet.post("/camera/window", json={"on": True}).status_code == 200
    see()
    with start(camera=f"folder:{folder}") as host:
        host.seat().do("start", game="assassin", role="AS", prologue=True)
        for dealt, card in enumerate(["2H", "AS", "9C"]):
            eventually(lambda: host.box.broadcast.latest.tray.activity == "settled")
            pictures = [
                host.tablet.get(path).status_code
                for path in ("/camera.jpg", "/secrets/camera.jpg", "/camera/whole.jpg")
            ]
            assert pictures == [204, 204, 409]
            assert "camera.jpg" not in host.page() + host.page("/secrets")
            see(card)
            eventually(lambda dealt=dealt: host.box.broadcast.latest.cue_number > dealt)
        assert host.box.table.position.state.game.killer == 1
    stored = b"".join(file.read_bytes() for file in data.rglob("*") if file.is_file())
    assert not re.search(rb"JFIF|\x89PNG", stored)
