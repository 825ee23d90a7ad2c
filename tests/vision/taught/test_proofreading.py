import pytest

from companion.vision.taught.reader import TaughtReader
from tests.made_up_decks import in_two_rows, numbered, photo, signed
from tests.twin_trial import FAMILIES, trial


@pytest.mark.parametrize("family", FAMILIES)
def test_the_untaught_half_of_a_family_of_twins_gets_no_name(family):
    tally = trial(family, share_taught=0.5, photos=4)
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
