from collections import Counter

import pytest

from companion.rules.refusal import Malformed
from companion.rules.scene import Cue
from tests.playing import sitting


def vampire(d8=5, d6=6, abilities=("fly", "sneak"), **more):
    return {"abilities": list(abilities), "d8": d8, "d6": d6, **more}


def run(table, vampires=None, **options):
    """Unless told otherwise A has Blood 9, B 5 and C 12, and the Plan is 11."""
    vampires = vampires or {"A": vampire(5, 2), "B": vampire(1, 3), "C": vampire(8, 6)}
    return table.do("start", game="cells", vampires=vampires, **options)


def act(table, player, roll, blood, using=("mundane",), weakness=False, **more):
    return table.do(
        "act", player=player, using=list(using), weakness=weakness, roll=roll, blood=blood, **more
    )


def down_to(table, blood, plan):
    """A, who began with 9, is left with this much, and so is the Plan."""
    run(table)
    for _ in range(9 - blood):
        act(table, "A", roll=1, blood=1)
    for _ in range(11 - plan):
        act(table, "A", roll=1, blood=0)
    return table


def pools(table):
    return table.game["blood"]["A"], table.game["plan"], table.game["alarm"]


def offered(table, roll, using=("mundane",)):
    return table.do("attempt", player="A", using=list(using)).do("roll", roll=roll).game["attempt"]["splits"]


def finish(table, escapees):
    for player in table.game["blood"]:
        while player not in escapees and player not in table.game["out"]:
            act(table, player, roll=1, blood=1)
        if player in escapees:
            table.do("escape", player=player)
    return table


def unveil_all(table):
    for player in table.game["blood"]:
        table.do("unveil", player=player)
    return table.game["ending"]


class TestWorkedExamples:
    def test_blood_is_a_d8_and_four_and_the_plan_is_every_d6(self, table):
        assert (run(table).game["blood"], table.game["plan"]) == ({"A": 9, "B": 5, "C": 12}, 11)

    @pytest.mark.parametrize(
        ("using", "weakness", "die"),
        [
            (["fly"], False, 6),
            (["fly"], True, 8),
            (["mundane"], False, 8),
            (["mundane"], True, 12),
            (["sneak", "bite"], False, 8),
            (["sneak", "fly"], False, 6),
            (["fly", "mundane"], True, 12),
        ],
    )
    def test_each_action_has_its_die(self, table, using, weakness, die):
        run(table).refuses("act", player="C", using=using, weakness=weakness, roll=die + 1, blood=die)
        assert act(table, "C", die, 1, using, weakness).game["actions"][0]["die"] == die

    def test_of_a_roll_of_five_blood_pays_one_to_four(self, table):
        assert [split["blood"] for split in offered(run(table), 5)] == [1, 2, 3, 4]
        for blood in 0, 5:
            assert "1 to 4" in table.refuses("act", player="A", using=["mundane"], roll=5, blood=blood)

    def test_with_one_blood_a_roll_of_one_can_go_to_the_plan_but_a_two_kills(self, table):
        assert pools(act(down_to(table, 1, 5), "A", roll=1, blood=0)) == (1, 4, False)
        assert [split["kills"] for split in offered(table, 2)] == [True]
        assert act(table, "A", roll=2, blood=1).game["out"] == ["A"]

    @pytest.mark.parametrize(("blood", "left"), [(7, (0, 2, False)), (1, (1, 0, True)), (4, (0, 0, True))])
    def test_either_pool_may_be_overpaid(self, table, blood, left):
        assert pools(act(down_to(table, 2, 3), "A", roll=8, blood=blood)) == left
        assert table.game["out"] == ([] if left[0] else ["A"])

    def test_after_the_alarm_blood_pays_it_all(self, table):
        assert len(offered(down_to(table, 6, 0), 4)) == 1
        assert "whole roll" in table.refuses("act", player="A", using=["mundane"], roll=4, blood=3)
        table.refuses("act", player="A", using=["mundane"], roll=1, blood=0)
        assert pools(act(table, "A", roll=4, blood=4)) == (2, 0, True)
        assert table.cues == [Cue.ALARM]

    @pytest.mark.parametrize(("blood", "left", "ghouls"), [(2, (9, 6, False), 1), (3, (0, 7, False), 0)])
    def test_a_bite_is_paid_for_first(self, table, blood, left, ghouls):
        promised = offered(down_to(table, 3, 8), 4, ["bite"])[blood - 1]
        assert pools(act(table, "A", roll=4, blood=blood, using=["bite"])) == left
        assert (promised["blood_left"], promised["plan_left"]) == left[:2]
        assert table.game["vampires"]["A"]["ghouls"] == ghouls

    @pytest.mark.parametrize(
        ("escapees", "result", "winners"),
        [("A", "betrayers", ["A", "B"]), ("AC", "escape", ["C"]), ("", "prison", [])],
    )
    def test_the_result_goes_by_who_got_out(self, table, escapees, result, winners):
        assert finish(run(table, betrayers=["A", "B"]), escapees).game["result"] == result
        assert unveil_all(table) == {"betrayers": ["A", "B"], "winners": winners}


