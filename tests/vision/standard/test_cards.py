import cmath
from dataclasses import replace

import numpy as np
import pytest

from companion.vision.standard.cards import gather
from companion.vision.standard.indices import SUITS, Index, Pose
from companion.vision.standard.letters import LETTERS
from companion.vision.standard.verdict import detections

FRAME = (1000, 1000)
TOP_LEFT, TOP_RIGHT, BOTTOM_RIGHT, BOTTOM_LEFT = CORNERS = (-69 - 100j, 69 - 100j, 69 + 100j, -69 + 100j)


def chances(names, name, sureness):
    return np.array([sureness if each == name else (1 - sureness) / (len(names) - 1) for each in names])


def index(card, corner, middle=500 + 500j, angle=0.0, sureness=0.999):
    """The index in one corner of a card 138 wide and 200 long."""
    turn = cmath.rect(1, angle)
    return Index(
        pose=Pose(middle + turn * complex(0.8 * corner.real, 0.7 * corner.imag), -0.4j * corner.imag * turn),
        letters=chances(LETTERS, card[:-1], sureness),
        suits=chances(SUITS, card[-1], 0.999),
        corner=middle + turn * corner,
        on_right=0.99 if corner in (TOP_RIGHT, BOTTOM_LEFT) else 0.01,
        card_length=5,
    )


def names(*indices):
    return [seen.card for seen in detections(gather(indices), FRAME)]


@pytest.mark.parametrize("angle", [0, 1, 2.5, 4])
@pytest.mark.parametrize("corners", [CORNERS, CORNERS[::2], CORNERS[:2], CORNERS[1:3], CORNERS[1:2]])
def test_whichever_corners_show_they_make_one_card_with_its_true_outline(corners, angle):
    [seen] = detections(gather([index("7H", corner, angle=angle) for corner in corners]), FRAME)
    assert seen.card == "7H"
    for corner in CORNERS:
        due = 500 + 500j + corner * cmath.rect(1, angle)
        assert min(abs(complex(*point) - due) for point in seen.corners) < 1


@pytest.mark.parametrize("corners", [CORNERS, CORNERS[::2]])
def test_twins_side_by_side_each_keep_their_own_corners(corners):
    cards = gather([index("7H", corner, 400 + 500j + gap) for corner in corners for gap in (0, 142)])
    middles = sorted(np.mean(seen.corners, axis=0)[0] for seen in detections(cards, FRAME))
    assert middles == pytest.approx([400, 542])


def test_twins_in_a_column_count_twice():
    covered = index("7H", TOP_LEFT, 500 + 445j)
    assert names(covered, index("7H", TOP_LEFT), index("7H", BOTTOM_RIGHT)) == ["7H", "7H"]


def test_a_covered_card_does_not_borrow_a_corner_from_the_one_on_top():
    covered = index("2C", TOP_LEFT, 478 + 500j)
    assert names(covered, index("7H", TOP_LEFT), index("7H", BOTTOM_RIGHT)) == ["2C", "7H"]


def test_a_mark_in_the_middle_of_a_card_is_another_card_only_if_it_is_beyond_doubt():
    jack = index("JD", TOP_LEFT), index("JD", BOTTOM_RIGHT)
    assert names(*jack, index("7D", TOP_LEFT, 560 + 570j, sureness=0.97)) == ["JD"]
    assert names(*jack, index("7D", TOP_LEFT, 560 + 570j)) == ["JD", "7D"]


def test_a_second_card_of_one_name_must_be_beyond_doubt():
    ace = index("AC", TOP_LEFT), index("AC", BOTTOM_RIGHT)
    assert names(*ace, index("AS", TOP_LEFT, 100 + 150j, sureness=0.97)) == ["AC", "AS"]
    assert names(*ace, index("AC", TOP_LEFT, 100 + 150j, sureness=0.97)) == ["AC", None]


def test_a_four_corner_card_is_one_card_though_its_length_was_misjudged():
    assert names(*(replace(index("2H", corner), card_length=3.6) for corner in CORNERS)) == ["2H"]


def test_a_card_whose_corners_disagree_gets_no_name():
    assert names(index("6S", TOP_LEFT), index("6C", BOTTOM_RIGHT)) == [None]


def test_a_clear_corner_outweighs_a_blurred_one():
    assert names(index("8S", TOP_LEFT), index("3S", BOTTOM_RIGHT, sureness=0.3)) == ["8S"]


def test_a_doubtful_corner_needs_a_second_to_bear_it_out():
    first, second = (index("8S", corner, sureness=0.9) for corner in (TOP_LEFT, BOTTOM_RIGHT))
    assert names(first) == [None]
    assert names(first, second) == ["8S"]


def test_a_card_cut_by_the_frame_is_named_unless_it_lies_mostly_outside():
    assert names(index("KD", TOP_LEFT, 500 + 1000j)) == ["KD"]
    assert names(index("KD", TOP_LEFT, 500 + 1050j)) == [None]
