import pytest

from companion.rules.scene import Cue

CARDS = ["QS", "2H", "3H", "4H"]


@pytest.fixture
def study(table):
    return table.do("start", game="infected", role="QS").do("lay", cards=CARDS)


def clock(table):
    return table.view["clock"]["seconds_left"], table.view["clock"]["running"]


def test_the_study_warns_once_and_ends_by_itself_after_ten_seconds(study):
    assert study.wait(9.9).game["phase"] == "study"
    assert study.wait(0.1).game["phase"] == "deal"
    assert study.cues == [Cue.WARNING, Cue.TIME_UP]


def test_a_clock_can_be_paused_and_adjusted(study):
    assert clock(study.wait(4).do("pause").wait(60)) == (6, False)
    assert clock(study.do("adjust", seconds=5).do("resume").wait(1)) == (10, True)
    assert clock(study.do("adjust", seconds=-60)) == (1, True)


def test_the_button_stops_and_starts_the_clock(study):
    for running in False, True:
        study.table.button(held=True)
        study.table.button(held=False)
        assert clock(study) == (10, running)


def test_after_a_restart_the_clock_is_paused_where_it_was(study):
    study.wait(4.5).restart()
    assert clock(study.wait(30)) == (6, False)


def test_undoing_an_expiry_leaves_the_clock_paused(study):
    assert clock(study.wait(3).do("expire").do("undo").wait(30)) == (7, False)


def test_a_clock_that_ran_out_comes_back_whole(study):
    assert clock(study.wait(10).do("undo")) == (10, False)


def test_undoing_another_move_gives_back_no_time(study):
    assert clock(study.do("give", player="A", item="key").wait(4).do("undo")) == (6, True)


def test_cards_laid_again_get_a_whole_study(study):
    assert clock(study.wait(4).do("undo").do("lay", cards=CARDS)) == (10, True)


@pytest.mark.parametrize("do", ["expire", "pause", "resume"])
def test_with_no_clock_there_is_nothing_to_stop(table, do):
    assert table.do("start", game="infected", role="QS").refuses(do) == "No clock is running."