class TestActions:
    def test_an_ability_that_a_vampire_lacks_cannot_be_used(self, table):
        assert "not have Charm" in run(table).refuses("act", player="A", using=["charm"], roll=2, blood=1)

    @pytest.mark.parametrize(("blood", "out", "left"), [(1, ["B"], 9), (3, ["A", "B"], 0)])
    def test_a_bitten_vampire_drops_even_if_the_biter_does(self, table, blood, out, left):
        game = act(down_to(table, 3, 8), "A", roll=4, blood=blood, using=["bite"], victim="B").game
        assert (game["out"], game["blood"]["A"], game["blood"]["B"]) == (out, left, 0)
        assert game["vampires"]["A"]["ghouls"] == 0

    @pytest.mark.parametrize(("using", "victim"), [("fly", "B"), ("bite", "A"), ("bite", "C"), ("bite", "D")])
    def test_only_a_bite_has_a_victim_who_is_another_vampire_inside(self, table, using, victim):
        run(table).do("escape", player="C").refuses(
            "act", player="A", using=[using], roll=2, blood=1, victim=victim
        )

    def test_ghouls_drop_when_their_master_dies_or_escapes(self, table):
        act(act(run(table), "A", 1, 1, ["bite"]), "B", 1, 1, ["bite"]).do("escape", player="A")
        assert [one["ghouls"] for one in act(table, "B", 8, 7).game["vampires"].values()] == [0, 0, 0]

    def test_the_dead_and_the_free_neither_act_nor_escape(self, table):
        act(run(table), "B", 8, 7).do("escape", player="A")
        for player in "ABD":
            table.refuses("act", player=player, using=["mundane"], roll=1, blood=1)
            table.refuses("escape", player=player)
        assert (table.game["out"], table.game["escaped"]) == (["B"], ["A"])

    def test_the_boxs_roll_comes_again_until_an_action_is_paid_for(self, table):
        def throw():
            return (
                table.do("attempt", player="C", using=["bite"])
                .do("roll", weakness=True)
                .game["attempt"]["roll"]
            )

        run(table)
        rolls = []
        for _ in range(10):
            rolls.append(throw())
            table.do("undo").do("withdraw").restart()
            assert throw() == rolls[-1]
            act(table, "C", 1, 1, ["bite"])
        assert 8 < max(rolls) <= 12
        assert len(set(rolls)) > 3


class TestVampires:
    @pytest.mark.parametrize("abilities", [["fly"], ["fly", "fly"], ["fly", "push", "rush"]])
    def test_each_chooses_two_different_abilities(self, table, abilities):
        assert "two different" in table.refuses(
            "start", game="cells", vampires={"A": vampire(abilities=abilities)}
        )

    @pytest.mark.parametrize("made", [vampire(d8=9), vampire(d6=0), vampire(abilities=["bite", "fly"])])
    def test_dice_and_abilities_must_exist(self, table, made):
        with pytest.raises(Malformed):
            run(table, {"A": made})

    def test_a_run_takes_one_to_eight(self):
        with sitting("ABCDEFGHI") as table:
            for players in "", "ABCDEFGHI":
                table.refuses("start", game="cells", vampires=dict.fromkeys(players, vampire()))
            assert run(table, dict.fromkeys("ABCDEFGH", vampire())).game["plan"] == 48

    def test_they_may_be_made_one_by_one_or_come_ready_made(self, table):
        table.do("start", game="cells", prologue=True).refuses("begin")
        table.do("make", player="C", abilities=["push", "rush"], d8=2).do("ready_made", players=["A", "B"])
        table.refuses("escape", player="A")
        game = table.do("begin").game
        assert (list(game["blood"]), game["blood"]["C"], game["phase"]) == (["A", "B", "C"], 6, "run")
        assert len({tuple(one["abilities"]) for one in game["vampires"].values()}) == 3

    def test_an_escapee_learns_one_ability_that_they_lack(self, table):
        run(table).refuses("learn", player="A", ability="push")
        table.do("escape", player="A").refuses("learn", player="A", ability="fly")
        table.do("learn", player="A", ability="push").refuses("learn", player="A", ability="rush")

    def test_it_lasts_through_a_death_a_restart_and_another_tables_evening(self, table):
        finish(run(table), "A").do("learn", player="A", ability="push")
        finish(run(table), "")
        saved = table.table.position.table
        table.do("seat", players=["X"]).restart()
        run(table.do("open", table=saved)).refuses("act", player="A", using=["push"], roll=7, blood=1)
        assert pools(act(table, "A", 6, 1, ["push"])) == (8, 6, False)

    def test_it_follows_the_same_players_to_a_new_table(self, table):
        finish(run(table), "A").do("learn", player="A", ability="push")
        assert pools(act(run(table.do("again")), "A", 6, 1, ["push"])) == (8, 6, False)

    def test_a_voided_run_teaches_nothing(self, table):
        run(table).do("escape", player="A").do("learn", player="A", ability="push").do("void")
        assert run(table).game["vampires"]["A"]["abilities"] == ["sneak", "fly"]

    def test_abilities_earned_elsewhere_are_kept_until_a_vampire_starts_anew(self, table):
        finish(run(table, {"A": vampire(earned=["charm"])}), "")
        assert finish(run(table), "").game["vampires"]["A"]["abilities"] == ["charm", "sneak", "fly"]
        assert finish(run(table, {"A": vampire(anew=True)}), "").game["earned"]["A"] == []

    def test_a_run_is_no_encounter(self, table):
        for _ in range(3):
            table.do("grant", as_="curse")
        view = finish(run(table), "").view
        assert (view["reader"], view["curses"], view["game"]["result"]) == ("A", 3, "prison")

    def test_the_table_may_enter_or_overrule_the_result(self, table):
        assert run(table).do("result", result="prison").game["result"] == "prison"
        assert table.do("overrule", result="escape", winner="B").game["ending"]["winners"] == ["B"]


