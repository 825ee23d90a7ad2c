"""Holds the accuracy reached on real photos, less a card or two for the versions of OpenCV."""

import json
from collections import Counter

import pytest

from companion.decks import teaching
from companion.decks.model import Card
from companion.decks.store import DeckStore
from companion.vision.pictures import load_picture
from companion.vision.taught.reader import TaughtReader
from tests.made_up_decks import illustrated, ordinary

pytestmark = pytest.mark.photos

LEAST_READ = {
    "anima-schnapsen": 46,
    "avgustine-rig": 72,
    "mtg-hj3yoo": 37,
    "predrag-poker": 260,
    "set-tomwhite": 305,
    "uno-spagnolo": 119,
}

STILL_MISNAMED = {("scenes/35.jpg", "QH"), ("scenes/20170106_205743.jpg", "3-purple-empty-diamond")}
"""Faults that docs/measurements.md lists, with every other card untaught."""


def score(folder, data, every=1):
    """Teaches every card, or every other, and counts the names that are right and wrong."""
    truth = json.loads((folder / "truth.json").read_text())
    files = {entry["card"]: folder / entry["file"] for entry in truth["teach"][::every]}
    cards = [
        teaching.from_photo(Card(id=card, name=card), load_picture(file)) for card, file in files.items()
    ]
    assert teaching.teach(DeckStore(data), "scored", cards) == []
    reader = teaching.reader_for("scored", data)
    right, wrong = 0, []
    for scene in truth["scenes"][::every]:
        sightings = reader.read(load_picture(folder / scene["file"]))
        named, there = Counter(s.card for s in sightings if s.card), Counter(scene["cards"])
        right += (named & there).total()
        wrong += [(scene["file"], card) for card in named - there]
    return right, wrong


@pytest.mark.parametrize("name", LEAST_READ)
def test_a_real_deck_is_read_with_no_wrong_name(shared, tmp_path, name):
    right, wrong = score(shared / "photos" / name, tmp_path)
    assert wrong == []
    assert right >= LEAST_READ[name]


@pytest.mark.parametrize("name", ["mtg-hj3yoo", "predrag-poker", "set-tomwhite", "uno-spagnolo"])
def test_the_untaught_half_of_a_real_deck_gets_no_name_but_for_two_known_cards(shared, tmp_path, name):
    right, wrong = score(shared / "photos" / name, tmp_path, every=2)
    assert set(wrong) <= STILL_MISNAMED
    assert right > 0


def test_banknotes_and_coins_get_no_name(shared):
    reader = TaughtReader.from_faces({"art": illustrated(1), "AS": ordinary("AS"), "KH": ordinary("KH")})
    photos = sorted((shared / "photos/negatives-money/scenes").iterdir())
    assert {sighting.card for photo in photos for sighting in reader.read(load_picture(photo))} == {None}
