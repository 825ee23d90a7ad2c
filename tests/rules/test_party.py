import pytest

from companion.rules.refusal import Malformed
from tests.playing import sitting


def test_a_new_table_has_an_empty_ledger_and_the_first_seat_reads(table):
    table.do("give", player="A", item="mask").do("grant", as_="curse").do("seat", players=["Zed", "Ana"])
    assert list(table.view["players"]) == ["Zed", "Ana"]
    assert table.holdings("Ana") == {"items": [], "blessings": [], "bargains": []}
    assert (table.view["reader"], table.view["curses"], table.view["game"]) == ("Zed", 0, None)


@pytest.mark.parametrize("players", [[], ["Ana", "Ana"], list("ABCDEFGHIJKLMNOPQ")])
def test_a_table_seats_one_to_sixteen_different_names(table, players):
    table.refuses("seat", players=players)


@pytest.mark.parametrize("name", ["", "x" * 41, 7, None])
def test_a_name_is_text_of_one_to_forty_characters(table, name):
    with pytest.raises(Malformed, match="players"):
        table.do("seat", players=["Ana", name])


def test_names_that_look_like_seats_or_code_are_only_names():
    names = ["1", "0", "{player}", "'; DROP TABLE names; --", "🦇" * 40, "a\0b"]
    with sitting(names) as table:
        table.do("give", player="0", item="key").restart()
        assert list(table.view["players"]) == names
        assert table.holdings("0")["items"] == ["key"]


def test_nothing_can_be_done_before_anyone_is_seated():
    with sitting(players="") as table:
        assert "Seat the players" in table.refuses("start", game="infected", role="QS")
        table.refuses("grant", as_="curse")
        table.refuses("undo")


def test_an_item_has_one_holder(table):
    table.do("give", player="A", item="knife")
    assert table.refuses("give", player="B", item="knife") == "A already carries the KNIFE."
    table.do("take", player="A", item="knife").do("give", player="B", item="knife")
    assert (table.holdings("A")["items"], table.holdings("B")["items"]) == ([], ["knife"])


def test_a_held_card_cannot_be_granted_until_it_is_discarded(table):
    table.do("grant", as_="blessing", card="2H", player="A")
    table.refuses("grant", as_="bargain", card="2H", player="B")
    table.refuses("grant", as_="curse", card="2H")
    table.refuses("discard", player="B", card="2H")
    table.do("discard", player="A", card="2H").do("grant", as_="bargain", card="2H", player="B")
    assert table.holdings("B")["bargains"] == ["2H"]


def test_a_card_in_play_cannot_be_granted(table):
    table.do("start", game="infected", role="QS").do("lay", cards=["QS", "2H", "3H", "4H"])
    table.refuses("grant", as_="blessing", card="2H", player="A")


def test_the_party_flees_at_the_third_curse_unless_one_is_lifted(table):
    for card in "2C", "3C", "4C":
        assert not table.view["fled"]
        table.do("grant", as_="curse", card=card)
    assert table.view["fled"]
    assert not table.do("lift", card="3C").view["fled"]


def test_travellers_come_go_and_move_between_games_and_keep_their_ledger(table):
    table.do("grant", as_="blessing", card="2H", player="B")
    table.do("leave", player="A").do("join", player="E").do("reseat", players=list("EDCB"))
    table.do("rename", player="B", name="Bo")
    assert (list(table.view["players"]), table.view["reader"]) == (["E", "D", "C", "Bo"], "Bo")
    assert table.holdings("Bo")["blessings"] == ["2H"]
    assert "not at the table" in table.refuses("give", player="A", item="key")
    table.do("start", game="infected", role="QS").refuses("leave", player="C")


def test_the_deck_changes_only_while_the_ledger_holds_none_of_its_cards(table):
    table.refuses("deck", name="no such deck")
    table.do("deck", name="spirits").do("grant", as_="curse", card="lacemaker")
    table.refuses("deck", name="standard")
    assert table.do("seat", players=["Ana"]).view["deck"] == "spirits"
