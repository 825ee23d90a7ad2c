import json

import pytest

from tests.packing import FAIL, PASS, encounter, pack_of

WHO = '{ ask = "Who?", for = "player", keep = "hero" }'


def begin(table, *start, **parts):
    table.table.use_pack(pack_of(trial=encounter(*start, **parts)))
    return table.do("encounter", name="trial").do("next")


def branching(table, step, test):
    return begin(table, step, f'{{ {test}, then = "won" }}', FAIL, won=[PASS])


def test_nothing_of_the_coming_steps_is_in_the_view(table):
    begin(table, WHO, '{ if = "hero", carries = "rope", then = "rescue" }', FAIL, rescue=[PASS])
    seen = json.dumps([snapshot.view for snapshot in table.snapshots])
    assert not any(word in seen for word in ("rescue", "Too bad", "Well done", "start.3"))


def test_the_outcome_books_the_effects_and_passes_the_reading_on(table):
    begin(table, WHO, '{ effect = "give", what = "blessing", who = "hero" }', '{ say = "Wait." }', PASS)
    table.do("answer", players=["C"])
    assert table.holdings("C")["blessings"] == []
    table.do("next")
    assert len(table.holdings("C")["blessings"]) == 1
    assert (table.game["result"], table.view["reader"]) == ("passed", "B")


def test_a_voided_encounter_books_nothing(table):
    begin(table, '{ effect = "curse" }', '{ say = "Wait." }', FAIL).do("void")
    assert (table.view["curses"], table.view["reader"]) == (0, "A")


def test_the_table_can_overrule_the_script(table):
    begin(table, '{ effect = "curse" }', FAIL).do("overrule", result="passed", winner="D")
    assert (table.view["curses"], len(table.holdings("D")["blessings"]), table.view["reader"]) == (0, 1, "B")
    assert table.game["outcome"] == "tale.passed"


@pytest.mark.parametrize(("holder", "result"), [("B", "passed"), ("C", "failed")])
def test_a_stopwatch_gives_a_head_start_only_to_the_timed_holder(table, holder, result):
    table.do("give", player=holder, item="flute").do("reader", player="B")
    watch = (
        '{ clock = "Go", kind = "stopwatch", seconds = 60, who = "reader", item = "flute", keep = "time" }'
    )
    branching(table, watch, 'if = "time", at_least = 15').do("next").wait(10.2).do("stop")
    assert table.game["result"] == result


def test_a_countdown_waits_to_be_started_and_runs_out_by_itself(table):
    branching(table, '{ clock = "Go", seconds = 5, keep = "beaten" }', 'if = "beaten"').wait(6)
    assert table.view["clock"] is None
    table.do("next").wait(5.1)
    assert table.game["result"] == "failed"


def test_each_turn_has_a_fresh_clock_and_the_one_who_runs_out_is_kept(table):
    table.do("give", player="B", item="quill")
    turns = '{ clock = "Go", kind = "turns", seconds = 4, item = "quill", extra = 3, keep = "slow" }'
    begin(table, turns, FAIL).do("next").wait(3).do("stop")
    assert table.view["clock"]["seconds_left"] == 7
    table.do("stop").wait(4.1)
    assert table.game["answers"]["players"]["slow"] == ["C"]


def test_an_item_adds_a_vote_and_the_reader_settles_a_tie_among_the_tied(table):
    table.do("give", player="A", item="ring")
    poll = '{ poll = "Which?", options = { up = "U", down = "D", out = "O" }, item = "ring", keep = "way" }'
    branching(table, poll, 'if = "way", is = "up"')
    table.do("vote", votes={"A": "up", "B": "down", "C": "down", "D": "out"})
    assert table.game["prompt"]["tied"]
    table.refuses("answer", option="out")
    assert table.do("answer", option="up").game["result"] == "passed"


def test_a_pointing_vote_names_the_player_with_most(table):
    begin(table, '{ poll = "Who?", but = "reader", keep = "hero" }', PASS)
    table.refuses("point", votes={"B": "A"})
    table.do("point", votes={"A": "C", "B": "C", "C": "D"})
    assert table.game["answers"]["players"]["hero"] == ["C"]


