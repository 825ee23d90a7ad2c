"""Ordinary decks that are not English, or not white; and what must get no name."""

from unittest.mock import patch

import cv2
import numpy as np
import pytest

from companion.decks.art.ordinary import Pen, ordinary_picture
from companion.decks.teaching import reader_for
from companion.vision.detection import Hint, Window
from companion.vision.standard.reader import StandardReader
from tests.made_up_decks import in_two_rows, ordinary, photo

LETTERS = {"en": "AKQJ", "de": "AKDB", "fr": "1RDV", "nl": "AHVB"}
COURTS = ["AS", "KH", "QC", "JD"]


def lettered(card, letter):
    index = Pen.index
    with patch.object(Pen, "index", lambda pen, _: index(pen, letter)):
        return np.array(ordinary_picture(card, 350))[..., ::-1].copy()


def courts_in(language):
    return photo(in_two_rows(list(map(lettered, COURTS, LETTERS[language]))))


def names(picture, indices="auto", hint=None):
    return sorted(seen.card for seen in StandardReader(indices).read(picture, hint) if seen.card)


@pytest.mark.parametrize("told", [True, False])
@pytest.mark.parametrize("language", LETTERS)
def test_the_courts_of_each_language_are_named(language, told):
    assert names(courts_in(language), language if told else "auto") == sorted(COURTS)


@pytest.mark.parametrize(("indices", "named"), [("auto", None), ("fr", "JH"), ("nl", "QH"), ("de", None)])
def test_a_v_with_no_other_court_is_named_only_in_a_language_that_is_told(indices, named):
    picture = photo(in_two_rows([lettered("JH", "V"), ordinary("7C")]))
    v, seven = sorted(StandardReader(indices).read(picture), key=lambda seen: seen.corners[0][0])
    assert (v.card, v.needs_language, seven.card) == (named, named is None, "7C")


def test_a_v_between_courts_of_both_languages_gets_no_name():
    assert names(photo(in_two_rows(list(map(lettered, ["JH", "KS", "KC"], "VRH"))))) == ["KC", "KS"]


def test_a_court_outside_the_part_that_is_read_still_settles_a_v():
    assert "JD" in names(courts_in("fr"), hint=Hint(Window(950, 0, 1280, 380)))


def test_other_letters_and_scripts_get_no_name():
    assert names(photo(in_two_rows(list(map(lettered, ["KS", "QH", "JC", "KD"] * 2, "CДTWEПФG"))))) == []


@pytest.mark.parametrize("suit", "SH")
def test_a_mirrored_card_gets_its_own_name_or_none(suit):
    for rank in "2", "3", "5", "6", "9", "10", "J":
        assert names(cv2.flip(photo(in_two_rows([ordinary(rank + suit)])), 1)) == []


@pytest.mark.parametrize("blur", [2, 3, 4, 6])
def test_a_blurred_card_gets_its_own_name_or_none(blur):
    cards = ["3S", "8C", "6H", "9D", "5C", "QS", "10H", "KD"]
    assert set(names(cv2.GaussianBlur(photo(in_two_rows(list(map(ordinary, cards)))), (0, 0), blur))) <= set(
        cards
    )


@pytest.mark.parametrize(
    ("paper", "black", "red"),
    [((25, 25, 25), (230, 230, 230), (40, 40, 220)), ((60, 170, 215), (20, 20, 20), (30, 30, 170))],
    ids=["black", "gold"],
)
def test_a_deck_of_another_colour_is_read(paper, black, red):
    def recoloured(card):
        ink = (1 - ordinary(card)[..., 1:2] / 247) / 0.88
        return (
            (paper + ink * np.subtract(red if card[-1] in "HD" else black, paper))
            .clip(0, 255)
            .astype(np.uint8)
        )

    cards = ["10S", "3H", "6C", "8D", "9S", "AH"]
    assert names(photo(in_two_rows(list(map(recoloured, cards))), "oak")) == cards


def test_the_short_pack_names_only_its_own_cards(tmp_path):
    seen = reader_for("standard-32", tmp_path).read(photo(in_two_rows([ordinary("7H"), ordinary("6H")])))
    assert {each.card for each in seen} == {"7H", None}
