import cv2
import numpy as np
import pytest

from companion.decks.art.ordinary import ordinary_picture
from companion.vision.standard.reader import StandardReader


@pytest.fixture(scope="module")
def reader():
    return StandardReader()


def table(width=1280, height=720, colour=(60, 110, 40)):
    return np.full((height, width, 3), colour, np.uint8)


def lay(picture, card, x, y, degrees=0, width=170):
    """Paints a card with its middle at x, y, and gives its corners."""
    face = np.array(ordinary_picture(card, width))[..., 2::-1].copy()
    height, width = face.shape[:2]
    face = cv2.rectangle(face, (0, 0, width, height), (170, 170, 170))
    move = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    move[:, 2] += (x - width / 2, y - height / 2)
    cv2.warpAffine(face, move, picture.shape[1::-1], picture, borderMode=cv2.BORDER_TRANSPARENT)
    return np.array([(0, 0, 1), (width, 0, 1), (width, height, 1), (0, height, 1)]) @ move.T


def names(reader, picture):
    return sorted(seen.card or "?" for seen in reader.read(picture))


@pytest.mark.parametrize("degrees", range(0, 180, 25))
def test_a_card_is_named_and_outlined_at_any_angle(reader, degrees):
    picture = table(640, 480)
    corners = lay(picture, "6S", 300, 250, degrees)
    [seen] = reader.read(picture)
    assert seen.card == "6S"
    assert np.linalg.norm(corners[:, None] - seen.corners, axis=2).min(axis=1).max() < 20


@pytest.mark.parametrize("width", [100, 300, 800])
def test_a_card_is_read_from_afar_and_close_up(reader, width):
    picture = table(1600, 1200)
    lay(picture, "QD", 800, 600, 80, width)
    assert names(reader, picture) == ["QD"]


def test_a_phones_full_size_photo_is_read_in_its_own_pixels(reader):
    picture = table(4000, 3000)
    lay(picture, "10C", 3000, 2000, 30, 600)
    [seen] = reader.read(picture)
    assert seen.card == "10C"
    assert np.mean(seen.corners, axis=0) == pytest.approx([3000, 2000], abs=30)


def test_identical_twins_count_twice(reader):
    picture = table()
    for x in 400, 575:
        lay(picture, "9H", x, 360)
    assert names(reader, picture) == ["9H", "9H"]


def test_a_column_of_overlapping_cards_is_read_whole(reader):
    picture, column = table(), ["KS", "QH", "JC", "10D", "9S", "8H"]
    for row, card in enumerate(column):
        lay(picture, card, 600, 150 + 75 * row)
    assert names(reader, picture) == sorted(column)


def test_forty_cards_are_read_at_once(reader):
    picture = table(1600, 1200)
    cards = [rank + suit for suit in "SHDC" for rank in "A23456789K"]
    for place, card in enumerate(cards):
        lay(picture, card, 110 + place % 8 * 195, 130 + place // 8 * 235, place % 7 * 3, 140)
    assert names(reader, picture) == sorted(cards)


def test_white_cards_are_read_on_a_white_table_in_dim_light(reader):
    picture = table(colour=(250, 250, 250))
    lay(picture, "AH", 400, 300, 40)
    lay(picture, "5C", 800, 400, 200)
    assert names(reader, picture // 6) == ["5C", "AH"]


def test_a_card_cut_in_half_by_the_frame_is_read(reader):
    picture = table()
    lay(picture, "JD", 600, 715)
    assert names(reader, picture) == ["JD"]


@pytest.mark.parametrize("shape", [(1, 1), (30, 2000), (45, 45), (720, 1280)])
def test_noise_of_any_shape_holds_no_cards(reader, shape):
    assert reader.read(np.random.default_rng(0).integers(0, 255, (*shape, 3), np.uint8)) == []


def test_a_page_of_letters_and_numbers_holds_no_cards(reader):
    page = table(colour=(245, 245, 245))
    for row in range(20):
        line = "A 10 K Q 7 J 4 o 8 + 9 * 2 6 x 3 v 5 "[2 * (row % 9) :] * 4
        cv2.putText(page, line, (10, 35 * row + 30), cv2.FONT_HERSHEY_COMPLEX, 1, (20, 20, 20), 2)
    assert [seen.card for seen in reader.read(page) if seen.card] == []