@pytest.mark.parametrize(
    "answer", [{}, {"yes": True}, {"number": 1}, {"players": []}, {"players": ["A", "B"]}, {"option": "A"}]
)
def test_an_answer_of_the_wrong_kind_is_refused(table, answer):
    assert "does not answer" in begin(table, WHO, PASS).refuses("answer", **answer)


def test_turned_cards_are_added_up_and_none_is_turned_twice_or_from_the_ledger(table):
    table.do("grant", as_="blessing", card="2H", player="A")
    branching(table, '{ card = "Turn", count = 2, keep = "pair" }', 'if = "pair_number", is = 16').do(
        "turn", card="KS"
    )
    assert "on the table already" in table.refuses("turn", card="KS")
    assert "in the ledger" in table.refuses("turn", card="2H")
    assert "not a card of the deck" in table.refuses("turn", card="joker")
    table.do("turn", card="3D")
    assert table.game["result"] == "passed"
    assert table.table.words.say(table.game["answers"]["words"]["pair_suit"]) == "Diamonds"


def test_an_undone_draw_comes_again_and_a_voided_one_does_not(table):
    begin(table, '{ card = "Turn", count = 5, keep = "hand" }', PASS)

    def draw_three():
        return table.do("turn").do("turn").do("turn").game["prompt"]["cards"]

    first = draw_three()
    table.do("undo").do("undo").do("undo")
    assert draw_three() == first
    table.do("void").do("encounter", name="trial").do("next")
    assert draw_three() != first


def test_each_goes_round_from_the_reader_and_tallies_the_answers(table):
    table.do("reader", player="C")
    begin(table, '{ each = "one" }', PASS, one=['{ ask = "How many?", for = "number", keep = "n" }'])
    for number in 3, 0, 3, 1:
        table.do("answer", number=number)
    answers = table.game["answers"]
    assert answers["numbers"]["n_total"] == 7
    assert (answers["players"]["n_most"], answers["players"]["n_no"]) == (["C", "A"], ["D"])


def test_a_name_kept_again_means_the_new_answer(table):
    count = '{ ask = "How many?", for = "number", keep = "hero" }'
    begin(
        table,
        '{ each = "one", who = "reader" }',
        count,
        '{ if = "hero", is = 5, then = "won" }',
        FAIL,
        one=[WHO],
        won=[PASS],
    )
    assert table.do("answer", players=["B"]).do("answer", number=5).game["result"] == "passed"


def test_steps_about_nobody_are_passed_over(table):
    ask = '{ ask = "Who?", for = "player", among = "key", keep = "hero" }'
    each = '{ each = "one", who = "hero" }'
    begin(
        table,
        ask,
        each,
        '{ if = "sure_total", then = "won" }',
        FAIL,
        one=['{ ask = "?", keep = "sure" }'],
        won=[PASS],
    )
    assert table.game["result"] == "failed"


def test_effects_take_pass_on_and_convert_the_newest_and_move_items(table):
    for card in "2H", "3H", "4H":
        table.do("grant", as_="blessing", card=card, player="A")
    table.do("give", player="B", item="mask").do("give", player="C", item="key")
    begin(
        table,
        '{ effect = "take", what = "blessing", who = "richest", to = "poorest" }',
        '{ effect = "convert", what = "blessing", who = "everyone", but = "poorest" }',
        '{ effect = "give", what = "mask", who = "reader" }',
        '{ effect = "take", what = "key", who = "reader" }',
        PASS,
    )
    assert table.holdings("A") == {"items": ["mask"], "blessings": ["2H"], "bargains": ["3H"]}
    assert table.holdings("B") == {"items": [], "blessings": ["4H"], "bargains": []}
    assert table.holdings("C")["items"] == ["key"]


def test_one_card_won_by_several_is_booked_once_and_then_as_tokens(table):
    table.do("encounter", name="pale-dreamer").do("next")
    table.do("answer", players=["A"]).do("answer", players=["B"]).do("answer", yes=True)
    (card,) = table.holdings("A")["blessings"]
    assert table.holdings("B")["blessings"] == [f"token-1:{card}"]
