import cv2
import numpy as np
import pytest

from companion.vision.taught.reader import TaughtReader
from companion.vision.taught.template import CardTemplate
from tests.made_up_decks import TABLES, corners_at, illustrated, in_two_rows, numbered, ordinary, photo

PIP_CARDS = ["6S", "6C", "6H", "6D", "7S", "7H", "8S", "8H", "AS", "AC", "KH"]


@pytest.fixture(scope="module")
def art():
    return TaughtReader.from_faces({str(number): illustrated(number) for number in range(12)})


@pytest.fixture(scope="module")
def pips():
    return TaughtReader.from_faces({card: ordinary(card) for card in PIP_CARDS})


def named(reader, picture):
    return sorted(sighting.card for sighting in reader.read(picture) if sighting.card)


@pytest.mark.parametrize("table", TABLES)
def test_cards_apart_are_read_at_any_angle_on_any_table(art, table):
    picture = photo(in_two_rows([illustrated(number) for number in range(8)]), table, slant=0.08)
    assert named(art, picture) == list("01234567")


def test_corners_start_at_the_cards_own_top_left(art):
    corners = corners_at(500, 300, turn=200)
    (sighting,) = art.read(photo([(illustrated(3), corners)]))
    assert np.abs(np.array(sighting.corners) - corners).max() < 4
    assert 0.9 < sighting.confidence <= 1


def test_a_fan_is_read_to_its_lowest_card(art):
    fan = [
        (
            illustrated(number),
            corners_at(640 + 420 * np.sin(angle), 760 - 420 * np.cos(angle), -57 * angle, 260),
        )
        for number, angle in enumerate(np.linspace(-0.44, 0.44, 5))
    ]
    assert named(art, photo(fan)) == list("01234")


def test_a_card_cut_by_the_frame_is_read(art):
    assert named(art, photo([(illustrated(5), corners_at(1270, 300, 20, 260))])) == ["5"]


def test_identical_twins_count_twice_even_when_they_overlap(art):
    cards = [(illustrated(4), corners_at(x, 300, turn)) for x, turn in ((200, 0), (700, 10), (790, -35))]
    assert named(art, photo(cards)) == ["4", "4", "4"]


def test_cards_of_the_same_make_that_were_not_taught_are_seen_but_unknown(art):
    sightings = art.read(photo(in_two_rows([illustrated(number) for number in (1, 50, 51, 52)])))
    assert sorted(str(sighting.card) for sighting in sightings) == ["1", "None", "None", "None"]


def test_a_frame_that_all_cards_share_names_none_of_them(art):
    column = [(illustrated(60 + row), corners_at(600, 220 + 80 * row, 2 * row, 240)) for row in range(4)]
    assert named(art, photo(column)) == []


def test_near_twins_are_told_apart_by_shape_and_by_colour(pips):
    assert named(pips, photo(in_two_rows([ordinary(card) for card in PIP_CARDS[:8]]))) == sorted(
        PIP_CARDS[:8]
    )


def test_an_untaught_near_twin_does_not_pass_for_a_taught_card(pips):
    strangers = ["5S", "7C", "8D", "9H", "KD", "AH", "4C", "7D"]
    assert named(pips, photo(in_two_rows([ordinary(card) for card in strangers]))) == []


def test_a_plain_card_is_read_from_the_end_that_sticks_out(pips):
    cards = [(ordinary("AS"), corners_at(600, 280, 0, 300)), (ordinary("KH"), corners_at(600, 400, 80, 300))]
    assert named(pips, photo(cards)) == ["AS", "KH"]


@pytest.fixture(scope="module")
def twins():
    return TaughtReader.from_faces({str(number): numbered(number) for number in range(11, 28)})


def test_many_twins_that_differ_in_a_small_number_are_told_apart(twins):
    assert named(twins, photo(in_two_rows([numbered(n) for n in (11, 14, 17, 24, 27)]))) == [
        "11",
        "14",
        "17",
        "24",
        "27",
    ]


def test_a_twin_whose_number_is_covered_stays_unnamed(twins):
    cards = [(numbered(14), corners_at(600, 360, 0, 300)), (numbered(27), corners_at(470, 190, 20, 300))]
    assert named(twins, photo(cards)) == ["27"]


def test_one_face_taught_under_two_ids_gets_neither():
    reader = TaughtReader.from_faces({"a": illustrated(1), "b": illustrated(1), "c": illustrated(2)})
    assert named(reader, photo(in_two_rows([illustrated(1), illustrated(2)]))) == ["c"]


def test_a_deck_of_one_blank_card_names_nothing():
    blank = np.full((350, 250, 3), 240, np.uint8)
    reader = TaughtReader.from_faces({"blank": blank})
    assert named(reader, photo(in_two_rows([blank, ordinary("AS")]))) == []


@pytest.mark.parametrize("shape", [(1, 1), (2, 2000), (3000, 3), (9, 9), (480, 640)])
@pytest.mark.parametrize("noise", [0, 255])
def test_pictures_of_nothing_show_no_card(art, shape, noise):
    picture = np.random.default_rng(0).integers(0, noise + 1, (*shape, 3), np.uint8)
    assert named(art, picture) == []


def test_a_large_photo_reads_like_a_small_one(art):
    picture = cv2.resize(photo(in_two_rows([illustrated(1), illustrated(2)])), (4001, 2251))
    assert named(art, picture) == ["1", "2"]


def test_a_study_comes_back_whole_from_its_bytes_but_not_from_another_versions():
    data = CardTemplate.of(illustrated(1)).to_bytes()
    assert CardTemplate.from_bytes(data).to_bytes() == data
    assert CardTemplate.from_bytes(b"study 0\n" + data[8:]) is None
