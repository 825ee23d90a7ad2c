"""Holds the accuracy reached on real photos, less a card or two for the versions of OpenCV."""

import json
from collections import Counter

import pytest

from companion.decks import teaching
from companion.decks.model import Card
from companion.decks.store import DeckStore
from companion.vision.crop import Crop
from companion.vision.pictures import load_picture
from companion.vision.standard.reader import StandardReader
from companion.vision.taught.cutting import the_card_in
from companion.vision.taught.reader import TaughtReader
from companion.vision.tracker import FRAME_SECONDS, Tracker
from hardware.cameras.video import frames_of
from tests.made_up_decks import illustrated, ordinary

pytestmark = pytest.mark.photos

LEAST_READ = {
    "anima-schnapsen": 46,
    "avgustine-rig": 72,
    "jass-hiltbrunner": 29,
    "mtg-hj3yoo": 39,
    "predrag-poker": 260,
    "set-tomwhite": 309,
    "tarot-taturazova": 49,
    "uno-spagnolo": 122,
}


def score(folder, data, share=slice(None)):
    """Teaches every card, or every other, and counts the names that are right and wrong."""
    truth = json.loads((folder / "truth.json").read_text())
    files = {entry["card"]: folder / entry["file"] for entry in truth["teach"][share]}
    cards = [
        teaching.from_photo(Card(id=card, name=card), load_picture(file)) for card, file in files.items()
    ]
    assert teaching.teach(DeckStore(data), "scored", cards) == []
    reader = teaching.reader_for("scored", data)
    right, wrong = 0, []
    for scene in truth["scenes"][:: share.step]:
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


@pytest.mark.parametrize("name", LEAST_READ)
def test_the_untaught_half_of_a_real_deck_gets_no_name(shared, tmp_path, name):
    right, wrong = score(shared / "photos" / name, tmp_path, slice(None, None, 2))
    assert wrong == []
    assert right > 0


@pytest.mark.parametrize(("name", "least"), [("clip-ramos-sueca", 4), ("clip-vardzelian-baccarat", 15)])
def test_a_real_dealers_cards_count_and_none_twice(shared, name, least):
    folder = shared / "photos" / name
    truth = json.loads((folder / "truth.json").read_text())
    faces = {each["card"]: the_card_in(load_picture(folder / each["file"])) for each in truth["teach"]}
    reader = TaughtReader.from_faces(faces) if faces else StandardReader()
    counted = 0
    for clip in truth["clips"]:
        tracker, frames = Tracker(reader, Crop()), frames_of(folder / clip["file"], FRAME_SECONDS)
        placed = Counter(card for _, frame in frames for card in tracker.see(frame).placed)
        assert not placed - Counter(clip["cards"])
        counted += placed.total()
    assert counted >= least


def test_banknotes_and_coins_get_no_name(shared):
    reader = TaughtReader.from_faces({"art": illustrated(1), "AS": ordinary("AS"), "KH": ordinary("KH")})
    photos = sorted((shared / "photos/negatives-money/scenes").iterdir())
    assert {sighting.card for photo in photos for sighting in reader.read(load_picture(photo))} == {None}


@pytest.mark.parametrize("name", ["set-tomwhite", "tarot-taturazova"])
def test_another_games_cards_and_tables_get_no_name(shared, name):
    folder = shared / "photos" / name
    teach = json.loads((folder / "truth.json").read_text())["teach"]
    reader = TaughtReader.from_faces(
        {each["card"]: the_card_in(load_picture(folder / each["file"])) for each in teach}
    )
    others = sorted(
        [*shared.glob("photos/sergio-felt/scenes/*"), *shared.glob("photos/edje-webcam/scenes/*")]
    )
    assert [
        seen.card for photo in others[::4] for seen in reader.read(load_picture(photo)) if seen.card
    ] == []
