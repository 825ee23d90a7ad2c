import numpy as np

from companion.vision.detection import Detection
from companion.vision.drawing import NAMED, UNNAMED, labelled


def card_at(left, name):
    return Detection(name, 1.0, ((left, 20), (left + 100, 20), (left + 100, 160), (left, 160)))


def test_named_and_unnamed_cards_are_labelled_in_different_colours_on_a_copy():
    table = np.zeros((200, 400, 3), np.uint8)
    drawn = labelled(table, [card_at(20, "QS"), card_at(200, None)])
    assert (tuple(drawn[20, 70]), tuple(drawn[20, 250])) == (NAMED, UNNAMED)
    assert not table.any()


def test_a_card_mostly_out_of_the_picture_still_shows_its_name():
    table = np.zeros((200, 400, 3), np.uint8)
    assert (labelled(table, [card_at(390, "QS")]) != labelled(table, [card_at(390, "7H")])).any()
