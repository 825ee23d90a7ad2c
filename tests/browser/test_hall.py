import threading
import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from companion.convention.hall.messages import Status, topic_of
from tests.brokers import board_at, mosquitto
from tests.browser.tapping import tap, unfold
from web.auth.pairing import Keys, Pairing
from web.hall.board import create_board
from web.server.listening import listening

NEWS = "<b>Doors</b> close at six. Please bring every deck back to the desk by the stairs."
OTHERS = {
    "Table 1": {"state": "slot", "game": "infected", "seconds_left": 700, "running": True, "players": 6},
    "Table 2": {"state": "slot", "game": "cells", "seconds_left": 200, "running": True, "players": 4},
    "Table 4": {"state": "slot", "seconds_left": 400, "players": 5, "seats_free": 5, "faults": ("camera",)},
    "Table 10": {"online": False},
    "<i>By the stairs</i>": {"state": "seated", "game": "journey", "players": 9, "seats_free": 1},
}


@pytest.fixture
def hall(tmp_path):
    with ExitStack() as stack:
        broker = stack.enter_context(mosquitto(tmp_path))
        # Time stands still, so that the tables which only pretend do not fall silent.
        board, link = stack.enter_context(board_at(broker.url, now=lambda: 0))
        server = stack.enter_context(listening("127.0.0.1", 0))
        server.wsgi_app = create_board(board, link, Pairing(Keys(code="WREN42"), time.monotonic))
        threading.Thread(target=server.serve, daemon=True).start()
        yield SimpleNamespace(broker=broker, port=server.bind_addr[1], app=server.wsgi_app)


def test_a_table_joins_the_board_calls_for_help_and_reads_an_announcement(hall, serve, visit, look):
    board, box = visit(hall, "/", "tv"), serve()
    look(board, "empty")
    gm, display = visit(box), visit(box, "/table", "phone")
    unfold(gm, "Menu")
    gm.get_by_role("link", name="The hall").click()
    gm.get_by_label("name on the board").fill("Table 3")
    gm.get_by_label("broker’s address").fill(hall.broker.url)
    gm.get_by_role("button", name="Report to the hall").click()
    expect(gm.locator(".standing")).to_contain_text("On the board as Table 3")
    look(gm, "joined", audit=True)
    for name, status in OTHERS.items():
        hall.broker.publish(topic_of(name), Status(**{"run": "a", "online": True} | status).model_dump_json())
    expect(board.locator("#free-next strong")).to_have_text(["Table 3", "Table 2", "Table 4", "Table 1"])

    gm.get_by_role("link", name="The table").click()
    unfold(gm, "Menu")
    tap(gm, "Call the organiser")
    expect(board.locator("#in-need strong")).to_have_text(["Table 3", "Table 4", "Table 10"])
    expect(board.locator(".tiles")).to_contain_text("<i>By the stairs</i>")

    organiser = visit(hall, "/", "phone")
    unfold(organiser, "Organiser")
    organiser.get_by_label("Announcement").fill(NEWS)
    organiser.get_by_label("organiser’s code").fill("wrong")
    tap(organiser, "Send to every table")
    expect(organiser.locator("#notice")).to_contain_text("not the organiser's code")
    look(organiser, "announcing", audit=True)
    gm.get_by_label("Player 1", exact=True).fill("An")
    organiser.get_by_label("organiser’s code").fill("wren42")
    tap(organiser, "Send to every table")
    for name, page in {"gm": gm, "display": display, "board": board, "organiser": organiser}.items():
        expect(page.locator("body")).to_contain_text(NEWS)
        look(page, name, audit=name in ("gm", "board"))
    expect(gm.get_by_label("Player 1", exact=True)).to_have_value("An")

    gm.get_by_text("Hide").click()
    tap(gm, "Help has come")
    expect(board.locator("#in-need strong")).to_have_text(["Table 4", "Table 10"])
    expect(gm.locator(".notices p:visible")).to_have_count(0)
    hall.broker.stop()
    expect(board.get_by_role("alert").filter(has_text="The tables play on")).to_be_visible()
    expect(gm.locator(".status")).to_contain_text("out of reach")


def test_announcements_need_the_code_and_both_they_and_guesses_are_throttled(hall):
    def announce(code, text="Lunch"):
        headers = {"Authorization": f"Bearer {code}"}
        return (
            hall.app.test_client()
            .post("/api/announcements", json={"text": text}, headers=headers)
            .status_code
        )

    assert [announce("WREN42", text) for text in (7, "", "Lunch", "Tea")] == [400, 400, 200, 429]
    assert [announce("GUESS") for _ in range(11)] == [401] * 10 + [429]
    assert hall.app.test_client().get("/api/hall").json == {"tables": {}}
