import pytest

from companion.vision.crop import Crop
from companion.vision.standard.reader import StandardReader
from companion.vision.tracker import Tracker
from tests.vision.window_dealing import MIDDLE, Window, deal_ten, measured


@pytest.mark.soak
def test_a_deal_at_a_card_a_second_loses_none_and_adds_none(how_many):
    reader = StandardReader()
    deals = {seed: deal_ten(seed, reader) for seed in range(how_many(sample=4, whole=100))}
    assert {seed: deal for seed, deal in deals.items() if deal[0] != deal[1]} == {}


def test_a_corner_of_the_pile_that_shows_behind_the_card_does_not_count():
    dealt, counted = deal_ten(9, StandardReader())
    assert counted == dealt


def test_the_bottom_of_the_pile_is_legible_but_never_counts():
    window, reader = Window(1), StandardReader()
    frames = [window.frame(), *(window.frame(pile=("KS", MIDDLE, 20, 0.75)) for _ in range(6))]
    for size, counted in (None, ["KS"]), (measured(window, reader), []):
        tracker = Tracker(reader, Crop(), size)
        assert [card for frame in frames for card in tracker.see(frame).laid] == counted
    assert tracker.too_far
