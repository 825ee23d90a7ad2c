from random import Random

import numpy as np
import pytest

from companion.errors import BadInput
from hardware.cameras.demo import LIFTED_FRAMES, DemoCamera


@pytest.fixture
def demo():
    """Each card is a plain shade of red, and is named by that shade."""
    return DemoCamera(lambda card: np.full((70, 50, 3), (0, 0, int(card)), np.uint8), Random(0))


def place_of(card, frame):
    blue, _, red = frame[::4, ::4].transpose(2, 0, 1)
    pixels = np.argwhere((blue == 0) & (abs(red.astype(int) - int(card)) <= 1))
    return tuple(pixels.mean(axis=0) * 4) if len(pixels) > 3000 else None


def test_twelve_cards_lie_whole_and_apart(demo):
    cards = [str(shade) for shade in range(100, 220, 10)]
    demo.lay(cards)
    assert demo.cards == tuple(cards)
    assert all(place_of(card, demo.capture()) for card in cards)


def test_a_card_that_stays_keeps_its_place(demo):
    demo.lay(["200", "100"])
    place = place_of("200", demo.capture())
    demo.lay(["150", "200"])
    assert (place_of("200", demo.capture()), place_of("100", demo.capture())) == (place, None)


def test_a_card_laid_anew_lies_somewhere_else(demo):
    places = []
    for _ in range(12):
        demo.lay([])
        demo.rest()
        demo.lay(["200"])
        places.append(place_of("200", demo.capture()))
    assert np.linalg.norm(np.diff(places, axis=0), axis=1).min() > 200


def test_a_card_laid_straight_back_is_first_seen_to_be_gone(demo):
    demo.lay(["200"])
    demo.capture()
    demo.lay([])
    demo.lay(["200"])
    seen = [place_of("200", demo.capture()) is not None for _ in range(LIFTED_FRAMES + 1)]
    assert seen == [False] * LIFTED_FRAMES + [True]


def test_a_thirteenth_card_is_refused_and_changes_nothing(demo):
    demo.lay(["200"])
    with pytest.raises(BadInput, match="room for 12"):
        demo.lay([str(shade) for shade in range(13)])
    assert demo.cards == ("200",)
