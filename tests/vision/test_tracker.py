from dataclasses import replace
from itertools import chain, cycle, repeat

import pytest

from companion.vision.detection import FACE_DOWN
from companion.vision.standard import StandardReader
from tests.vision.dealing import TABLES, Dealer, Pose, Stage, play

HERE, THERE = Pose(365, 300, 8), Pose(700, 420, -15)


@pytest.fixture
def dealer():
    return Dealer(Stage())


@pytest.fixture
def with_a_queen(dealer):
    dealer.lay("QS", HERE)
    assert dealer.placed == ["QS"]
    dealer.placed.clear()
    return dealer


class Calling:
    """A reader that finds the stage's cards, and calls them by these names in turn."""

    def __init__(self, stage, names):
        self.stage, self.names = stage, iter(names)

    def read(self, picture):
        return [replace(seen, card=next(self.names)) for seen in self.stage.read(picture)]


def test_a_card_counts_by_the_third_frame_without_the_hand(dealer):
    left_at = dealer.lay("QS", HERE)
    assert dealer.placed == ["QS"]
    assert dealer.last_placed_at <= left_at + 2


def test_nothing_is_read_while_a_hand_moves(dealer):
    dealer.stage.cards["QS"], readings = HERE, dealer.stage.readings
    for x in range(600, 800, 10):
        dealer.stage.hand = Pose(x, 500)
        assert dealer.wait(1).activity == "hand"
    assert dealer.stage.readings == readings


@pytest.mark.parametrize("table", TABLES)
def test_a_still_tray_is_not_read_again_under_a_flickering_lamp(table):
    dealer = Dealer(Stage(table=table))
    dealer.lay("QS", HERE)
    dealer.stage.flicker, readings = 0.08, dealer.stage.readings
    assert {dealer.wait(1).activity for _ in range(15)} == {"settled"}
    assert (dealer.stage.readings, dealer.placed, dealer.tracked.cards) == (readings, ["QS"], ("QS",))


def test_a_card_under_a_still_hand_is_out_of_sight_but_does_not_count_twice(with_a_queen):
    with_a_queen.cover("QS", frames=35)
    assert with_a_queen.tracked.cards == ()
    with_a_queen.withdraw()
    assert (with_a_queen.tracked.cards, with_a_queen.placed) == (("QS",), [])


@pytest.mark.parametrize("grip", [0, 170], ids=["under the palm", "by the fingertips"])
def test_a_card_that_slides_does_not_count_twice(with_a_queen, grip):
    with_a_queen.slide("QS", THERE, linger=4, grip=grip)
    assert (with_a_queen.tracked.cards, with_a_queen.placed) == (("QS",), [])


@pytest.mark.parametrize("pose", [HERE, THERE])
@pytest.mark.parametrize("linger", [0, 4])
def test_a_card_that_is_lifted_and_laid_again_counts_again(with_a_queen, pose, linger):
    with_a_queen.lift("QS", linger)
    with_a_queen.lay("QS", pose)
    assert with_a_queen.placed == ["QS"]


def test_a_card_that_was_buried_under_another_does_not_count_twice(with_a_queen):
    for top in ("2H", "QS"):
        with_a_queen.stage.cards = {top: HERE}
        with_a_queen.settle()
    assert with_a_queen.placed == ["2H"]


def test_a_card_that_slid_to_where_it_could_not_be_named_does_not_count_twice(with_a_queen):
    with_a_queen.tracker.use_reader(Calling(with_a_queen.stage, repeat(None)))
    with_a_queen.slide("QS", THERE)
    with_a_queen.tracker.use_reader(with_a_queen.stage)
    with_a_queen.settle()
    assert (with_a_queen.tracked.cards, with_a_queen.placed) == (("QS",), [])


def test_the_lights_going_out_and_coming_back_count_nothing(with_a_queen):
    for lamp, cards in ((0.03, ()), (1, ("QS",))):
        with_a_queen.stage.lamp = lamp
        with_a_queen.settle()
        assert (with_a_queen.tracked.cards, with_a_queen.placed) == (cards, [])


@pytest.mark.parametrize(("pose", "placed"), [(HERE, []), (THERE, ["QS"]), (replace(HERE, turn=25), ["QS"])])
def test_after_a_rest_a_card_counts_again_only_at_another_pose(with_a_queen, pose, placed):
    with_a_queen.tracker.rest()
    with_a_queen.stage.cards["QS"] = pose
    with_a_queen.settle()
    assert with_a_queen.placed == placed


def test_the_same_card_in_the_next_photo_is_a_new_placement(with_a_queen):
    with_a_queen.stage.table, with_a_queen.stage.cards = "oak", {"QS": THERE}
    with_a_queen.settle()
    assert with_a_queen.placed == ["QS"]


def test_a_near_twin_swapped_in_between_two_frames_is_noticed(dealer):
    for card in ("8H", "7H"):
        dealer.stage.cards = {card: HERE}
        dealer.settle()
    assert dealer.placed == ["8H", "7H"]


def test_identical_twins_each_count(dealer):
    dealer.tracker.use_reader(Calling(dealer.stage, repeat("QS")))
    dealer.lay("QS", HERE)
    dealer.lay("QC", THERE)
    assert dealer.placed == ["QS", "QS"]


@pytest.mark.parametrize(
    ("names", "placed", "unnamed"),
    [
        (chain(["6D"], repeat("6H")), ["6H"], 0),
        (chain(["6H", None], repeat("6H")), ["6H"], 0),
        (cycle(["6H", "6D"]), [], 1),
        (chain(["6H"], repeat(None)), [], 1),
        (repeat(FACE_DOWN), [], 0),
    ],
    ids=["one misreading", "one blank", "never sure", "one glimpse", "face down"],
)
def test_only_a_name_that_frames_agree_on_counts(dealer, names, placed, unnamed):
    dealer.tracker.use_reader(Calling(dealer.stage, names))
    dealer.lay("6H", HERE)
    assert (dealer.placed, list(dealer.tracked.cards), dealer.tracked.unnamed) == (placed, placed, unnamed)


def test_an_unnamed_card_gets_a_second_look(dealer):
    dealer.tracker.use_reader(Calling(dealer.stage, chain([None, None], repeat("6H"))))
    dealer.lay("6H", HERE)
    assert dealer.placed == []
    dealer.wait(12)
    assert dealer.placed == ["6H"]


@pytest.mark.soak
@pytest.mark.parametrize(
    ("reader", "sample"), [(None, 16), (StandardReader, 5)], ids=["an erring reader", "the real reader"]
)
def test_dealt_games_give_no_wrong_and_no_doubled_event(reader, sample, how_many):
    score = play(how_many(sample=sample, whole=1000), seed=0, reader=reader and reader())
    assert (score.wrong, score.doubled) == ([], [])
    assert len(score.missed) <= score.placements // 50
