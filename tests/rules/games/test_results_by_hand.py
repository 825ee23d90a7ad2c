"""A result that the table enters or corrects books what it should, and no more."""

import pytest

DEAL = {"A": "2H", "B": "QS", "C": "3H", "D": "4H"}
VAMPIRES = {player: {"abilities": ["fly", "sneak"], "d8": 3, "d6": 4} for player in "ABC"}


def test_correcting_only_the_winner_keeps_the_penalty_and_the_reader(table):
    table.do("grant", as_="blessing", card="9C", player="B").do("start", game="infected", role="QS")
    table.do("lay", cards=[*DEAL.values()]).do("expire").do("ask", target="B", card="QS", answer=True)
    table.do("show", player="B", card="QS").do("reader", player="D").do(
        "overrule", result="passed", winner="C"
    )
    assert (table.view["owes"], table.view["reader"], table.holdings("C")["blessings"]) == ("B", "D", ["QS"])


def test_a_player_who_was_cleared_by_a_tap_is_not_offered_as_the_killer(table):
    table.do("start", game="assassin", role="AS").do("accuse", player="A", target="B").do(
        "verdict", guilty=False
    )
    assert table.do("fall", player="C").game["may_own_up"] == table.game["suspects"] == ["A", "D"]


@pytest.mark.parametrize(
    ("fields", "free"), [({}, [*"ABC"]), ({"winner": "B"}, ["B"]), ({"escaped": ["A", "C"]}, ["A", "C"])]
)
def test_an_escape_entered_by_hand_rewards_those_who_got_out(table, fields, free):
    table.do("start", game="cells", vampires=VAMPIRES).do("result", result="escape", **fields)
    assert [player for player, one in table.game["vampires"].items() if one["may_learn"]] == free
    assert table.do("learn", player=free[0], ability="charm").game["earned"][free[0]] == ["charm"]
    assert (table.do("overrule", result="prison").game["escaped"], table.game["earned"][free[0]]) == ([], [])


def with_an_earned_ability(table, ability):
    table.do("start", game="cells", vampires={"A": VAMPIRES["A"] | {"abilities": ["push", "rush"]}})
    return table.do("escape", player="A").do("learn", player="A", ability=ability)


def test_a_winning_betrayer_retires_and_the_table_cannot_tell_before_the_unveiling(table):
    with_an_earned_ability(table, "charm").do(
        "start", game="cells", vampires={"A": VAMPIRES["A"]}, betrayers=["A"]
    )
    shown = table.do("escape", player="A").table.snapshot.on_screen["game"]
    assert (shown["earned"]["A"], shown["retired"], shown["result"]) == (["charm"], [], None)
    game = table.do("unveil", player="A").game
    assert (game["retired"], game["earned"]["A"], game["vampires"]["A"]["may_learn"]) == (["A"], [], [])


def test_a_ready_made_vampire_has_two_abilities_besides_those_earned_and_the_gm_gets_none(table):
    with_an_earned_ability(table, "fly").do("start", game="cells", prologue=True, refereed=True)
    vampires = table.do("ready_made", players=[*"ABCD"], but="D").game["vampires"]
    assert (list(vampires), len(vampires["A"]["abilities"])) == ([*"ABC"], 3)


def test_a_win_for_the_prison_takes_back_the_escapes_and_their_abilities(table):
    table.do("start", game="cells", vampires={"A": {"abilities": ["fly", "sneak"], "d8": 1, "d6": 1}})
    table.do("escape", player="A").do("learn", player="A", ability="rush").do("overrule", result="prison")
    assert (table.game["escaped"], table.game["vampires"]["A"]["may_learn"]) == ([], [])
    assert not table.do("start", game="cells", prologue=True).game["earned"].get("A")
