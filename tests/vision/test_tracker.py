from dataclasses import replace
from itertools import chain, cycle, repeat

import pytest

from companion.vision.detection import FACE_DOWN
from companion.vision.standard.reader import StandardReader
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

    def read(self, picture, hint=None):
        return [replace(seen, card=next(self.names)) for seen in self.stage.read(picture, hint)]


def test_a_card_counts_by_the_third_frame_without_the_hand(dealer):
    left_at = dealer.lay("QS", HERE)
    assert dealer.placed == ["QS"]
    assert dealer.last_placed_at <= left_at + 2


def test_a_card_counts_while_another_hand_keeps_moving(dealer):
    dealer.stage.cards["QS"] = HERE
    for x in range(700, 900, 10):
        dealer.stage.hand = Pose(x, 500)
        assert dealer.wait(1).activity == "hand"
        assert dealer.placed == (["QS"] if x > 700 else [])


@pytest.mark.parametrize("step", [8, 60])
def test_a_card_that_slides_by_and_never_rests_counts_once(dealer, step):
    for x in range(100, 900, step):
        dealer.stage.cards["QS"] = Pose(x, 300, x / 30)
        dealer.wait(1)
    assert dealer.placed == ["QS"]


def test_a_camera_that_passes_to_and_fro_over_cards_counts_each_once(dealer):
    row = ["QS", "2H", "9C", "AD", "7S"]
    for shift in [*range(0, 1200, 40), *range(1200, 0, -40)]:
        dealer.stage.cards = {card: Pose(300 + 330 * place - shift, 300) for place, card in enumerate(row)}
        dealer.wait(1)
    assert dealer.placed == row


def test_a_card_laid_beside_others_is_read_alone(with_a_queen):
    reader = Calling(with_a_queen.stage, repeat("2H"))
    with_a_queen.tracker.reader, with_a_queen.stage.cards["2H"] = reader, THERE
    with_a_queen.settle()
    assert (with_a_queen.placed, with_a_queen.tracked.cards) == (["2H"], ("QS", "2H"))


def test_a_card_that_was_taken_from_a_tray_that_is_never_still_counts_again(dealer):
    dealer.stage.cards["2H"] = Pose(150, 550)
    for frame in range(70):
        dealer.stage.hand = Pose(800 + 30 * (frame % 3), 600)
        if frame in (10, 60):
            dealer.stage.cards["QS"] = HERE
        if frame == 20:
            del dealer.stage.cards["QS"]
        dealer.wait(1)
    assert dealer.placed == ["2H", "QS", "QS"]


def test_cards_that_are_laid_together_count_together(dealer):
    dealer.tracker.reader = Calling(dealer.stage, ["QS", None])
    dealer.stage.cards = {"QS": HERE, "2H": THERE}
    dealer.wait(1)
    dealer.tracker.reader = dealer.stage
    assert {dealer.wait(1).placed for _ in range(5)} == {(), ("QS", "2H")}


def after_a_rest_with(card, names=None):
    dealer = Dealer(Stage())
    dealer.stage.cards = {card: HERE}
    dealer.tracker.rest()
    if names:
        dealer.tracker.reader = Calling(dealer.stage, names)
    dealer.settle()
    return dealer


def test_a_leftover_that_slides_is_still_one():
    dealer = after_a_rest_with("QS")
    dealer.slide("QS", THERE)
    dealer.lay("2H", HERE)
    assert dealer.laid == ["2H"]


def test_a_leftover_that_is_named_only_later_was_not_laid_then():
    dealer = after_a_rest_with("QS", chain([None, None], repeat("QS")))
    assert dealer.placed == []
    dealer.wait(15)
    assert (dealer.placed, dealer.laid) == (["QS"], [])


def test_a_leftover_that_is_lifted_and_laid_again_counts():
    dealer = after_a_rest_with("QS")
    dealer.lift("QS")
    dealer.lay("QS", HERE)
    assert dealer.laid == ["QS"]


def test_a_card_that_takes_a_leftovers_place_between_two_frames_counts():
    dealer = after_a_rest_with("QS")
    dealer.stage.cards = {"2H": HERE}
    dealer.settle()
    assert dealer.laid == ["2H"]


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
    dealer.tracker.use_reader(Calling(dealer.stage, repeat(None)))
    dealer.lay("6H", HERE)
    assert dealer.placed == []
    dealer.tracker.reader = dealer.stage
    dealer.wait(12)
    assert dealer.placed == ["6H"]


@pytest.mark.soak
@pytest.mark.parametrize(
    ("reader", "sample"), [(None, 16), (StandardReader, 5)], ids=["an erring reader", "the real reader"]
)
def test_dealt_games_give_no_wrong_and_no_doubled_event(reader, sample, how_many):
    score = play(how_many(sample=sample, whole=1000), seed=0, reader=reader and reader())
    assert (score.wrong, score.doubled) == ([], [])
    assert len(score.missed) <= score.placements // 100