class TestBetrayal:
    @staticmethod
    def counts(table, rounds, **options):
        drawn = Counter()
        for _ in range(rounds):
            drawn[len(run(table, refereed=True, **options).table.secrets()["betrayers"])] += 1
            table.do("void")
        return drawn

    @pytest.mark.parametrize(
        ("options", "counts"),
        [
            ({"mode": "super_easy"}, {0}),
            ({"mode": "easy"}, {1}),
            ({"mode": "medium"}, {0, 1}),
            ({"mode": "medium", "pouch": {"black": 2, "white": 1}}, {2}),
            ({"mode": "hard"}, {0, 1, 2, 3}),
        ],
    )
    def test_each_mode_draws_as_many_as_it_should(self, table, options, counts):
        assert set(self.counts(table, 40, **options)) == counts

    def test_a_pouch_needs_a_stone_for_each_vampire(self, table):
        vampires = dict.fromkeys("ABC", vampire())
        table.refuses("start", game="cells", vampires=vampires, mode="medium", pouch={"black": 1, "white": 1})

    def test_a_host_who_plays_is_shown_no_secret(self, table):
        assert run(table, mode="hard").table.secrets() is None

    def test_roles_enter_the_view_one_by_one_and_only_at_the_end(self, table):
        run(table, betrayers=["B"]).refuses("unveil", player="B")
        game = finish(table, "B").game
        assert (game["result"], game["unveiled"], game["ending"]) == ("betrayers", {}, None)
        assert table.do("unveil", player="A").do("unveil", player="B").game["unveiled"] == {
            "A": False,
            "B": True,
        }
        assert table.wait(2).cues[-4:] == [*[Cue.BUILD_UP] * 2, Cue.UNVEIL_INNOCENT, Cue.UNVEIL_GUILTY]
        table.refuses("unveil", player="B")


class TestObstacles:
    @pytest.mark.parametrize(("tables", "numbers"), [("first", range(1, 7)), ("second", range(7, 13))])
    def test_each_is_met_once_after_its_omen_and_has_its_words(self, table, tables, numbers):
        run(table, tables=tables)
        for _ in numbers:
            assert table.game["obstacles"]["omen"] is None
            omen = table.do("foreshadow").game["obstacles"]["omen"]
            assert table.do("meet").game["obstacles"]["met"][-1] == omen
            assert all(
                table.table.words.say(f"cells.obstacles.{omen}.{part}") for part in ("title", "omen", "text")
            )
        assert sorted(table.game["obstacles"]["met"]) == list(numbers)
        table.refuses("meet")

    def test_a_referee_sees_those_to_come(self, table):
        first, *rest = run(table, obstacles=3, refereed=True).table.secrets()["obstacles"]
        course = table.do("meet").game["obstacles"]
        assert (course["met"], course["omen"], course["to_come"], len(course["names"])) == (
            [first],
            None,
            2,
            1,
        )
        assert table.table.secrets()["obstacles"] == rest
