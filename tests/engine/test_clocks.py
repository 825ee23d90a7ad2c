import pytest

from companion.rules.refusal import Malformed
from companion.rules.scene import Cue
from tests.packing import PASS, encounter, pack_of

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
        study.table.button(held=True)  # a bounce
        assert clock(study) == (10, running)
        study.wait(0.5)


def test_after_a_restart_the_clock_is_paused_where_it_was(study):
    study.wait(4.5).restart()
    assert clock(study.wait(30)) == (6, False)


def test_undoing_an_expiry_leaves_the_clock_paused(study):
    assert clock(study.wait(3).do("expire").do("undo").wait(30)) == (7, False)


def test_undoing_a_time_out_gives_back_no_time(study):
    assert clock(study.wait(10).do("undo")) == (1, False)


def test_undoing_another_move_gives_back_no_time(study):
    assert clock(study.do("give", player="A", item="key").wait(4).do("undo")) == (6, True)


def test_cards_laid_again_get_a_whole_study(study):
    assert clock(study.wait(4).do("undo").do("lay", cards=CARDS)) == (10, True)


@pytest.mark.parametrize("do", ["expire", "pause", "resume"])
def test_with_no_clock_there_is_nothing_to_stop(table, do):
    assert table.do("start", game="infected", role="QS").refuses(do) == "No clock is running."


def test_on_a_stopwatch_more_time_is_a_higher_reading(table):
    watch = '{ clock = "Sing.", kind = "stopwatch", seconds = 90, keep = "held" }'
    table.table.use_pack(pack_of(trial=encounter(watch, PASS)))
    table.do("encounter", name="trial").do("next").do("next").wait(10)
    table.do("adjust", seconds=-30).wait(5).do("adjust", seconds=30).do("adjust", seconds=30).do(
        "undo", tap=True
    )
    assert table.do("stop").game["answers"]["numbers"]["held"] == 35


def test_added_time_does_not_move_the_assassins_timeline(table):
    table.do("start", game="assassin", role="AS").wait(40, step=1).do("adjust", seconds=30).do(
        "fall", player="A"
    )
    table.wait(171, step=1).do("fall", player="B")
    assert [event["seconds"] for event in table.game["events"]] == [40, 211]


def test_a_refused_journey_leaves_the_clock_as_it_was(table):
    table.do("leave", player="D").do("start", game="assassin", role="AS").wait(40, step=1)
    with pytest.raises(Malformed):
        table.do("journey", short="yes")
    assert clock(table) == (140, True)
