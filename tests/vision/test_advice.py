from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.vision.advice import advise
from tests.vision.dealing import TABLES, Pose, Stage


@pytest.fixture(params=TABLES)
def stage(request):
    stage = Stage(table=request.param)
    stage.cards = {"QS": Pose(300, 300, 10), "7D": Pose(650, 400, -20)}
    return stage


def test_a_good_picture_needs_no_advice(stage):
    assert advise(stage.frame(), stage.read(None)) == []


def test_a_bare_tray_is_not_called_blurred():
    assert advise(Stage(table="oak").frame(), []) == []


def test_a_dim_room_is_too_dark(stage):
    stage.lamp = 0.25
    assert advise(stage.frame(), []) == ["too dark"]


def test_a_lens_out_of_focus_is_blurred(stage):
    assert advise(cv2.GaussianBlur(stage.frame(), (0, 0), 3), []) == ["blurred"]


@pytest.mark.parametrize(("centre", "radius"), [((300, 300), 40), ((800, 120), 70)])
def test_a_lamps_reflection_on_a_card_or_the_table_is_glare(stage, centre, radius):
    picture = cv2.circle(stage.frame(), centre, radius, (255, 255, 255), cv2.FILLED)
    assert advise(picture, stage.read(None)) == ["glare"]


def test_cards_that_are_simply_very_white_are_not_glare():
    stage = Stage()
    stage.cards, stage.lamp = {"QS": Pose(300, 300), "7D": Pose(650, 400)}, 1.3
    assert advise(stage.frame(), stage.read(None)) == []


def test_small_cards_are_too_far(stage):
    picture = cv2.resize(stage.frame(), None, fx=0.4, fy=0.4, interpolation=cv2.INTER_AREA)
    detections = [replace(seen, corners=np.multiply(seen.corners, 0.4)) for seen in stage.read(None)]
    assert advise(picture, detections) == ["too far"]
