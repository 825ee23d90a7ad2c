import numpy as np
import pytest
from PIL import Image

from companion.decks.art.faces import back_picture, face_picture
from companion.decks.spirits import SPIRITS


@pytest.fixture(scope="module")
def greys():
    """Each face at 120 pixels wide, without colour."""
    return [face_picture(spirit, 168).convert("L") for spirit in SPIRITS]


def light_and_dark(pictures):
    """Unit vectors of each picture's large shapes, whose dot products are correlations."""
    rows = np.array([np.ravel(each.resize((20, 28), Image.Resampling.BOX)) for each in pictures], float)
    rows -= rows.mean(axis=1, keepdims=True)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def test_pictures_are_rgb_in_poker_proportions():
    for picture in face_picture("infected", 350), back_picture(350):
        assert (picture.mode, picture.size) == ("RGB", (250, 350))


def test_no_two_cards_are_alike_in_grey(greys):
    cards = light_and_dark([*greys, back_picture(168).convert("L")])
    assert np.triu(cards @ cards.T, 1).max() < 0.7


def test_no_face_upside_down_is_like_itself_or_another(greys):
    faces = light_and_dark(greys)
    assert (faces @ faces[:, ::-1].T).max() < 0.7


def test_the_back_is_the_same_either_way_up():
    back = np.asarray(back_picture(168), float)
    assert np.abs(back - back[::-1, ::-1]).mean() < 6


def test_faces_are_more_paper_than_ink(greys):
    ink = [1 - np.mean(grey) / 255 for grey in greys]
    assert max(ink) < 0.5
    assert np.mean(ink) < 0.37


def test_a_dark_edge_encloses_a_margin_that_no_art_or_word_enters(greys):
    for grey in map(np.asarray, greys):
        assert max(grey[0].max(), grey[-1].max(), grey[:, 0].max(), grey[:, -1].max()) < 190
        assert min(grey[2, 2:-2].min(), grey[-3, 2:-2].min(), grey[2:-2, [2, -3]].min()) > 240
