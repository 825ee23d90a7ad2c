"""The page's Undo takes back the last tap, whatever it was, and names it beforehand."""

import pytest

from companion.convention.slot_report import groups_by_day
from companion.engine.history import saved_tables
from tests.playing import sitting

DEAL = {"A": "AS", "B": "2H", "C": "3H", "D": "4H"}


def undo(table, label):
    assert table.table.snapshot.undo.label == label
    return table.do("undo", tap=True)


@pytest.fixture
def hunt(table):
    return table.do("start", game="assassin", role="AS", deal=DEAL).do("fall", player="B")


def test_a_pause_is_taken_back_before_the_death(hunt):
    undo(hunt.do("pause").wait(5), "the pause")
    assert (hunt.game["out"], hunt.view["clock"]["running"]) == (["B"], True)
    assert undo(hunt, "the death").game["out"] == []


def test_added_time_is_taken_back_and_the_time_that_passed_is_not(hunt):
    undo(hunt.do("adjust", seconds=30).wait(10), "the change of time")
    assert (hunt.game["out"], hunt.view["clock"]["seconds_left"]) == (["B"], 170)


def test_taps_and_moves_come_back_in_their_order(table):
    table.do("join", player="E").do("rename", player="A", name="Ana").do("give", player="Ana", item="key")
    undo(undo(table, "taking an item"), "the new name").restart()
    assert list(table.view["players"]) == [*"ABCDE"]
    assert list(undo(table, "the joining").view["players"]) == [*"ABCD"]


def test_a_tap_that_changed_nothing_is_not_offered(hunt):
    undo(hunt.do("resume"), "the death")


def test_a_program_that_sends_a_plain_undo_takes_back_the_last_move(hunt):
    assert hunt.do("pause").do("undo").game["out"] == []


@pytest.mark.parametrize(("do", "fields"), [("again", {}), ("slots", {"programme": "cards"})])
def test_a_move_to_another_table_is_taken_back(hunt, do, fields):
    hunt.do(do, **fields).do("undo", tap=True).restart()
    assert hunt.game["out"] == ["B"]


def test_putting_the_lantern_away_is_taken_back(hunt):
    undo(hunt.do("lantern").do("lantern_pass").do("lantern_away"), "no longer telling the roles")
    assert hunt.view["lantern"]["player"] == "A"


def test_a_group_seated_by_mistake_leaves_no_trace_even_after_a_restart():
    with sitting(players=None) as table:
        table.do("slots", programme="cards").do("group", players=3).do("slot_end").do(
            "group", players=8
        ).restart()
        slot = undo(table, "seating this group").view["slot"]
        assert (slot["group"], slot["stage"]) == (1, "ending")
        assert table.do("group", players=4).view["slot"]["group"] == 2
        assert [group.slot.players for group in groups_by_day(table.journal)[1]] == [3, 4]
        assert len(saved_tables(table.journal, 10)) == 2


def test_a_verdict_does_not_start_the_clock_of_a_paused_slot(table):
    table.do("slots", play=[{"game": "assassin"}], practice=False).do("group", players=5).do("slot_next")
    red, blue, *_ = table.view["players"]
    table.do("dealt").do("accuse", player=red, target=blue).do("slot_pause").do("verdict", guilty=False)
    table.wait(600)
    assert (table.game["result"], table.view["clock"]["running"]) == (None, False)
    assert table.do("slot_resume").view["clock"]["running"]
