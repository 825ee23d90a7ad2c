import pytest

from companion.rules.scene import Cue
from tests.playing import sitting

DEAL = {"A": "2H", "B": "3H", "C": "AS", "D": "4H", "E": "5H"}


class Round:
    """C is the Killer. When the box does not know that, cards are shown as the table would show them."""

    def __init__(self, table, refereed):
        self.table, self.refereed = table, refereed

    def start(self, knife=None):
        if knife:
            self.table.do("give", player=knife, item="knife")
        deal = {player: DEAL[player] for player in self.table.view["players"]}
        self.table.do("start", game="assassin", role="AS", **({"deal": deal} if self.refereed else {}))
        return self

    def fall(self, players):
        for player in players:
            self.table.do("fall", player=player)
        return self

    def accuse(self, player, target):
        self.table.do("accuse", player=player, target=target)
        return self.show(target)

    def show(self, player):
        if not self.refereed:
            self.table.do("show", player=player, card=DEAL[player])
        return self

    def knife(self, use, **fields):
        self.table.do("knife", use=use, **fields)
        return self

    @property
    def outcome(self):
        """The result, the Curses, and a name for each Bargain."""
        view = self.table.view
        bargains = "".join(player * len(holds["bargains"]) for player, holds in view["players"].items())
        return view["game"]["result"], view["curses"], bargains


@pytest.fixture
def table():
    with sitting("ABCDE") as seated:
        yield seated


@pytest.fixture(params=["refereed", "host plays"])
def play(request, table):
    return Round(table, request.param == "refereed")


@pytest.fixture
def refereed(table):
    return Round(table, refereed=True)


@pytest.fixture
def host_plays(table):
    return Round(table, refereed=False)


class TestWorkedExamples:
    def test_a_right_accusation_wins_the_bargain(self, play, table):
        assert play.start().fall("B").accuse("A", "C").outcome == ("passed", 0, "A")
        assert (table.game["out"], table.view["reader"]) == (["B"], "B")

    def test_a_wrong_accusation_that_leaves_two_gives_the_killer_the_card(self, play, table):
        assert play.start().fall("AB").accuse("D", "E").show("C").outcome == ("failed", 1, "C")
        assert (table.holdings("C")["bargains"], table.view["curse_cards"]) == (["AS"], ["token-1:AS"])
        assert table.game["out"] == ["A", "B", "D"]

    def test_someone_back_from_a_wink_may_not_accuse_and_returns_only_once(self, play, table):
        play.start(knife="D").fall("ABD")
        assert (table.game["out"], table.game["result"]) == (["A", "B", "D"], None)
        play.knife(True)
        assert "winked at" in table.refuses("accuse", player="D", target="C")
        assert play.fall("D").show("C").outcome == ("failed", 1, "C")

    def test_someone_back_from_a_wrong_accusation_may_accuse_again(self, play):
        assert play.start(knife="A").accuse("A", "B").knife(True).accuse("A", "C").outcome == (
            "passed",
            0,
            "A",
        )

    def test_a_stabbed_accuser_still_wins(self, play, table):
        assert play.start(knife="C").accuse("A", "C").knife(True, target="A").outcome == ("passed", 0, "A")
        assert table.game["out"] == ["A"]

    def test_a_stab_that_leaves_two_fails_the_party(self, play):
        play.start(knife="C").fall("BD").accuse("A", "C").knife(True, target="E")
        assert play.outcome == ("failed", 1, "C")

    def test_a_killer_who_bluffs_and_stays_out_owns_up(self, play, table):
        assert play.start().accuse("C", "A").show("C").outcome == ("passed", 0, "")
        assert table.game["out"] == ["C"]

    def test_running_out_of_time_is_a_curse_with_no_bargain(self, play, table):
        play.start()
        assert table.do("expire").game["result"] is None
        table.do("expire")
        assert play.show("C").outcome == ("failed", 1, "")

    def test_the_bargain_is_booked_before_the_party_flees(self, play, table):
        table.do("grant", as_="curse").do("grant", as_="curse")
        assert play.start().fall("AB").accuse("D", "E").show("C").outcome == ("failed", 3, "C")
        assert "fled" in table.refuses("start", game="assassin", role="AS")


