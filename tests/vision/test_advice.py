from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.vision.advice import advise, try_reading
from companion.vision.standard.reader import StandardReader
from tests.made_up_decks import illustrated, in_two_rows, photo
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


@pytest.mark.parametrize(
    "way", [np.ones((1, 15)), np.ones((15, 1)), np.eye(15)], ids=["across", "down", "aslant"]
)
def test_a_shaken_picture_is_blurred(stage, way):
    assert advise(cv2.filter2D(stage.frame(), -1, way / way.sum()), []) == ["blurred"]


@pytest.mark.parametrize("seen", [True, False])
def test_a_burnt_out_picture_is_too_bright(seen):
    stage = Stage(table="black mat")
    stage.cards = {"QS": Pose(300, 300), "7D": Pose(650, 400)}
    assert advise(cv2.convertScaleAbs(stage.frame(), alpha=8), stage.read(None) * seen) == ["too bright"]


def test_a_mirrored_picture_is_called_so_and_a_true_one_is_well(stage):
    reader = StandardReader()
    assert try_reading(cv2.flip(stage.frame(), 1), reader).advice == ["mirrored"]
    assert try_reading(stage.frame(), reader).all_is_well


@pytest.mark.parametrize("cards", [0, 2])
def test_all_is_never_well_when_nothing_reads(cards):
    assert not try_reading(photo(in_two_rows([illustrated(1)] * cards)), StandardReader()).all_is_well
