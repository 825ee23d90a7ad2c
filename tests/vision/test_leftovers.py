import numpy as np

from companion.vision.leftovers import Leftovers
from companion.vision.placements import Spot


def spot(card, x):
    return Spot(card, np.array([[x, 0], [x + 10, 0], [x + 10, 14], [x, 14]], float))


def test_a_leftover_that_slides_is_still_one():
    assert Leftovers([spot("QS", 0)]).not_among(["QS", "2H"], [spot("QS", 40), spot("2H", 0)]) == ["2H"]


def test_a_leftover_that_is_named_only_later_was_not_laid_then():
    leftovers = Leftovers([spot(None, 0)])
    assert leftovers.not_among([], [spot(None, 1)]) == []
    assert leftovers.not_among(["QS"], [spot("QS", 1)]) == []


def test_a_leftover_that_is_lifted_and_laid_again_counts():
    leftovers = Leftovers([spot("QS", 0)])
    leftovers.not_among([], [])
    assert leftovers.not_among(["QS"], [spot("QS", 0)]) == ["QS"]
