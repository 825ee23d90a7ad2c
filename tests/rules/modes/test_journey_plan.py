"""What a journey chooses ahead, and what it remembers of a group."""

from random import Random

import pytest

from companion.packs.builtin_words import builtin_words
from companion.text.words import Words
from tests.journeying import on_the_path, play_until, settle, stage_is
from tests.playing import sitting


def walk(table, seed=0, short=False):
    play_until(table.do("journey", short=short), stage_is("epilogue"), Random(seed))
    return {stop["encounter"] for stop in table.view["journey"]["path"]} - {"infected", "assassin"}


def told(table):
    return " ".join(passage.html for passage in table.table.snapshot.script.passages)


@pytest.mark.parametrize(("players", "short"), [("ABC", True), ("ABCDE", True), ("ABCDEFGHIJ", False)])
def test_every_item_at_the_inn_helps_on_the_path_that_the_box_draws(players, short):
    for seed in range(10):
        with sitting(players, secret=str(seed)) as table:
            chest, helpful = table.do("journey", short=short).view["journey"]["chest"], {"mask", "knife"}
            table.do("share").do("depart")
            while table.view["journey"]["stage"] == "path":
                settle(table.do("path"))
            helpful = set() if short else helpful
            for stop in table.view["journey"]["path"]:
                helpful |= table.table.pack_version.links.content.helpful.get(stop["encounter"], set())
            assert len(chest) >= len(players)
            assert set(chest) == helpful


def test_the_cards_that_it_names_open_the_encounters_that_it_planned(table):
    plan, content = on_the_path(table).view["journey"]["plan"], table.table.pack_version.links.content
    cards = [content.card_for(one) for one in plan["encounters"]]
    assert all(table.table.deck.name_of(card) in told(table) for card in cards)
    for card in cards:
        settle(table.do("path", card=card))
    assert [stop["encounter"] for stop in table.view["journey"]["path"]] == plan["encounters"]


def test_a_need_that_is_switched_on_at_the_inn_changes_the_plan(table):
    table.do("journey").do("needs", deaf=True, blind=True)
    excludes = table.table.pack_version.links.content.excludes
    planned = table.view["journey"]["plan"]["encounters"]
    assert len(planned) == 9
    assert not any(excludes[one] & {"deaf", "blind"} for one in planned)


def test_a_group_meets_nothing_twice_in_six_evenings_even_when_it_is_seated_anew(table):
    met = []
    for evening in range(6):
        table.do("seat", players=["X", "Y", "Z"]).do("seat", players=["b", "A", "C", f"Guest {evening}"])
        met += walk(table, evening)
    assert len(met) == len(set(met)) > 20
    assert table.do("seat", players=["A", "Q", "R"]).table.position.state.party.encountered == []


def test_the_inn_is_told_another_way_on_the_next_journey(table):
    first = told(table.do("journey", short=True).do("briefed"))
    second = told(table.do("depart").do("journey", short=True))
    assert ("The road gives up" in first, "a new sign" in second) == (True, True)


def test_a_pack_that_rewrites_a_story_is_not_varied_back_to_ours():
    words = Words({**builtin_words().texts, "journey.inn.story": "Ours alone."}).over(builtin_words())
    assert {words.varied("journey.inn.story", number) for number in range(3)} == {"journey.inn.story"}
    assert words.varied("journey.heart.story", 4) == "journey.heart.story_2"


def test_nobody_dies_by_lot_on_a_short_journey(table):
    on_the_path(table, short=True)
    for result in "failed", "passed", "passed":
        settle(table.do("path"), result)
    free = [card for card in ("2H", "3H", "4H", "5H") if card not in table.view["curse_cards"]]
    for player, card in zip("BCD", free, strict=False):
        table.do("grant", as_="blessing", card=card, player=player)
    reckoning = table.view["journey"]["reckoning"]
    assert (reckoning["doomed"], reckoning["spared"], reckoning["tied"]) == (["A"], ["B", "C", "D"], [])
