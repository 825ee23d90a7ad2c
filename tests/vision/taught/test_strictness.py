import cv2
import numpy as np
import pytest

from companion.vision.taught.reader import TaughtReader
from tests.made_up_decks import illustrated, in_two_rows, numbered, photo, signed
from tests.twin_trial import FAMILIES, trial


@pytest.mark.parametrize("family", FAMILIES)
def test_the_untaught_half_of_a_family_of_twins_gets_no_name(family):
    tally = trial(family, share_taught=0.5, photos=16)
    assert tally["untaught"] > 10
    assert tally["wrong"] == 0
    assert tally["right"] >= 0.8 * tally["taught"]


def test_forty_twins_that_are_all_taught_are_told_apart():
    tally = trial("numbers", share_taught=1, photos=4)
    assert tally["wrong"] == 0
    assert tally["right"] >= 30


def with_a_dot(face):
    face = face.copy()
    face[170:186, 110:140] = 245
    face[172:184, 118:130] = 20
    return face


@pytest.mark.parametrize(
    ("taught", "twin"),
    [
        (numbered(14), numbered(17)),
        (signed(0), signed(1)),
        (signed(0), signed(2)),
        (signed(0), with_a_dot(signed(0))),
    ],
    ids=["number", "colour of a sign", "shape of a sign", "added sign"],
)
def test_one_small_difference_is_seen_with_no_other_card_to_compare(taught, twin):
    sightings = TaughtReader.from_faces({"taught": taught}).read(photo(in_two_rows([taught, twin])))
    from_the_left = sorted(sightings, key=lambda sighting: sighting.corners[0][0])
    assert [sighting.card for sighting in from_the_left] == ["taught", None]


def under_a_die(face):
    face = cv2.rectangle(face.copy(), (84, 84, 72, 72), (40, 40, 90), cv2.FILLED)
    cv2.rectangle(face, (80, 78, 66, 66), (40, 40, 210), cv2.FILLED)
    for along in 94, 112, 130:
        cv2.circle(face, (along + 1, along), 6, (250, 250, 250), cv2.FILLED)
    return face


def in_foil(face):
    rainbow = cv2.applyColorMap(np.indices(face.shape[:2]).sum(axis=0).astype(np.uint8), cv2.COLORMAP_HSV)
    return cv2.addWeighted(face, 0.6, rainbow, 0.25, 0)


def in_glare(face):
    shine = cv2.GaussianBlur(
        cv2.circle(np.zeros_like(face), (90, 90), 45, (255,) * 3, cv2.FILLED), (0, 0), 14
    )
    return cv2.add(face, shine)


def in_another_printing(face):
    face = face[..., [1, 2, 0]].copy()
    face[212:240, 26:224] = illustrated(77)[212:240, 26:224, [1, 2, 0]]
    return face


@pytest.fixture(scope="module")
def pictures():
    return TaughtReader.from_faces({str(number): illustrated(number) for number in range(12)})


@pytest.mark.parametrize("spoil", [under_a_die, in_foil, in_glare, in_another_printing])
def test_a_picture_of_its_own_is_named_though_spoilt_and_an_untaught_one_is_not(pictures, spoil):
    seen = pictures.read(
        photo(in_two_rows([spoil(illustrated(number)) for number in (1, 2, 3, 4, 51, 52, 53, 54)]))
    )
    assert sorted(each.card for each in seen if each.card) == ["1", "2", "3", "4"]


def test_a_twin_with_a_die_on_its_number_stays_unnamed():
    reader = TaughtReader.from_faces({str(number): numbered(number) for number in range(11, 21)})
    face = numbered(14)
    face[18:80, 22:90] = under_a_die(face)[80:142, 80:148]
    assert [each.card for each in reader.read(photo(in_two_rows([face])))] == [None]


def test_thin_lines_of_an_untaught_colour_get_no_name():
    def oval(colour):
        return cv2.ellipse(
            np.full((350, 250, 3), 240, np.uint8), ((125, 175), (170, 80), 0), colour, 3, cv2.LINE_AA
        )

    green, purple = oval((70, 140, 30)), oval((130, 50, 110))
    seen = TaughtReader.from_faces({"green": green}).read(photo(in_two_rows([green, purple])))
    assert [each.card for each in sorted(seen, key=lambda each: each.corners[0][0])] == ["green", None]
