"""The moves by which cards and the button carry a game, and the ways to fit it to who is playing."""

from random import Random

import pytest

from companion.packs.loader import builtin_pack
from companion.rules.games import GAMES
from companion.rules.scene import Cue
from tests.journeying import on_the_path, play_until, stage_is
from tests.playing import sitting


@pytest.fixture
def table():
    with sitting("ABCDE") as seated:
        yield seated


class TestTheInfectedWithNoLog:
    @pytest.fixture
    def table(self, table):
        table.do("start", game="infected", role="QS").do("lay", cards=["QS", "2H", "3H", "4H", "5H"])
        return table.do("expire").do("dealt")

    def test_its_card_and_one_name_end_the_round(self, table):
        table.refuses("found", card="2H")
        assert table.do("found", card="QS").do("name", player="C").game["result"] == "passed"
        assert table.holdings("C")["blessings"] == ["QS"]

    def test_the_carrier_is_asked_for_only_if_a_blessing_is_at_stake(self, table):
        table.do("grant", as_="blessing", card="9C", player="B").do("found").do("name", player="C")
        table.refuses("name", player="C")
        assert table.do("name", player="B").view["owes"] == "B"
        assert table.do("close").holdings("B")["blessings"] == []

    @pytest.mark.parametrize(("survivor", "claims"), [({}, False), ({"player": "D"}, True)])
    def test_the_last_one_left_may_be_the_infected(self, table, survivor, claims):
        game = table.do("one_left").do("name", **survivor).game
        assert (game["result"], game["ending"]["may_claim"], table.view["curses"]) == ("failed", claims, 1)

    def test_with_a_log_only_the_questions_end_it(self, table):
        table.do("log").refuses("found")
        table.refuses("one_left")


class TestTheAssassinByCards:
    @pytest.fixture
    def table(self, table):
        return table.do("start", game="assassin", role="AS")

    def test_the_dead_are_counted_once_each(self, table):
        table.do("lay_down", cards=["2H"]).refuses("lay_down", cards=["2H"])
        table.refuses("lay_down", cards=["AS"])
        assert table.do("lay_down", cards=["3H", "4H"]).game["ending"]["cause"] == "two_left"
        assert table.cues.count(Cue.DEATH) == 3

    def test_the_drum_roll_comes_with_the_press_and_the_verdict_with_the_card(self, table):
        assert (table.do("outcry").cues, table.view["clock"]["running"]) == ([Cue.BUILD_UP], False)
        assert table.do("turn_up", card="AS").cues[1:] == [Cue.GUILTY]
        table.refuses("fall", player="C")
        game = table.do("accuser", player="B").game
        assert (game["result"], table.holdings("B")["bargains"]) == ("passed", ["AS"])
        assert "B" not in game["may_own_up"]

    def test_a_wrong_accuser_lays_their_card_down_and_the_clock_runs_on(self, table):
        assert table.do("outcry").do("turn_up", card="2H").view["clock"]["running"]
        assert "2H" in table.view["awaits"]["but"]
        table.refuses("lay_down", cards=["2H"])
        table.refuses("outcry")
        table.do("fall", player="E").do("lay_down", cards=["3H"])
        assert [event["deed"] for event in table.game["events"]] == ["fell", "wronged"]

    def test_a_killer_who_bluffs_gives_the_game_away_with_their_card(self, table):
        game = table.do("outcry").do("turn_up", card="2H").do("lay_down", cards=["AS"]).game
        assert (game["result"], game["ending"]["cause"]) == ("passed", "owned_up")

    def test_a_press_by_mistake_is_taken_back(self, table):
        assert table.do("outcry").do("never_mind").view["clock"]["running"]

    def test_where_the_box_knows_the_deal_a_card_says_who_died(self, table):
        deal = dict(zip("ABCDE", ["AS", "2H", "3H", "4H", "5H"], strict=True))
        table.do("void").do("start", game="assassin", role="AS", deal=deal)
        assert table.do("lay_down", cards=["3H"]).game["out"] == ["C"]


@pytest.mark.parametrize("need", ["deaf", "blind", "children"])
def test_a_journey_leaves_out_what_would_exclude_a_player(need):
    excluding = {name for name, one in {**builtin_pack().encounters, **GAMES}.items() if need in one.excludes}
    assert excluding
    for seed in range(4):
        with sitting("ABCDE", secret=str(seed)) as table:
            on_the_path(table.do("needs", **{need: True}))
            path = play_until(table, stage_is("epilogue"), Random(seed)).view["journey"]["path"]
            assert not excluding & {stop["encounter"] for stop in path}


def test_clocks_are_half_as_long_again_and_children_all_come_home(table):
    table.do("needs", children=True).do("encounter", name="night-judge").do("next").do(
        "answer", players=["B"]
    )
    assert table.do("next").view["clock"]["seconds_left"] == 60
    table.refuses("needs", children=False)
    on_the_path(table.do("void"), short=True)
    journey = play_until(table, stage_is("epilogue"), Random(0)).view["journey"]
    assert (journey["gentle"], journey["dead"]) == (True, [])


@pytest.mark.parametrize("card", ["7C", "QS"])
def test_not_this_one_finds_another_encounter_and_books_nothing(table, card):
    first = on_the_path(table, short=True).do("path", card=card).view["journey"]["path"][0]["encounter"]
    view = table.do("decline").view
    assert ([stop["encounter"] != first for stop in view["journey"]["path"]], view["curses"]) == ([True], 0)
    assert table.do("undo").view["journey"]["path"][0]["encounter"] == first


def test_a_group_is_briefed_on_its_first_journey_only(table):
    assert table.do("journey", short=True).view["journey"]["briefing"]
    play_until(table, stage_is("epilogue"), Random(0))
    assert not table.do("again").do("journey").view["journey"]["briefing"]


def test_a_practice_at_home_leaves_the_game_as_it_was(table):
    before = table.do("start", game="infected", role="QS").game
    table.do("practice").refuses("practise", answer=True)
    assert table.do("practise", answer=False).view["practice"]["answered"] == 1
    assert (table.do("practice", on=False).game, table.view["practice"]) == (before, None)
