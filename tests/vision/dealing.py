"""Rendered games: hands lay, slide, cover and lift cards, under shadows and a flickering lamp."""

from dataclasses import dataclass, field, replace
from functools import cache
from random import Random

import cv2
import numpy as np

from companion.decks.art.ordinary import ordinary_picture
from companion.decks.standard import STANDARD
from companion.vision.crop import Crop
from companion.vision.detection import Detection
from companion.vision.tracker import Tracker

WIDTH, HEIGHT = 960, 720
CARD = (143, 200)
PLACES = [(x, y) for y in (190, 530) for x in (135, 365, 595, 825)]
DECK = [card.id for card in STANDARD.cards]
TABLES = {"baize": (62, 104, 38), "black mat": (22, 22, 24), "oak": (105, 150, 195), "linen": (185, 200, 208)}
SKINS = [(150, 175, 225), (105, 145, 195), (55, 80, 120)]


@cache
def face_of(card):
    picture = np.array(ordinary_picture(card, CARD[1]))[..., ::-1]
    return cv2.convertScaleAbs(picture, alpha=0.9)


@cache
def table_of(name):
    grain = np.random.default_rng(0).normal(1, 0.04, (HEIGHT // 4, WIDTH // 60)).astype(np.float32)
    return (cv2.resize(grain, (WIDTH, HEIGHT))[..., None] * TABLES[name]).clip(0, 255).astype(np.uint8)


@cache
def sensor_noise():
    return np.random.default_rng(0).normal(0, 3, (HEIGHT + 64, WIDTH, 3)).astype(np.int8)


@dataclass(frozen=True)
class Pose:
    x: float
    y: float
    turn: float = 0.0

    def towards(self, other, share):
        return Pose(
            *(a + (b - a) * share for a, b in zip(vars(self).values(), vars(other).values(), strict=True))
        )

    def moved(self, points):
        """Points that are given from this pose's own centre, in the frame."""
        return np.array(points) @ cv2.getRotationMatrix2D((0, 0), self.turn, 1)[:, :2].T + (self.x, self.y)

    @property
    def corners(self):
        return self.moved(np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * CARD / 2)


class Stage:
    """What the camera sees. It is also a reader, which knows the truth and errs as a real one might."""

    def __init__(self, seed=0, table="baize", error_rate=0.0, faces=None):
        self.faces = faces
        self.rng = Random(seed)
        self.table = table
        self.error_rate = error_rate
        self.cards = {}
        self.hand = None
        self.skin = SKINS[0]
        self.shadow = None
        self.flicker = 0.0
        self.lamp = 1.0
        self.readings = 0
        self._drawn = None

    def frame(self):
        scene = (tuple(self.cards.items()), self.hand, self.skin, self.shadow, self.table)
        if scene != self._drawn:
            self._drawn, self._picture = scene, self._draw()
        rows = np.arange(HEIGHT) / 45 + self.rng.uniform(0, 7)
        light = self.lamp * (1 + self.flicker * (self.rng.uniform(-1, 1) + np.sin(rows) / 2))
        lit = _dimmed(self._picture, (light * 128).astype(np.uint8)[:, None], 128)
        top = self.rng.randrange(64)
        return cv2.add(lit, sensor_noise()[top : top + HEIGHT], dtype=cv2.CV_8U)

    def read(self, _picture, hint=None):
        self.readings += 1
        detections, (left, top, right, bottom) = [], hint.window if hint else (0, 0, WIDTH, HEIGHT)
        for card, pose in self.cards.items():
            if not (left < pose.x < right and top < pose.y < bottom):
                continue
            hidden = self._share_hidden(pose)
            if hidden < 0.6 and self.lamp > 0.2:
                name = card if hidden < 0.4 else None
                if self.rng.random() < self.error_rate:
                    name = self.rng.choice([None, f"misread {self.readings}"])
                corners = pose.corners + np.reshape([self.rng.gauss(0, 1.5) for _ in range(8)], (4, 2))
                detections.append(Detection(name, 1.0, tuple(map(tuple, corners))))
        return detections

    def _share_hidden(self, pose):
        grid = np.stack(np.meshgrid(*[np.linspace(-0.45, 0.45, 7)] * 2), axis=-1).reshape(-1, 2) * CARD
        x, y = pose.moved(grid).astype(int).T
        inside = (x >= 0) & (x < WIDTH) & (y >= 0) & (y < HEIGHT)
        return 1 - np.count_nonzero(self._hand_mask[y[inside], x[inside]] == 0) / len(grid)

    def _draw(self):
        picture = table_of(self.table).copy()
        for card, pose in self.cards.items():
            face = np.float32([(0, 0), (CARD[0], 0), CARD])
            onto = cv2.getAffineTransform(face, np.float32(pose.corners[:3]))
            drawn = (
                cv2.resize(self.faces[card], CARD, interpolation=cv2.INTER_AREA)
                if self.faces
                else face_of(card)
            )
            cv2.warpAffine(drawn, onto, (WIDTH, HEIGHT), picture, borderMode=cv2.BORDER_TRANSPARENT)
        self._hand_mask = np.zeros((HEIGHT, WIDTH), np.uint8)
        shade = np.full((HEIGHT // 8, WIDTH // 8), 255, np.uint8)
        if self.shadow:
            cv2.circle(shade, (int(self.shadow.x / 8), int(self.shadow.y / 8)), 40, 165, cv2.FILLED)
            shade = cv2.GaussianBlur(shade, (0, 0), 6)
        if self.hand:
            _draw_hand(self._hand_mask, self.hand, 255, 255)
            cast = np.roll(cv2.GaussianBlur(self._hand_mask[::8, ::8], (0, 0), 2), 3, axis=1)
            shade = cv2.multiply(shade, 255 - cast // 4, scale=1 / 255)
        picture = _dimmed(picture, shade, 255)
        if self.hand:
            _draw_hand(picture, self.hand, self.skin, (70, 50, 45))
        return picture


def _dimmed(picture, light, full):
    light = cv2.resize(light, (WIDTH, HEIGHT))
    return cv2.multiply(picture, cv2.merge([light] * 3), scale=1 / full)


def _draw_hand(canvas, pose, skin, sleeve):
    def limb(start, end, thickness, colour):
        cv2.line(canvas, *pose.moved([start, end]).astype(int).tolist(), colour, thickness)

    limb((0, 10), (0, 60), 180, skin)
    limb((0, 60), (0, 300), 120, skin)
    limb((-70, 60), (-135, -10), 44, skin)
    for across in (-63, -21, 21, 63):
        limb((across, 0), (across * 1.15, -170 + abs(across) / 2), 40, skin)
    limb((0, 330), (0, 1500), 150, sleeve)


@dataclass
class Score:
    placements: int = 0
    wrong: list = field(default_factory=list)
    doubled: list = field(default_factory=list)
    missed: list = field(default_factory=list)
    late: int = 0
    slowest: int = 0
    """The most frames from a hand leaving to its card counting."""


class Dealer:
    """Moves a hand over the stage, a frame at a time, in front of a tracker."""

    def __init__(self, stage, reader=None):
        self.stage = stage
        self.rng = stage.rng
        self.tracker = Tracker(reader or stage, Crop())
        self.placed = []
        self.laid = []
        self.frames = 0
        self.last_placed_at = 0
        self.tracked = self.wait(3)

    def wait(self, frames):
        for _ in range(frames):
            self.frames += 1
            self.tracked = self.tracker.see(self.stage.frame())
            if self.tracked.placed:
                self.placed += self.tracked.placed
                self.laid += self.tracked.laid
                self.last_placed_at = self.frames
        return self.tracked

    def settle(self):
        self.wait(2)
        assert any(self.wait(1).activity == "settled" for _ in range(10)), "the tray never settles"

    def lay(self, card, pose, linger=0):
        self._reach(pose, carrying=card)
        self.wait(linger)
        return self.withdraw()

    def cover(self, card, frames):
        self._reach(self.stage.cards[card], grip=0)
        self.wait(frames)

    def slide(self, card, pose, linger=0, grip=170):
        self._reach(self.stage.cards[card], grip=grip)
        self.wait(linger)
        self._move(pose, 3, carrying=card)
        self.wait(linger)
        self.withdraw()

    def lift(self, card, linger=0):
        self._reach(self.stage.cards[card])
        self.wait(linger)
        self._move(self._seat, 3, carrying=card)
        del self.stage.cards[card]
        self.withdraw()

    def withdraw(self):
        """Gives the number of the first frame without the hand."""
        self._move(self._seat, 2)
        self.stage.hand = None
        left_at = self.frames + 1
        self.settle()
        return left_at

    def pass_a_shadow(self):
        start, end = (Pose(self.rng.uniform(0, WIDTH), self.rng.uniform(0, HEIGHT)) for _ in range(2))
        for step in range(4):
            self.stage.shadow = start.towards(end, step / 3)
            self.wait(1)
        self.stage.shadow = self.rng.choice([None, end])
        self.settle()

    def _reach(self, pose, carrying=None, grip=170):
        self._side, self._grip = self.rng.uniform(0, 360), grip
        self._seat = self._at = Pose(*replace(pose, turn=self._side).moved([(0, 520)])[0], pose.turn)
        self.stage.skin = self.rng.choice(SKINS)
        self._move(pose, 3, carrying)

    def _move(self, end, frames, carrying=None):
        start = self._at
        for step in range(1, frames + 1):
            self._at = end if step == frames else start.towards(end, step / frames)
            wrist = replace(self._at, turn=self._side).moved([(0, self._grip)])[0]
            self.stage.hand = Pose(*wrist, self._side)
            if carrying:
                self.stage.cards[carrying] = self._at
            self.wait(1)


def play(placements, seed, reader=None):
    """Plays at random, on a new table every 25 placements, and scores what the tracker said."""
    score = Score()
    while score.placements < placements:
        table = list(TABLES)[(seed + score.placements // 25) % len(TABLES)]
        dealer = Dealer(Stage(seed * 10_000 + score.placements, table, error_rate=0.02), reader)
        goal = min(placements, score.placements + 25)
        while score.placements < goal:
            _score_a_move(dealer, score)
    return score


def _score_a_move(dealer, score):
    dealer.placed.clear()
    lying = set(dealer.stage.cards)
    laid, left_at = _make_a_move(dealer)
    if laid:
        score.placements += 1
        if laid in dealer.placed:
            dealer.placed.remove(laid)
            score.slowest = max(score.slowest, dealer.last_placed_at - left_at + 1)
        else:
            score.missed.append(laid)
    for card in dealer.placed:
        if card in score.missed:
            score.missed.remove(card)  # late, but once
            score.late += 1
        else:
            (score.doubled if card in lying | {laid} else score.wrong).append(card)


def _make_a_move(dealer):
    stage, rng = dealer.stage, dealer.rng
    stage.flicker = rng.choice([0, 0, 0.04, 0.08])
    linger = rng.choice([0, 0, 4])
    free = [
        (x, y) for x, y in PLACES if all(abs(at.x - x) + abs(at.y - y) > 100 for at in stage.cards.values())
    ]
    lying = rng.choice(list(stage.cards)) if stage.cards else None
    move = rng.choices(["lay", "lift", "slide", "cover", "shadow", "rest"], [5, 5, 1, 1, 1, 1])[0]
    x, y = rng.choice(free or PLACES)
    pose = Pose(
        x + rng.uniform(-10, 10), y + rng.uniform(-30, 30), rng.uniform(-18, 18) + rng.choice([0, 180])
    )
    if lying is None or (move == "lay" and free):
        card = rng.choice(
            [card for card in DECK[:: rng.choice([1, 13])] + DECK[1:9] if card not in stage.cards]
        )
        return card, dealer.lay(card, pose, linger)
    if move == "slide" and free:
        dealer.slide(lying, pose, linger, grip=rng.choice([0, 170]))
    elif move == "cover":
        dealer.cover(lying, rng.choice([4, 12]))
        dealer.withdraw()
    elif move == "shadow":
        dealer.pass_a_shadow()
    elif move == "rest":
        dealer.tracker.rest()
        dealer.settle()
    else:
        dealer.lift(lying, linger)
    return None, None
