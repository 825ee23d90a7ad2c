from itertools import permutations

import cv2
import numpy as np
import pytest

from companion.errors import BadInput
from companion.vision.crop import Crop

CORNERS = ((0.3, 0.2), (0.7, 0.25), (0.9, 0.9), (0.1, 0.8))


def test_a_slanted_tray_fills_the_picture_the_right_way_round():
    frame = np.zeros((400, 600, 3), np.uint8)
    cv2.fillConvexPoly(frame, np.int32(np.multiply(CORNERS, (600, 400))), (255, 0, 0))
    cv2.circle(frame, (420, 100), 30, (255, 255, 255), cv2.FILLED)
    tray = Crop.around(CORNERS).cut(frame)
    assert tray[3:-3, 3:-3, 0].min() == 255
    assert [tray[y, x, 2] for y in (5, -5) for x in (5, -5)] == [0, 255, 0, 0]


def test_the_corners_may_come_in_any_order():
    assert {Crop.around(order) for order in permutations(CORNERS)} == {Crop(CORNERS)}


@pytest.mark.parametrize(
    "corners",
    [
        CORNERS[:3],
        (*CORNERS[:3], (1.2, 0.5)),
        (*CORNERS[:3], (float("nan"), 0.5)),
        (*CORNERS[:3], (0.1, 0.8, 0)),
        ((0, 0), (1, 0), (0.4, 0.4), (0, 1)),
        ((0.5, 0.5), (0.51, 0.5), (0.51, 0.51), (0.5, 0.51)),
    ],
)
def test_corners_that_make_no_tray_are_refused(corners):
    with pytest.raises(BadInput, match="corners"):
        Crop.around(corners)


def test_a_large_tray_is_cut_smaller_in_the_same_shape():
    frame, crop = np.zeros((400, 600, 3), np.uint8), Crop.around([(0, 0), (0.5, 0), (0.5, 1), (0, 1)])
    assert crop.cut(frame, most_pixels=30_000).shape == (200, 150, 3)
    assert crop.cut(frame, most_pixels=300_000).shape == (400, 300, 3)
