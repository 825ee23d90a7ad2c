"""Rendered deals, seen from under a window: a ceiling, a face, reflections, fingers, a pile."""

from functools import cache
from random import Random

import cv2
import numpy as np

from companion.decks.art.ordinary import ordinary_picture
from companion.vision.crop import Crop
from companion.vision.tracker import Tracker
from companion.vision.window import size_of
from tests.vision.dealing import DECK, SKINS

SIDE = 720
"""The opening, 120 mm across."""
CARD = np.array([378, 528])
MIDDLE = np.array([SIDE, SIDE]) / 2
FRAMES_IN, FRAMES_OUT = 3, 2
"""Of the 12 or 13 that a card has at one a second. It rests for five to seven."""


@cache
def face_of(card):
    return np.ascontiguousarray(np.array(ordinary_picture(card, CARD[1]))[..., ::-1])


class Window:
    def __init__(self, seed):
        self.rng = rng = Random(seed)
        self.skin, self.light = rng.choice(SKINS), rng.uniform(0.65, 0.95)
        self._room, self._noise = (
            self._draw_the_room(),
            np.random.default_rng(seed).normal(0, 3, (SIDE + 64, SIDE, 3)),
        )
        self._noise = self._noise.astype(np.int8)
        self._reflections = np.zeros((SIDE, SIDE, 3), np.uint8)
        for x in rng.randint(0, 70), SIDE - rng.randint(0, 70):  # the strips, nearer than the guide has them
            cv2.line(self._reflections, (x, 0), (x, SIDE), (rng.randint(40, 110),) * 3, 26)
        cv2.rectangle(
            self._reflections, (320, 320), (400, 400), (14, 30, 12), cv2.FILLED
        )  # the camera's board
        self._reflections = cv2.GaussianBlur(self._reflections, (0, 0), 9)

    def _draw_the_room(self):
        rng = self.rng
        room = np.full((SIDE, SIDE, 3), rng.randint(25, 150), np.uint8)
        for place in range(rng.randrange(200), SIDE, 200):
            cv2.line(room, (place, 0), (place + 40, SIDE), (20, 20, 25), 8)
        cv2.circle(room, (rng.randrange(SIDE), rng.randrange(SIDE)), 55, (255, 255, 255), cv2.FILLED)
        x, y = rng.randint(120, 600), rng.randint(120, 600)
        cv2.ellipse(room, (x, y), (100, 135), 0, 0, 360, self.skin, cv2.FILLED)
        for eye in -38, 38:
            cv2.ellipse(room, (x + eye, y - 25), (18, 9), 0, 0, 360, (30, 25, 25), cv2.FILLED)
        cv2.ellipse(room, (x, y + 55), (38, 14), 0, 0, 180, (60, 60, 140), 7)
        return cv2.GaussianBlur(room, (0, 0), 4)

    def frame(self, card=None, centre=MIDDLE, turn=0, scale=1.0, smear=0, pile=None):
        """`pile` is the bottom card of those in the dealer's other hand, 6 to 12 cm above the sheet."""
        picture = self._room.copy()
        if pile:
            self._hold(picture, *pile)
        if card:
            self._hold(picture, card, centre, turn, scale)
        if smear > 1:
            picture = cv2.blur(picture, (smear, 1))
        top = self.rng.randrange(64)
        return cv2.add(cv2.add(picture, self._reflections), self._noise[top : top + SIDE], dtype=cv2.CV_8U)

    def _hold(self, picture, card, centre, turn, scale):
        """The fingers are behind the card, and show round its edge."""
        for finger in range(-2, 2):
            tip = centre + np.array([60, 75 * finger + 40]) * scale
            ends = tip.astype(int).tolist(), (tip + np.array([600, 40 * finger])).astype(int).tolist()
            cv2.line(picture, *ends, tuple(0.8 * shade for shade in self.skin), int(80 * scale))
        onto = cv2.getRotationMatrix2D((CARD / 2).tolist(), turn, scale)
        onto[:, 2] += centre - CARD / 2
        lit = cv2.convertScaleAbs(face_of(card), alpha=self.light * scale)
        cv2.warpAffine(lit, onto, (SIDE, SIDE), picture, borderMode=cv2.BORDER_TRANSPARENT)

    def deal(self, cards):
        """The frames of a deal at a card a second."""
        rng = self.rng
        yield from [self.frame()] * 3
        for number, card in enumerate(cards):
            hovers = card != cards[-1] and rng.random() < 0.3
            pile = (cards[-1], MIDDLE + rng.uniform(-120, 120), rng.uniform(0, 180), rng.uniform(0.58, 0.74))
            place, turn = MIDDLE + np.array([rng.uniform(-30, 30), rng.uniform(-25, 25)]), rng.uniform(0, 360)
            for share in np.linspace(1, 0, FRAMES_IN + 1)[:-1]:
                yield self.frame(
                    card, place + np.array([520 * share, 0]), turn, 1 - 0.2 * share, int(30 * share)
                )
            for _ in range(resting := rng.randint(5, 7)):
                yield self.frame(card, place + rng.uniform(-1.5, 1.5), turn, pile=pile if hovers else None)
            for share in np.linspace(0, 1, FRAMES_OUT + 1)[1:]:
                yield self.frame(card, place - np.array([560 * share, 0]), turn, 1 - 0.2 * share, 30)
            for _ in range(12 + number % 2 - FRAMES_IN - resting - FRAMES_OUT):
                yield self.frame(pile=pile if hovers else None)


def measured(window, reader):
    """As the set-up page does."""
    frame = window.frame("7D")
    (seen,) = (seen for seen in reader.read(frame) if seen.card)
    return size_of(seen, frame, Crop(), frame)


def deal_ten(seed, reader):
    """The cards that were dealt, and those that were counted."""
    window = Window(seed)
    cards, tracker = window.rng.sample(DECK, 10), Tracker(reader, Crop(), measured(window, reader))
    return cards, [card for frame in window.deal(cards) for card in tracker.see(frame).laid]
