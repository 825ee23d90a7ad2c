import cv2
import numpy as np
import pytest

from companion.vision.taught.cutting import cut_out, the_card_in
from tests.made_up_decks import HEIGHT, TABLES, WIDTH, corners_at, illustrated, in_two_rows, ordinary, photo
from tests.sheets import bordered

FACES = {"illustrated": illustrated(2), "court": ordinary("KS"), "diamond": ordinary("AD")}


def likeness(cut, face):
    one, other = (
        cv2.resize(each, (25, 35), interpolation=cv2.INTER_AREA)[2:-2, 2:-2] for each in (cut, face)
    )
    return np.corrcoef(one.ravel(), other.ravel())[0, 1]


@pytest.mark.parametrize("table", TABLES)
def test_the_card_in_a_photo_is_cut_out_upright(table):
    cut = the_card_in(photo([(FACES["court"], corners_at(600, 340, 25, 420))], table))
    assert likeness(cut, FACES["court"]) > 0.85
    assert cut.shape[1] / cut.shape[0] == pytest.approx(WIDTH / HEIGHT, abs=0.02)


@pytest.mark.parametrize("kind", FACES)
def test_a_scan_with_no_margin_is_kept_whole(kind):
    assert np.array_equal(the_card_in(FACES[kind]), FACES[kind])


def test_a_scan_with_a_dark_border_is_not_cut_down_to_its_picture():
    scan = np.full((HEIGHT, WIDTH, 3), 30, np.uint8)
    scan[20:190, 22:228] = 255 - illustrated(1)[22:192, 22:228] // 3
    assert the_card_in(scan).shape == scan.shape


@pytest.mark.parametrize("margin", [6, 45])
def test_a_crop_loses_its_margin(margin):
    crop = cv2.copyMakeBorder(FACES["court"], *[margin] * 4, cv2.BORDER_CONSTANT, value=TABLES["oak"])
    assert the_card_in(crop).shape == pytest.approx((HEIGHT, WIDTH, 3), abs=3)


def test_a_scan_on_its_side_is_stood_up():
    assert the_card_in(np.rot90(FACES["court"]).copy()).shape == (HEIGHT, WIDTH, 3)


def test_the_cards_in_a_tray_come_in_reading_order():
    faces = [illustrated(number) for number in range(8)]
    cuts = cut_out(photo(in_two_rows(faces), "oak"))
    for cut, face in zip(cuts, faces, strict=True):
        assert max(likeness(cut, face), likeness(cut[::-1, ::-1], face)) > 0.9


@pytest.mark.parametrize("count", [1, 3])
def test_the_mat_is_not_taken_for_a_card(count):
    mat = np.full((HEIGHT, WIDTH, 3), 30, np.uint8), corners_at(640, 360, 90, 880)
    cards = [(illustrated(n), corners_at(400 + 240 * n, 350, 10)) for n in range(count)]
    assert [round(cut.shape[0], -1) for cut in cut_out(photo([mat, *cards], "oak"))] == [200] * count


def test_an_empty_tray_holds_no_cards():
    assert cut_out(photo([], "oak")) == []


def on_a_busy_mat(cards):
    """Black borders on a dark painting, whose shapes run into them."""
    mat = cv2.resize(illustrated(9)[22:192, 22:228] // 2, (1280, 720)), corners_at(640, 360, 90, 1900)
    return photo([mat, *cards])


def test_cards_are_cut_out_of_a_busy_mat():
    faces = [bordered(number) for number in range(4)]
    cuts = cut_out(
        on_a_busy_mat([(face, corners_at(200 + 290 * n, 350, 5 * n, 300)) for n, face in enumerate(faces)])
    )
    assert [round(cut.shape[0] / 300, 1) for cut in cuts] == pytest.approx([1] * 4, abs=0.11)


def test_a_tight_crop_in_a_cameras_shape_is_not_cut_down_to_a_mark_in_its_middle():
    crop = cv2.resize(ordinary("4S"), (300, 400))
    crop[165:235, 115:185] = 20
    assert the_card_in(crop).shape == crop.shape
