import pytest

from companion.convention.hall.board import MAX_TABLES, SILENCE, Board, TooSoon, free_next, needs_someone
from companion.convention.hall.messages import TABLES, Status, topic_of
from companion.convention.hall.mqtt import MqttMessage
from companion.errors import BadInput


class Listening(Board):
    time = 0.0

    def __init__(self):
        super().__init__(lambda: self.time)

    def told(self, name, run="a", online=True, **status):
        self.receive(
            MqttMessage(topic_of(name), Status(run=run, online=online, **status).model_dump_json().encode())
        )
        return self.tables().get(name)


@pytest.fixture
def board():
    return Listening()


def test_it_runs_each_clock_itself_and_gives_up_on_a_silent_table(board):
    board.told("Running", state="slot", seconds_left=60, running=True, help_seconds=5)
    board.told("Paused", state="slot", seconds_left=60)
    board.time = 10
    assert [(row["seconds_left"], row["help_seconds"]) for row in board.tables().values()] == [
        (60, None),
        (50, 15),
    ]
    board.time = SILENCE
    assert board.tables() == {"Paused": {"online": False}, "Running": {"online": False}}


def test_the_will_of_an_earlier_life_does_not_put_a_table_offline(board):
    board.told("One", run="a")
    assert not needs_someone(board.told("One", run="b"))
    assert board.told("One", run="a", online=False)["online"]
    assert needs_someone(board.told("One", run="b", online=False))


def test_two_boxes_with_one_name_are_pointed_out_until_one_is_renamed(board):
    assert [board.told("One", run=run)["twinned"] for run in "aabba"] == [False] * 4 + [True]
    board.time = SILENCE
    assert not board.told("One", run="a")["twinned"]


def test_free_tables_come_first_and_then_the_slots_that_end_soonest(board):
    board.told("Table 10", state="slot", seconds_left=0)
    board.told("Table 1", state="slot", seconds_left=600)
    board.told("Table 2", state="seated", seconds_left=5)
    board.told("Table 3", online=False)
    board.told("table 4")
    assert list(board.tables()) == ["Table 1", "Table 2", "Table 3", "table 4", "Table 10"]
    assert free_next(board.tables()) == ["table 4", "Table 10", "Table 1"]


@pytest.mark.parametrize("name", ["", "%00", "%FF", "x" * 41, "%41"])
def test_a_topic_that_no_table_would_use_is_dropped(board, name, caplog):
    board.receive(MqttMessage(TABLES + name, b'{"run": "a", "online": true}'))
    assert (board.tables(), len(caplog.messages)) == ({}, 1)


def test_it_holds_only_so_many_tables(board, caplog):
    for number in range(MAX_TABLES + 1):
        board.receive(MqttMessage(topic_of(f"{number}"), b'{"run": "a", "online": true}'))
    assert (len(board.tables()), len(caplog.messages)) == (MAX_TABLES, 1)


def test_announcements_are_short_and_spaced_out(board):
    for text in " ", "x" * 201, "\x1b[2J":
        with pytest.raises(BadInput, match="1 to 200"):
            board.announce(text)
    board.announce("Doors close\n at six")
    with pytest.raises(TooSoon, match="10 s"):
        board.announce("Again")
    assert board.announcement is None
    next(board.outgoing()).on_answer(True)
    assert board.announcement == "Doors close at six"
    board.time = 10
    board.announce("Again")
    assert len(list(board.outgoing())) == 1


def test_the_call_of_one_of_two_boxes_with_one_name_does_not_blink(board):
    for board.time in range(6):
        board.told("Twins", run="a", help_seconds=board.time)
        assert board.told("Twins", run="b")["help_seconds"] == board.time
    board.told("Twins", run="a")
    assert board.told("Twins", run="b")["help_seconds"] is None
