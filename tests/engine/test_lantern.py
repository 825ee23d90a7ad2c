"""The lantern's pin, compared whole. Times are from the first press."""

from functools import partial

import pytest

from companion.errors import Refused
from companion.rules.scene import Cue

LONG_SHORT = [(0, 0.6), (0.8, 1), (1.5, 2.1), (2.3, 2.5)]
SHORT_LONG = [(0, 0.2), (0.4, 1), (1.5, 1.7), (1.9, 2.5)]
VAMPIRES = {player: {"abilities": ["fly", "sneak"], "d8": 1, "d6": 1} for player in "ABC"}


@pytest.fixture
def table(table):
    """B betrays."""
    return table.do("start", game="cells", vampires=VAMPIRES, betrayers=["B"])


def flashes(table, during):
    """When the LED went on and off, to a tenth of a second."""
    began, table.glows[:] = table.time, []
    during()
    times = [round(time - began, 1) for time, _ in table.glows]
    return list(zip(times[::2], times[1::2], strict=True))


def hold(table, seconds):
    table.table.button(held=True)
    table.table.tick()
    table.wait(seconds, step=0.02).table.button(held=False)
    table.table.tick()
    return table


def look(table):
    return flashes(table, lambda: hold(table, 3.5).wait(2))


def test_each_player_sees_their_own_signal_and_everyone_hears_the_same_chirp(table):
    table.do("lantern_pass")
    assert [look(table) for _ in "ABC"] == [SHORT_LONG, LONG_SHORT, SHORT_LONG]
    assert (table.cues, table.view["lantern"]) == ([Cue.CHIRP] * 3, None)


def test_both_signals_are_shown_openly_for_practice_and_give_the_same_light(table):
    dark, light = (
        flashes(table, lambda dark=dark: table.do("lantern_practise", dark=dark).wait(4, step=0.02))
        for dark in (True, False)
    )
    assert (dark, light) == (LONG_SHORT, SHORT_LONG)
    assert sum(off - on for on, off in dark) == pytest.approx(sum(off - on for on, off in light))


def test_during_practice_the_button_shows_no_role(table):
    assert look(table) == []
    assert table.view["lantern"]["stage"] == "practice"


def test_it_shines_only_while_held_and_letting_go_does_not_shorten_the_window(table):
    table.do("lantern_pass")
    assert flashes(table, lambda: hold(hold(table, 0.5).wait(1.5), 0.3).wait(0.6)) == [
        (0, 0.2),
        (0.4, 0.5),
        (2, 2.3),
    ]
    assert table.cues == []
    assert table.wait(0.2).cues == [Cue.CHIRP]


def test_holding_on_or_pressing_again_does_not_show_the_next_players_role(table):
    table.do("lantern_pass")
    assert flashes(table, lambda: hold(hold(table, 3.2), 6)) == SHORT_LONG
    assert table.view["lantern"] == {"stage": "waiting", "player": "B", "to_come": 1}


def test_the_tablet_tells_only_the_player_whose_turn_it_is_and_lights_nothing(table):
    table.do("lantern_pass")
    with pytest.raises(Refused):
        table.table.look("B")
    assert table.table.look("A").role == "faithful"
    assert table.wait(9.1).table.look("B").role == "betrayer"
    assert table.wait(3.1).glows == []


def test_a_reminder_or_a_restart_means_a_whole_round_of_the_same_roles(table):
    table.do("undo").do("start", game="cells", vampires=VAMPIRES, mode="easy").do("lantern_pass")
    first = [look(table) for _ in "ABC"]
    table.restart()
    table.do("lantern").do("lantern_pass")
    assert [look(table) for _ in "ABC"] == first
    assert first.count(LONG_SHORT) == 1


def test_it_goes_dark_when_the_round_is_voided_mid_look(table):
    table.do("lantern_pass").table.button(held=True)
    assert [on for _, on in table.wait(0.1).do("void").wait(1).glows] == [True, False]


def test_it_has_nothing_to_tell_when_the_cards_keep_the_secret(table):
    table.do("void").do("start", game="assassin", role="AS").refuses("lantern")


def test_a_move_of_the_game_ends_the_round_but_a_correction_does_not(table):
    assert table.do("give", player="A", item="rope").view["lantern"]
    assert table.do("escape", player="A").view["lantern"] is None


@pytest.mark.parametrize("interrupt", [lambda table: table.restart(), lambda table: table.do("lantern_away")])
def test_an_interrupted_round_is_not_taken_for_a_finished_one(table, interrupt):
    def look(players):
        for player in players:
            table.table.look(player)
            table.wait(3.1)

    table.do("void").do("start", game="assassin", role="AS", cardless=True).do("lantern_pass")
    look("AB")
    interrupt(table)
    assert table.table.snapshot.roles_untold
    table.do("lantern").do("lantern_pass")
    look("ABCD")
    table.do("lantern").restart()
    assert not table.table.snapshot.roles_untold


def test_a_window_that_closes_during_a_tick_begins_no_other_flash(table):
    table.do("lantern_pass").table.button(held=True)
    window = table.table.live.lantern.window
    end, table.glows[:] = window.opened + window.seconds, []
    table.table.now = partial(next, iter([end - 0.001]), end + 0.001)
    table.table.tick()
    assert table.glows == []
