from random import Random

import cv2
import numpy as np
import pytest

from companion.camera.loop import CameraLoop
from companion.decks.art.ordinary import ordinary_picture
from companion.decks.standard import STANDARD
from companion.errors import BadInput
from companion.vision.standard.reader import StandardReader
from hardware.cameras.demo import MAX_CARDS, DemoCamera


@pytest.mark.parametrize("number", range(2, 11))
def test_a_number_card_has_that_many_pips(number):
    between_the_indices = np.array(ordinary_picture(f"{number}D", 350))[:, 50:200, 1]
    marks, _ = cv2.connectedComponents((between_the_indices < 100).astype(np.uint8))
    assert marks - 1 == number


def test_a_card_from_no_ordinary_deck_is_refused():
    with pytest.raises(BadInput, match="no card '1H'"):
        ordinary_picture("1H", 100)


def test_all_52_are_read_through_the_demo_table():
    demo = DemoCamera(lambda card: np.array(ordinary_picture(card, 300))[..., ::-1], Random(0))
    deck, placed = [card.id for card in STANDARD.cards], []
    camera_loop = CameraLoop(demo, StandardReader(), lambda tray: placed.extend(tray.placed))
    camera_loop.watch(True)
    camera_loop.step()
    for first in range(0, len(deck), MAX_CARDS):
        demo.lay(deck[first : first + MAX_CARDS])
        for _ in range(3):
            camera_loop.step()
    assert sorted(placed) == sorted(deck)