class TestTheKnife:
    def test_an_open_offer_holds_the_clock_and_all_play(self, play, table):
        play.start(knife="A").fall("A")
        assert not table.view["clock"]["running"]
        table.refuses("fall", player="B")
        table.refuses("accuse", player="B", target="C")
        table.refuses("expire")
        assert play.knife(False).table.view["clock"]["running"]

    def test_declining_the_return_has_heads_counted(self, play):
        assert play.start(knife="D").fall("ABD").knife(False).show("C").outcome == ("failed", 1, "C")

    def test_a_killer_who_returns_from_a_bluff_keeps_the_stab(self, play, table):
        play.start(knife="C").accuse("C", "A")
        table.refuses("knife", use=True, target="A")
        play.knife(True).accuse("B", "C").knife(True, target="D")
        assert (play.outcome, table.game["out"]) == (("passed", 0, "B"), ["D"])

    def test_a_killer_who_declines_to_return_owns_up(self, play):
        assert play.start(knife="C").accuse("C", "A").knife(False).show("C").outcome == ("passed", 0, "")

    def test_a_killer_may_spare_everyone(self, play):
        assert play.start(knife="C").fall("BD").accuse("A", "C").knife(False).outcome == ("passed", 0, "A")

    @pytest.mark.parametrize("fields", [{}, {"target": "C"}, {"target": "B"}])
    def test_the_stab_needs_another_traveller_who_is_still_in(self, refereed, table, fields):
        refereed.start(knife="C").fall("B").accuse("A", "C")
        assert "needs a target" in table.refuses("knife", use=True, **fields)

    def test_a_party_that_began_as_three_passes_despite_the_stab(self):
        with sitting("ABC") as table:
            play = Round(table, refereed=True).start(knife="C").accuse("A", "C").knife(True, target="B")
            assert (play.outcome, table.game["out"]) == (("passed", 0, "A"), ["B"])

    def test_it_cannot_be_used_unoffered(self, refereed, table):
        refereed.start(knife="A")
        table.refuses("knife", use=True)


class TestAccusations:
    @pytest.mark.parametrize(("player", "target"), [("A", "A"), ("A", "B"), ("B", "C")])
    def test_nobody_accuses_themself_or_the_dead_or_from_the_grave(self, play, table, player, target):
        play.start().fall("B")
        table.refuses("accuse", player=player, target=target)

    def test_with_no_known_deal_everything_waits_for_the_accuseds_card(self, host_plays, table):
        host_plays.start().table.do("accuse", player="A", target="B")
        assert (table.view["awaits"]["player"], table.view["clock"]["running"]) == ("B", False)
        table.refuses("fall", player="D")
        table.refuses("accuse", player="D", target="E")
        table.refuses("show", player="D", card="4H")
        assert table.do("verdict", guilty=False).game["out"] == ["A"]
        assert table.cues == [Cue.BUILD_UP, Cue.INNOCENT]

    def test_a_card_that_cannot_be_theirs_settles_nothing(self, host_plays, table):
        table.do("grant", as_="blessing", card="9C", player="E")
        host_plays.start().accuse("A", "B").table.do("accuse", player="D", target="C")
        assert "B has already shown" in table.refuses("show", player="C", card="3H")
        assert "in the ledger" in table.refuses("show", player="C", card="9C")

    def test_the_button_stops_the_clock_and_the_verdict_starts_it_again(self, play, table):
        play.start().table.wait(5).table.button(held=True)
        assert table.wait(20).view["clock"]["seconds_left"] == 175
        play.accuse("A", "B")
        assert table.wait(5).view["clock"]["seconds_left"] == 170

    def test_a_known_killer_cannot_fall(self, refereed, table):
        refereed.start()
        assert table.refuses("fall", player="C") == "The referee cannot accept that."

    def test_a_bluff_that_leaves_two_innocents_passes(self, play, table):
        assert play.start().fall("AB").accuse("C", "D").show("C").outcome == ("passed", 0, "")
        assert table.view["reader"] == "B"

    def test_the_killers_card_is_booked_once_however_often_it_is_shown(self, host_plays, table):
        assert host_plays.start().fall("ABD").show("E").show("C").show("C").outcome == ("failed", 1, "C")
        table.refuses("show", player="A", card="AS")


