from contextlib import closing
from random import Random

import pytest

from companion.decks.model import Card, Deck
from companion.engine.table import Table
from companion.storage.journal import Journal
from tests.journeying import on_the_path, play_until, settle, stage_is
from tests.packing import HEAD, PASS, encounter, pack_of
from tests.playing import Sitting, sitting

PLAIN_CARDS = ["2S", "7C", "5H", "5D", "10D", "4H", "7H", "AD", "QD"]


def met(table):
    return [stop["encounter"] for stop in table.view["journey"]["path"]]


def walk(table, cards, result="passed"):
    for card in cards:
        settle(table.do("path", card=card), result)
    return table


def test_the_inn_shares_items_only_among_the_empty_handed(table):
    table.do("journey").do("give", player="B", item="rope").do("share")
    items = [one["items"] for one in table.view["players"].values()]
    assert items[1] == ["rope"]
    assert len({item for (item,) in items}) == 4


def test_the_path_crosses_three_terrains_and_the_reader_rotates(table):
    on_the_path(table)
    seen = []
    for card in PLAIN_CARDS:
        seen.append((table.view["journey"]["terrain"], table.view["reader"]))
        walk(table, [card])
    assert seen == list(zip(["thicket"] * 3 + ["mire"] * 3 + ["gorge"] * 3, "ABCDABCDA", strict=True))
    assert table.view["journey"]["stage"] == "heart"


def test_the_last_cards_of_a_full_path_stand_in_for_games_not_yet_met(table):
    assert met(walk(on_the_path(table), PLAIN_CARDS))[-2:] == ["infected", "assassin"]


def test_the_short_journey_has_one_card_in_each_terrain(table):
    journey = walk(on_the_path(table, short=True), PLAIN_CARDS[:3]).view["journey"]
    assert [stop["terrain"] for stop in journey["path"]] == ["thicket", "mire", "gorge"]
    assert met(table) == ["widows-shears", "night-judge", "cinder-fox"]
    assert journey["stage"] == "heart"


def test_a_card_whose_encounter_was_met_opens_another(table):
    first, second = met(walk(on_the_path(table), ["7C", "9S"]))
    assert first == "night-judge" != second


def test_an_encounter_is_met_only_in_its_own_terrains(table):
    table.table.use_pack(
        pack_of(bog=encounter(PASS, head=HEAD + 'terrains = ["mire"]\ncards = ["2S", "3S"]\n'))
    )
    assert met(walk(on_the_path(table, short=True), ["2S", "3S"])) == ["widows-shears", "bog"]


def test_a_held_or_walked_card_is_refused_but_a_held_role_card_is_lent(table):
    walk(on_the_path(table), ["2S"])
    table.do("grant", as_="blessing", card="3H", player="A").do(
        "grant", as_="blessing", card="QS", player="A"
    )
    assert "turned on this Path already" in table.refuses("path", card="2S")
    assert "in the ledger" in table.refuses("path", card="3H")
    assert met(table.do("path", card="QS"))[-1] == "infected"


def test_only_the_paths_game_can_start_and_a_void_deals_it_again(table):
    on_the_path(table).refuses("start", game="infected", role="QS")
    table.do("path", card="QS").refuses("start", game="assassin", role="AS")
    table.refuses("encounter", name="windfall")
    deal = {"A": "2H", "B": "3H", "C": "QS", "D": "4H"}
    table.do("start", game="infected", role="QS", deal=deal).do("void").do("leave", player="D")
    del deal["D"]
    table.do("start", game="infected", role="QS", deal=deal).do("ask", target="C", card="QS", answer=True)
    table.refuses("start", game="infected", role="QS")
    assert table.do("close").view["journey"]["path"][0]["result"] == "passed"


def test_the_third_curse_ends_in_flight_once_its_encounter_is_read_out(table):
    walk(on_the_path(table), PLAIN_CARDS[:2], "failed").do("path", card="5H").do("result", result="failed")
    assert (table.view["fled"], table.view["journey"]["stage"]) == (True, "encounter")
    table.do("grant", as_="blessing", card="KC", player="B").do("close").refuses("path")
    assert sorted(table.view["journey"]["reckoning"]["doomed"]) == ["A", "C", "D"]


@pytest.mark.parametrize(("curses", "doomed"), [(0, "D"), (1, "DC"), (2, "DCB")])
def test_at_the_heart_one_more_dies_for_each_curse_and_bargains_count(table, curses, doomed):
    walk(on_the_path(table, short=True), PLAIN_CARDS[:3])
    for card, player in zip(["AC", "2C", "3C", "4C", "5C", "6C"], "AAABBC", strict=True):
        table.do("grant", as_="bargain" if player == "A" else "blessing", card=card, player=player)
    for _ in range(curses):
        table.do("grant", as_="curse")
    reckoning = table.view["journey"]["reckoning"]
    assert (reckoning["doomed"], reckoning["tied"]) == (list(doomed), [])
    table.do("fates", dead=["B"])
    assert table.view["journey"]["dead"] == ["B"]
    assert table.holdings("A") == {"items": [], "blessings": ["AC", "2C", "3C"], "bargains": []}


