"""A whole box and a board, with a real Mosquitto between them."""

import json
import signal
import threading
import time
from contextlib import closing

import pytest

from companion.convention.hall import board as board_module
from companion.convention.hall.messages import ANNOUNCEMENTS, topic_of
from companion.engine.command import Command
from companion.storage.broker_settings import Membership
from tests.brokers import Wire, board_at, eventually

NAME = "Table 3/#+ é"
DEAL = {"Philippa": "AS", "Quentin": "10H", "Rosalind": "10D"}


def do(box, do, **fields):
    return box.queue.call(lambda table: table.execute(Command(do=do, **fields)))


def join(box, url, name=NAME):
    box.hall.report_to(Membership(broker=url, name=name))
    eventually(lambda: box.hall.connected)


def shows(board, name=NAME, **wanted):
    return eventually(lambda: wanted.items() <= (row := board.tables().get(name, {})).items() and row)


def test_the_board_follows_a_table_and_hears_no_name_or_card(box, broker, board):
    with closing(Wire(broker)) as wire:
        join(box, wire.url)
        shows(board, online=True, state="free", seats_free=10, faults=[])
        do(box, "seat", players=list(DEAL))
        do(box, "start", game="assassin", role="AS", deal=DEAL)
        assert (
            150 < shows(board, game="assassin", players=3, seats_free=7, running=True)["seconds_left"] <= 180
        )
        do(box, "adjust", seconds=600)
        eventually(lambda: board.tables()[NAME]["seconds_left"] > 700)
    assert b'"game":"assassin"' in wire.carried
    assert [word for word in (*DEAL, "10H", "10D", '"AS"') if word.encode() in wire.carried] == []


def test_a_board_started_later_sees_a_call_for_help_and_its_end(box, broker):
    join(box, broker.url)
    box.hall.call_for_help(True)
    with board_at(broker.url) as (board, _):
        eventually(lambda: shows(board, online=True)["help_seconds"] is not None)
        box.hall.call_for_help(False)
        shows(board, help_seconds=None)


def test_a_fault_is_reported_by_its_part_alone(box, broker, board):
    join(box, broker.url)
    box.panel.fault = "Pin 17 is busy."
    assert "17" not in json.dumps(shows(board, faults=["pins"]))


def test_a_table_that_is_stopped_goes_offline_and_one_that_is_renamed_moves(box, broker, board):
    join(box, broker.url, "Old")
    shows(board, "Old", online=True)
    join(box, broker.url, "New")
    eventually(lambda: list(board.tables()) == ["New"])
    box.hall.close()
    eventually(lambda: board.tables() == {"New": {"online": False}})
    board.forget_the_offline()
    eventually(lambda: board.tables() == {})


def test_the_will_tells_of_a_table_whose_socket_never_closes(box, broker, board, monkeypatch):
    monkeypatch.setattr(board_module, "SILENCE", 3600)
    with closing(Wire(broker)) as wire:
        join(box, wire.url)
        shows(board, online=True)
        wire.cut = True
        shows(board, online=False)


def test_play_goes_on_while_the_broker_is_frozen_or_gone_and_both_ends_come_back(box, broker, board):
    join(box, broker.url)
    broker.process.send_signal(signal.SIGSTOP)
    do(box, "seat", players=list("ABC"))
    broker.stop()
    eventually(lambda: "out of reach" in (box.hall.fault or ""))
    do(box, "join", player="D")
    broker.start()
    shows(board, online=True, players=4)


def test_a_tap_does_not_wait_for_a_link_that_is_stuck(box, broker):
    stuck, freed = threading.Event(), threading.Event()
    table_status = box.hall.table_status
    box.hall.table_status = lambda: (stuck.set(), freed.wait(), table_status())[-1]
    join(box, broker.url)
    stuck.wait()
    assert list(do(box, "seat", players=["A"]).view["players"]) == ["A"]
    freed.set()


def test_an_announcement_is_never_a_move_and_reaches_a_table_that_joins_late(box, broker, board):
    revision = do(box, "seat", players=list("ABC")).revision
    command = '{"do": "grant", "as": "curse"}'
    board.announce(command)
    join(box, broker.url)
    assert eventually(lambda: box.hall.announcement).text == command
    assert box.queue.call(lambda table: table.snapshot.revision) == revision


def test_an_announcement_passes_when_the_broker_says_its_time_is_up(box, broker, board, monkeypatch):
    monkeypatch.setattr(board_module, "ANNOUNCEMENT_SECONDS", 2)
    join(box, broker.url)
    board.announce("Lunch")
    eventually(lambda: box.hall.announcement)
    eventually(lambda: not box.hall.announcement)


def test_a_flood_of_announcements_redraws_the_screens_seldom(box, broker):
    redraws = []
    box.hall.redraw = lambda: redraws.append(time.monotonic())
    join(box, broker.url)
    began = time.monotonic()
    for number in range(100):
        broker.publish(ANNOUNCEMENTS, json.dumps({"id": f"{number}", "text": f"No. {number}"}))
    eventually(lambda: box.hall.announcement and box.hall.announcement.text == "No. 99")
    assert sum(at > began for at in redraws) <= 1 + 2 * (time.monotonic() - began)


@pytest.mark.parametrize(
    ("payload", "why"),
    [
        (b"\xff\xfe not JSON", "malformed"),
        (b"[" * 3000, "malformed"),
        (b'{"do": "undo"}', "malformed"),
        (b'{"format": 2, "id": "1", "text": "Hi", "run": "1", "online": true}', "another format"),
        (b" " * 3_000_000, "3000000 bytes"),
    ],
    ids=["bytes", "nested", "command", "newer", "huge"],
)
def test_a_bad_message_is_dropped_and_logged_at_both_ends(box, broker, board, caplog, payload, why):
    join(box, broker.url)
    shows(board, online=True)
    broker.publish(ANNOUNCEMENTS, payload)
    broker.publish(topic_of("Other"), payload)
    eventually(lambda: sum("Dropped" in line and why in line for line in caplog.messages) == 2)
    assert (box.hall.announcement, box.hall.connected, list(board.tables())) == (None, True, [NAME])
