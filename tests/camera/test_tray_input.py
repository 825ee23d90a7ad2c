import pytest

from companion.camera.tray import Tray
from companion.errors import Refused
from companion.rules.scene import Cue

CARDS = ("QS", "2H", "3H", "4H")


def see(table, *cards, placed=None, activity="settled"):
    table.table.see(Tray(activity, cards, placed=cards if placed is None else placed))
    return table.table.snapshot.tray


@pytest.fixture
def laying(table):
    return table.do("start", game="infected", role="QS")


@pytest.fixture
def showing(laying):
    return laying.do("lay", cards=CARDS).do("expire").do("ask", target="B", answer=True)


def test_the_study_starts_when_all_the_cards_are_in_view_whatever_else_moves(laying):
    assert see(laying, *CARDS[:3]).found == 3
    laying.table.see(Tray("hand", CARDS[1:], placed=CARDS[3:], hidden=CARDS[:1]))
    assert laying.game["phase"] == "lay"
    see(laying, *CARDS, placed=(), activity="hand")
    assert (laying.game["identities"], laying.cues) == (list(CARDS), [Cue.CARD_READ])


def test_an_objection_stays_while_a_hand_moves_over_the_same_cards(showing):
    see(showing, "2H", "3H")
    assert "More than one" in see(showing, "2H", "3H", placed=(), activity="hand").objection


@pytest.mark.parametrize(
    ("cards", "objection"), [((*CARDS, "5H"), "5 cards"), (("5H", *CARDS[1:]), "Queen of spades")]
)
def test_the_camera_says_what_is_amiss_until_it_is_mended(laying, cards, objection):
    assert objection in see(laying, *cards).objection
    assert see(laying, "2H").objection is None
    assert laying.cues == []


def test_an_undone_read_waits_until_the_cards_are_laid_again(laying):
    see(laying, *CARDS)
    laying.do("undo")
    assert see(laying, *CARDS, placed=()).leftovers == 4
    assert laying.game["phase"] == "lay"
    see(laying, placed=())
    see(laying, *CARDS)
    assert laying.game["phase"] == "study"


def test_a_new_game_does_not_take_the_last_games_cards(laying):
    see(laying, *CARDS[:3])
    laying.do("void").do("start", game="infected", role="QS")
    tray = see(laying, *CARDS, placed=CARDS[3:])
    assert (laying.game["phase"], tray.laid, tray.leftovers) == ("lay", CARDS[3:], 3)


def test_the_card_of_the_last_yes_is_not_booked_as_the_survivors(laying):
    laying.do("lay", cards=CARDS).do("expire").do("ask", target="B", card="QS", answer=False)
    see(laying.do("ask", target="C", answer=True), "3H")
    see(laying.do("ask", target="D", answer=True), "3H", "4H", placed=("4H",))
    assert (laying.game["shown"], laying.view["awaits"]["player"]) == ({"C": "3H", "D": "4H"}, "B")
    see(laying, "2H")
    assert (laying.game["shown"]["B"], laying.game["ending"]["fits"]) == ("2H", True)


def test_a_card_left_from_a_refereed_deal_is_dealt_again_only_by_a_tap(table):
    see(table.do("start", game="assassin", role="AS", refereed=True), "2H")
    table.restart()
    tray = see(table, "3H", placed=())
    assert (table.game["dealing"]["next"], tray.leftovers, tray.cards) == ("B", 1, ())
    with pytest.raises(Refused, match="moved on"):
        table.table.accept_tray(at=0)
    table.table.accept_tray(at=table.table.snapshot.revision)
    assert table.table.secrets()["hands"] == {"A": "2H", "B": "3H"}


def test_only_a_newly_placed_card_is_shown(showing):
    see(showing, "3H", placed=())
    assert showing.game["shown"] == {}
    see(showing, "3H", "2H", placed=("2H",))
    assert showing.game["shown"] == {"B": "2H"}


def test_two_new_cards_are_never_guessed_between(showing):
    assert "More than one" in see(showing, "2H", "3H").objection
    assert showing.game["shown"] == {}


def test_a_card_glimpsed_when_none_is_awaited_leaves_no_trace(showing):
    before = showing.do("ask", target="C", answer=False).table.snapshot
    see(showing, "QS")
    assert showing.table.snapshot == before


def test_a_refereed_deal_ticks_alike_for_every_card_and_names_none(table):
    table.do("start", game="infected", role="QS", refereed=True).do("lay", cards=CARDS).do("expire")
    table.snapshots.clear()
    for card in "2H", "2H", "KD":
        see(table, card)
    assert table.cues == [Cue.CARD_READ] * 3
    assert not any(card in repr(table.snapshots) for card in ("2H", "KD"))


def test_the_drum_roll_comes_before_the_card_and_the_verdict_with_it(showing):
    assert showing.do("ask", target="C", card="QS", answer=True).cues[-1] == Cue.BUILD_UP
    see(showing, "QS")
    assert showing.table.snapshot.on_screen["game"]["result"] == "passed"
    assert showing.cues[-2:] == [Cue.CARD_READ, Cue.GUILTY]


def test_an_unveiling_does_not_outlast_its_table(showing):
    see(showing.do("ask", target="C", card="QS", answer=True), "QS")
    assert list(showing.do("seat", players=["Zed"]).table.snapshot.on_screen["players"]) == ["Zed"]
