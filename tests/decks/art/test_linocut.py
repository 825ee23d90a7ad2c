import pytest

from companion.decks.art.linocut import carve

SQUARE = "0:0 20:0 20:20 0:20"


def bounds(*marks):
    xs, ys = zip(*((point.real, point.imag) for mark in marks for point in mark.points), strict=True)
    return pytest.approx((min(xs), min(ys), max(xs), max(ys)), abs=0.01)


def test_corners_are_joined_straight_and_smooth_points_by_a_curve():
    assert bounds(*carve(f"ink fill {SQUARE}", {})) == (0, 0, 20, 20)
    (round_shape,) = carve(f"ink fill {SQUARE.replace(':', ',')}", {})
    assert min(point.real for point in round_shape.points) < -3


def test_a_twin_is_completed_by_its_reflection():
    assert bounds(*carve("ink twin 0:0 7:5 0:20", {})) == (-7, 0, 7, 20)


def test_a_copy_is_scaled_then_turned_then_moved():
    assert bounds(*carve("ink line 1 0,0 10,0 | at 5,5 2 90", {})) == (5, 5, 5, 25)
    assert bounds(*carve("ink line 1 0,0 10,0 | at 5,5 -1", {})) == (-5, 5, 5, 5)


def test_copies_along_a_path_are_evenly_spaced_and_follow_it():
    marks = carve("ink line 1 0,0 1,0 | along 3 1 1 0,0 0,10", {})
    assert [bounds(mark) for mark in marks] == [(0, 0, 0, 1), (0, 5, 0, 6), (0, 10, 0, 11)]


def test_a_motif_takes_the_colour_of_the_line_that_uses_it():
    marks = carve("gold use eye", {"eye": "any disc 3 0,0\nink disc 1 0,0"})
    assert [mark.colour for mark in marks] == ["gold", "ink"]


def test_hatching_stays_within_its_shape_and_is_the_same_every_time():
    picture = f"ink fill {SQUARE} | hatch paper 1 3 0"
    _, *cuts = carve(picture, {})
    assert len(cuts) >= 6
    assert all(0 <= point.real <= 20.01 for cut in cuts for point in cut.points)
    assert cuts == carve(picture, {})[1:]


@pytest.mark.parametrize(("line", "word"), [("ink brush 0,0", "brush"), ("ink disc 1 0,0 | blur 2", "blur")])
def test_an_unknown_word_is_named(line, word):
    with pytest.raises(ValueError, match=word):
        carve(line, {})
