"""Holds the accuracy reached on real photos, none of which the networks were trained on."""

import json
from collections import Counter

import cv2
import pytest

from companion.vision.pictures import load_picture
from companion.vision.standard.reader import StandardReader

pytestmark = pytest.mark.photos


def scenes(shared, wanted):
    for file in sorted(shared.glob("photos/*/truth.json")):
        truth = json.loads(file.read_text())
        if wanted(file.parent.name, truth["deck"]):
            yield from (
                (file.parent / scene["file"], scene | {"indices": truth.get("indices")})
                for scene in truth["scenes"]
            )


def names_in(photo, reader):
    return Counter(seen.card for seen in reader.read(load_picture(photo)) if seen.card)


def test_nearly_every_ordinary_card_is_named_and_next_to_none_wrongly(shared):
    reader, there, right, wrong = StandardReader(), Counter(), Counter(), []
    for photo, scene in scenes(shared, lambda _, deck: deck == "standard"):
        lying = "overlapping" if "overlap" in scene["tags"] else "apart"
        labelled, named = Counter(scene["cards"]), names_in(photo, reader)
        there[lying] += labelled.total()
        right[lying] += (labelled & named).total()
        wrong += [(photo.name, card) for card in (named - labelled).elements()]
    assert right["apart"] / there["apart"] >= 0.99
    assert right["overlapping"] / there["overlapping"] >= 0.99
    assert len(wrong) <= 0.001 * right.total(), wrong


def test_the_cards_of_other_games_get_no_name(shared):
    reader = StandardReader()
    photos = [photo for photo, _ in scenes(shared, lambda name, _: name.startswith(("mtg", "set", "uno")))]
    assert photos
    assert {photo.name: named for photo in photos if (named := names_in(photo, reader))} == {}


@pytest.mark.parametrize("told", [True, False])
def test_decks_of_other_languages_and_colours_are_read(shared, told):
    there, right, unlabelled = 0, 0, Counter()
    for photo, scene in scenes(shared, lambda _, deck: deck == "varied"):
        labelled, named = (
            Counter(scene["cards"]),
            names_in(photo, StandardReader(scene["indices"] if told else "auto")),
        )
        there, right = there + labelled.total(), right + (named & labelled).total()
        unlabelled += named - labelled
    assert unlabelled.total() <= 1  # One card with six pips and four 6s is labelled 5S.
    assert right / there >= 0.98


@pytest.mark.parametrize(
    "spoil",
    [lambda picture: cv2.flip(picture, 1), lambda picture: cv2.blur(picture, (max(picture.shape) // 90, 1))],
    ids=["mirrored", "shaken"],
)
def test_a_spoilt_photo_gets_no_wrong_name(shared, spoil):
    reader = StandardReader()
    for photo, scene in list(scenes(shared, lambda _, deck: deck == "standard"))[::3]:
        assert {seen.card for seen in reader.read(spoil(load_picture(photo)))} <= {None, *scene["cards"]}, (
            photo
        )