def test_somebody_always_lives():
    with sitting("ABC") as table:
        on_the_path(table)
        for _ in range(9):
            settle(table.do("path"))
        table.do("grant", as_="curse").do("grant", as_="curse")
        reckoning = table.view["journey"]["reckoning"]
        assert (len(reckoning["doomed"]), reckoning["tied"]) == (2, ["A", "B", "C"])


def test_the_party_changes_between_encounters_and_the_ledger_is_kept(table):
    on_the_path(table).do("path", card="2S").refuses("join", player="E")
    table.do("result", result="passed", winner="C").do("close")
    table.do("join", player="E").do("leave", player="A").do("rename", player="C", name="Cy")
    table.do("reseat", players=["E", "Cy", "B", "D"]).do("path", card="7C").do("next")
    assert table.holdings("Cy")["blessings"] == ["2S"]
    assert table.game["prompt"]["players"] == ["D", "E", "Cy"]  # all but the Reader


def test_a_new_journey_leaves_the_old_one_saved(table):
    walk(on_the_path(table), ["2S"], "failed")
    before = table.view
    table.do("journey", short=True)
    assert (table.view["curses"], table.view["journey"]["stage"]) == (0, "inn")
    assert table.do("open", table=1).view == before


def test_a_refused_journey_seats_no_new_table(table):
    table.do("encounter", name="windfall").do("void").do("leave", player="A").do("leave", player="B")
    assert "3 travellers or more" in table.refuses("journey")
    assert table.journal.tables(most=5) == [1]


def test_a_journey_keeps_its_own_pack_stored_once(table):
    table.table.use_pack(
        pack_of(trial=encounter(PASS, head=HEAD + 'cards = ["2S"]\n'), words='items.key = "Clef"')
    )
    on_the_path(table).restart()
    table.do("path", card="2S").do("next")
    assert (table.table.words.say(table.game["outcome"]), table.table.words.say("items.key")) == (
        "Well done.",
        "Clef",
    )
    assert "".join(table.journal.connection.iterdump()).count("A challenge.") == 1
    assert table.do("again").table.words.say("items.key") == "Key"


def test_a_journey_survives_a_restart_after_any_move(table):
    random = Random(1)
    table.do("journey", short=True)
    while table.view["journey"]["stage"] != "epilogue":
        before = table.table.snapshot.view
        table.restart()
        assert table.table.snapshot.view == before
        play_until(table, lambda _, before=before: table.table.snapshot.view != before, random)


def test_a_taught_deck_with_no_links_numbers_or_roles_plays_a_whole_journey():
    deck = Deck(name="standard", cards=tuple(Card(id=f"photo {n}", name=f"photo {n}") for n in range(24)))
    with closing(Journal(None)) as journal:
        table = Sitting(journal)
        table.table = Table(journal, lambda _: deck, lambda: 0, lambda: "taught")
        on_the_path(table.do("seat", players=list("ABCD")))
        walk(table, [f"photo {n}" for n in range(9)])
        assert len(set(met(table))) == 9
        assert {"infected", "assassin"} < set(met(table))
        play_until(table.do("journey"), stage_is("epilogue"), Random(2))


def test_outside_a_journey_a_card_opens_its_encounter_only_when_one_is_sought(table):
    assert table.view["awaits"] is None
    table.refuses("path", card="9S")
    table.do("seek").do("path", card="9S")
    assert (table.game["encounter"], table.game["card"], table.view["sought"]) == (
        "carrion-clerk",
        "9S",
        None,
    )
    table.do("void").do("seek").do("path", card="QS")
    assert (table.view["sought"]["encounter"], table.view["awaits"]) == ("infected", None)


def test_a_card_that_the_box_drew_and_booked_may_yet_turn_up_on_the_real_path(table):
    draw = '{ card = "Draw.", keep = "prize" }'
    give = '{ effect = "give", what = "blessing", who = "reader", using = "prize" }'
    table.table.use_pack(pack_of(trial=encounter(draw, give, PASS, head=HEAD + 'cards = ["2H"]\n')))
    on_the_path(table).do("path", card="2H").do("next").do("turn").do("close")
    (card,) = table.holdings("A")["blessings"]
    table.do("path", card=card).do("result", result="passed", winner="B")
    assert (table.holdings("A")["blessings"], table.holdings("B")["blessings"]) == (
        [card],
        [f"token-1:{card}"],
    )


def test_a_card_that_opens_another_encounter_than_its_own_says_why(table):
    head = HEAD + 'cards = ["2H"]\nterrains = ["mire"]\n'
    table.table.use_pack(pack_of(trial=encounter(PASS, head=head)))
    settle(on_the_path(table).do("path", card="QS"))
    stops = table.do("path", card="2H").view["journey"]["path"]
    assert [(stop["own"], stop["detour"]) for stop in stops] == [("infected", None), ("trial", "elsewhere")]


def test_an_encounter_played_alone_is_played_for_its_own_card(table):
    table.do("deck", name="spirits").do("encounter", name="cinder-fox")
    assert table.table.position.state.game.role == "cinder-fox"