class TestTheClock:
    @pytest.mark.parametrize(("players", "seconds"), [("ABC", 180), ("ABCDE", 180), ("ABCDEFGH", 270)])
    def test_it_grows_with_the_party(self, players, seconds):
        with sitting(players) as table:
            assert table.do("start", game="assassin", role="AS").view["clock"]["seconds_left"] == seconds

    def test_it_makes_no_sound_until_the_hush_which_lasts_six_seconds(self, table):
        table.do("start", game="assassin", role="AS", limit=20).wait(19.9)
        assert table.cues == []
        assert table.wait(6).game["phase"] == "hush"
        assert table.wait(0.2).game["result"] == "failed"
        assert table.cues == [Cue.TIME_UP, Cue.TOLL]

    def test_deaths_land_in_the_hush_but_accusations_do_not(self, play, table):
        play.start().fall("AB").table.do("expire")
        assert "hush" in table.refuses("accuse", player="D", target="C")
        assert play.fall("D").show("C").outcome == ("failed", 1, "C")

    def test_the_record_says_who_fell_when(self, refereed, table):
        refereed.start().table.wait(42)
        refereed.fall("B").table.do("expire").wait(2).do("fall", player="A")
        assert [(event["player"], event["seconds"]) for event in table.game["events"]] == [
            ("B", 42),
            ("A", 44),
        ]

    def test_it_waits_through_a_prologue(self, table):
        assert table.do("start", game="assassin", role="AS", prologue=True).view["clock"] is None
        assert table.do("dealt").view["clock"]["running"]


class TestTheTablesWord:
    @pytest.mark.parametrize(
        ("fields", "outcome"),
        [
            ({"result": "passed", "winner": "A"}, ("passed", 0, "A")),
            ({"result": "passed"}, ("passed", 0, "")),
            ({"result": "failed", "winner": "C"}, ("failed", 1, "C")),
            ({"result": "failed"}, ("failed", 1, "")),
        ],
    )
    def test_a_table_that_tapped_nothing_enters_only_the_result(self, play, table, fields, outcome):
        play.start().table.do("result", **fields)
        assert play.show("C").outcome == outcome

    def test_an_overruled_result_is_booked_in_place_of_the_first(self, play, table):
        play.start().table.do("expire").do("expire").do("overrule", result="passed", winner="E")
        assert (play.outcome, table.view["reader"]) == (("passed", 0, "E"), "B")

    def test_a_lent_role_card_stays_its_holders_and_is_won_again_as_a_token(self, play, table):
        table.do("grant", as_="bargain", card="AS", player="E")
        play.start().accuse("A", "C")
        assert (table.holdings("E")["bargains"], table.holdings("A")["bargains"]) == (["AS"], ["token-1:AS"])


class TestTheDeal:
    def test_a_refereed_deal_is_read_a_card_at_a_time_and_a_double_shows_only_at_the_end(self, table):
        table.do("start", game="assassin", role="AS", refereed=True)
        for player, card in (DEAL | {"B": "2H"}).items():
            assert table.view["awaits"]["secret"]
            table.do("deal", player=player, card=card)
        assert table.game["dealing"]["next"] is None
        table.do("redeal")
        for player, card in DEAL.items():
            table.do("deal", player=player, card=card)
        assert (table.game["dealing"], table.table.secrets()["hands"]) == (None, DEAL)
        assert table.do("dealt").do("accuse", player="A", target="C").game["result"] == "passed"

    def test_a_held_card_cannot_be_dealt(self, table):
        table.do("grant", as_="blessing", card="2H", player="A")
        table.refuses("start", game="assassin", role="AS", deal=DEAL)

    def test_a_cardless_killer_is_hidden_from_the_host_and_changes_only_by_a_void(self, table):
        def killer():
            table.do("start", game="assassin", role="AS", cardless=True)
            assert table.view["lantern"]
            assert table.table.secrets() is None
            return table.do("expire").do("expire").game["ending"]["killer"]

        killers = set()
        for _ in range(12):
            first = killer()
            table.do("undo").do("undo").do("undo").restart()
            assert killer() == first
            killers.add(first)
            table.do("undo").do("void")
        assert len(killers) > 2
