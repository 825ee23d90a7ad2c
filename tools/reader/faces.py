"""Flat cards from endlessly many made-up decks, and things that only look like cards."""

import string
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.random import Generator

from companion.vision.standard.indices import SUITS
from companion.vision.standard.letters import COURTS, RANKS, UNKNOWN
from tools.reader import art
from tools.reader.art import Mask
from tools.reader.lettering import any_letters

HEIGHT = 280
Box = tuple[int, int, int, int]
"""Left, top, width, height."""

DEALT = (*RANKS, "A", *"JQKJQK")
"""Courts and aces come up more often, since each has several letters."""
SAME_IN_A_MIRROR = ("A", "8", "Q", "V", "H", "1")
PROSE = list(string.ascii_letters + 2 * "AJQK0123456789aeos*+&" + 40 * " ")
PAIRS = {2: (), 3: (), 4: (0, 1), 5: (0, 1), 6: (0, 0.5, 1), 7: (0, 0.5, 1), 8: (0, 0.5, 1)}
PAIRS |= dict.fromkeys((9, 10), (0, 1 / 3, 2 / 3, 1))
SINGLES = {2: (0, 1), 3: (0, 0.5, 1), 5: (0.5,), 7: (0.25,), 8: (0.25, 0.75), 9: (0.5,), 10: (1 / 6, 5 / 6)}
"""With PAIRS: how far down the field of pips each row stands."""


@dataclass
class Face:
    image: np.ndarray
    letter: str | None = None
    suit: str | None = None
    boxes: list[tuple[Box, Box]] = field(default_factory=list)
    """The rank and the suit of each upper index. The lower ones are the same, half a turn round."""

    def mirrored(self) -> "Face":
        """As some cameras show it. A mirrored 2 must not pass for a 5, nor a 3 for an 8."""
        width = self.image.shape[1]
        boxes = [tuple((width - x - w, y, w, h) for x, y, w, h in pair) for pair in self.boxes]
        letter = self.letter if self.letter in SAME_IN_A_MIRROR else UNKNOWN
        return Face(cv2.flip(self.image, 1), letter, self.suit, boxes)


class Deck:
    """One maker's choices: lettering, suit shapes, inks and layout."""

    def __init__(self, rng: Generator) -> None:
        self.rng, vary = rng, rng.uniform
        self.language = rng.choice(list(COURTS), p=[0.4, 0.2, 0.25, 0.15])
        self.ace = "1" if rng.random() < (0.85 if self.language == "fr" else 0.15) else "A"
        self.continental = rng.random() < (0.15 if self.language == "en" else 0.7)
        """Small indices in four corners, crowded by the pips and the figure."""
        self.width = int(HEIGHT * vary(0.53 if self.continental else 0.62, 0.74))
        self.letters = any_letters(rng)
        shapes = art.suit_shapes()
        self.pips = shapes[rng.integers(len(shapes))]
        self.small_pips = self.pips if rng.random() < 0.6 else shapes[rng.integers(len(shapes))]
        self.theme = art.themes()[rng.choice(art.ENGLISH_THEMES[:3] * 2 + tuple(art.themes()))]
        self.novelty = _novelty_colours(rng) if rng.random() < 0.15 else None
        self.inks = _inks(rng, four_colours=self.novelty is None and rng.random() < 0.07)
        self.jumbo = rng.random() < 0.18 and not self.continental
        heights = (0.15, 0.22) if self.jumbo else (0.06, 0.11) if self.continental else (0.07, 0.14)
        self.rank_height = HEIGHT * vary(*heights)
        self.rank_width = self.rank_height * vary(0.48, 0.92)
        self.suit_height = self.rank_height * vary(
            0.45 if self.continental else 0.55, 1.05 - 0.2 * self.jumbo
        )
        self.suit_width = min(self.suit_height * vary(0.72, 1.05), self.rank_width * 1.35)
        self.ten_width = self.rank_width * vary(1, 1.6)
        self.gap = self.rank_height * vary(0.06, 0.45 if self.continental else 0.36)
        self.top = vary(7, 20)
        self.column = vary(3, 13) + max(self.ten_width, self.suit_width) / 2
        self.four_corners = (
            rng.random() < (0.85 if self.continental else 0.2) and self.column < 0.2 * self.width
        )
        crowding = vary(-1, 5) if self.continental else vary(1, 10)
        self.inset = min(self.column + self.rank_width / 2 + crowding, self.width * 0.36)
        self.pip_width = (self.width - 2 * self.inset) * vary(0.25, 0.38)
        self.pip_height = self.pip_width * vary(1.05, 1.35)
        self.pip_top = vary(55, 80) if self.jumbo else vary(34, 52) if self.continental else vary(40, 62)
        self.framed = rng.random() < 0.65
        self.panel = self.jumbo and rng.random() < 0.6
        self.index_height = self.rank_height + self.gap + self.suit_height

    def any_face(self) -> Face:
        rng, kind = self.rng, self.rng.random()
        if kind < 0.04:
            face = self._back()
        elif kind < 0.11:
            face = Face(printed_matter(rng, self._blank()))
        elif kind < 0.14:
            face = self._impostor()
        else:
            rank, suit = str(rng.choice(DEALT)), str(rng.choice(list(SUITS)))
            face = self.face(rank, suit, UNKNOWN if rank in "AJQK" and rng.random() < 0.09 else None)
            face = face.mirrored() if rng.random() < 0.06 else face
        if self.novelty is not None:
            face.image = _recoloured(rng, face.image, *self.novelty)
        return face

    def face(self, rank: str, suit: str, letter: str | None = None) -> Face:
        courts = {meant: printed for printed, meant in COURTS[self.language].items()}
        letter = letter or (courts | {"A": self.ace}).get(rank, rank)
        image, shape = self._middle(rank, suit), self.letters[letter]
        width = self.ten_width if letter == "10" else self.rank_width
        if letter == "1":
            width = min(width, self.rank_height * shape.shape[1] / len(shape) * self.rng.uniform(0.9, 1.5))
        return Face(image, letter, suit, self._indices(image, shape, width, self.small_pips[suit], suit))

    def _blank(self) -> np.ndarray:
        return np.full((HEIGHT, self.width, 3), 255, np.uint8)

    def _back(self) -> Face:
        image, edge = self._blank(), int(self.rng.integers(1, 14))
        backs = [theme.back for theme in art.themes().values()]
        size = (self.width - 2 * edge, HEIGHT - 2 * edge)
        image[edge:-edge, edge:-edge] = cv2.resize(backs[self.rng.integers(len(backs))], size)
        return Face(image)

    def _impostor(self) -> Face:
        """A joker, or another game's number over another game's sign."""
        rng, suit, font = self.rng, str(self.rng.choice(list(SUITS))), self.rng.choice(art.fonts())
        image, kind = self._middle(str(rng.choice(list("JQK"))), suit), rng.random()
        if kind < 0.4:
            step = self.rank_height * rng.uniform(0.6, 1)
            for row, letter in enumerate("JOKER"):
                centre = (self.column, self.top + step * (0.5 + 1.15 * row))
                stamp(image, art.glyph(font, letter), centre, (0.7 * step, step), self.inks[suit])
        else:
            sign = art.glyph("DejaVuSans", rng.choice(list(art.OTHER_SIGNS)))
            self._indices(image, self.letters[rng.choice(RANKS)], self.rank_width, sign, suit)
        return Face(image)

    def _indices(
        self, image: np.ndarray, rank: Mask, width: float, pip: Mask, suit: str
    ) -> list[tuple[Box, Box]]:
        rng, ink = self.rng, self.inks[suit]
        rank_size = (width * rng.uniform(0.85, 1.1), self.rank_height)
        if rank.shape[1] < 0.45 * rank.shape[0]:
            rank_size = (0.75 * rank_size[0], self.rank_height)
        suit_size = (self.suit_width * rng.uniform(0.88, 1.08), self.suit_height)
        rank_y, suit_y = self.top + self.rank_height / 2, self.top + self.index_height - self.suit_height / 2
        boxes = []
        for _ in range(2):
            boxes = [
                (
                    stamp(image, rank, (x, rank_y), rank_size, ink),
                    stamp(image, pip, (x, suit_y), suit_size, ink),
                )
                for x in (self.column, self.width - self.column)[: 1 + self.four_corners]
            ]
            image[:] = cv2.flip(image, -1)
        return boxes

    def _middle(self, rank: str, suit: str) -> np.ndarray:
        image, rng = self._blank(), self.rng
        left, top = int(self.inset), int(self.pip_top * rng.uniform(0.35, 0.65))
        frame = (left, top, self.width - 2 * left, HEIGHT - 2 * top)
        if self.panel:
            cv2.rectangle(image, frame, (rng.uniform(170, 255), 245, 252), cv2.FILLED)
        if rank in "JQK":
            self._court(image, frame, rank, suit)
        elif rank == "A":
            self._ace(image, suit)
        else:
            self._field_of_pips(image, int(rank), suit)
        if self.continental and rank in "JQK":
            self._continental_court(image, suit)
        elif self.panel or (self.framed and rank in "JQK"):
            cv2.rectangle(image, frame, (rng.uniform(0, 200), 40, 30), int(rng.choice([1, 1, 2])))
        return image

    def _continental_court(self, image: np.ndarray, suit: str) -> None:
        """A frame that runs round the indices or breaks for them, and a large pip close beside one."""
        rng, around = self.rng, self.rng.random() < 0.5
        half = self.rank_width / 2 + 3
        left, top = (self.column - half, self.top - 4) if around else (self.column, self.top + 3)
        if self.framed:
            box = (int(left), int(top), self.width - 2 * int(left), HEIGHT - 2 * int(top))
            cv2.rectangle(image, box, (60, 60, 60), 1)
        size, clear = (self.pip_width, self.pip_height), int(self.top + self.index_height + rng.uniform(2, 8))
        across = self.inset + self.pip_width / 2
        centre = (rng.choice([across, across, self.width - across]), self.top + size[1] * rng.uniform(0.5, 1))
        for _ in range(2):
            if not around:
                image[:clear, : int(self.column + half)] = image[:clear, -int(self.column + half) :] = 255
            stamp(image, self.pips[suit], centre, size, self.inks[suit])
            image[:] = cv2.flip(image, -1)

    def _court(self, image: np.ndarray, frame: Box, rank: str, suit: str) -> None:
        left, top, width, height = frame
        if self.rng.random() < (0.8 if self.continental else 0.35):
            # Many figures spread out below the index, nearly to the card's edge.
            clear, edge = int(self.top + self.index_height + self.rng.uniform(3, 16)), int(self.column / 2)
            wide = cv2.resize(self.theme.courts[rank + suit], (self.width - 2 * edge, HEIGHT))
            image[clear:-clear, edge:-edge] = wide[clear:-clear]
        figure = self.theme.courts[rank + suit][:, :: self.rng.choice([1, 1, -1])]
        image[top : top + height, left : left + width] = cv2.resize(figure, (width, height))

    def _ace(self, image: np.ndarray, suit: str) -> None:
        grown, middle = self.rng.choice([1, 1, 1.5, 2.4]), (self.width / 2, HEIGHT / 2)
        stamp(
            image, self.pips[suit], middle, (self.pip_width * grown, self.pip_height * grown), self.inks[suit]
        )
        if grown > 2:
            for row in range(3):
                line = (self.width / 2, HEIGHT * 0.72 + 16 * row)
                write(self.rng, image, line, self.rng.uniform(7, 14), self.inks[suit], string.ascii_uppercase)

    def _field_of_pips(self, image: np.ndarray, count: int, suit: str) -> None:
        side = self.inset + self.pip_width / 2
        places = [(x, row) for row in PAIRS[count] for x in (side, self.width - side)]
        for x, row in places + [(self.width / 2, row) for row in SINGLES.get(count, ())]:
            pip = self.pips[suit][::-1] if row > 0.5 else self.pips[suit]
            y = self.pip_top + row * (HEIGHT - 2 * self.pip_top)
            stamp(image, pip, (x, y), (self.pip_width, self.pip_height), self.inks[suit])


def _inks(rng: Generator, *, four_colours: bool) -> dict[str, np.ndarray]:
    black = rng.uniform(5, 55) + rng.uniform(0, [22, 10, 10])
    green = rng.uniform(5, 65)
    red = np.array([green + rng.uniform(-5, 45), green, rng.uniform(165, 255)])
    if not four_colours:
        return {"S": black, "H": red, "D": red, "C": black}
    blue, leaf, gold = np.array([(200, 90, 20), (50, 135, 25), (25, 150, 230)]) + rng.uniform(-20, 20, (3, 3))
    poker, skat = (black, red, blue, leaf), (leaf, red, gold, black)
    return dict(zip(SUITS, poker if rng.random() < 0.5 else skat, strict=True))


def _novelty_colours(rng: Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """What a black, golden or tinted deck has in place of white, black and red."""
    white, gold, red = np.full(3, rng.uniform(150, 255)), np.array([70, 180, 225]), np.array([45, 45, 225])
    if rng.random() < 0.3:
        paper = gold if rng.random() < 0.4 else rng.uniform(130, 250, 3)
        return paper, rng.uniform(0, 45, 3), np.array([30, 20, rng.uniform(130, 200)])
    bright = [
        rng.permutation([rng.uniform(170, 255), rng.uniform(110, 255), rng.uniform(30, 200)]) for _ in "12"
    ]
    paper = rng.uniform(10, 50) + rng.uniform(0, rng.choice([8, 8, 55]), 3)
    return paper, [white, white, gold, bright[0]][rng.integers(4)], [red, red, gold, *bright][rng.integers(5)]


def _recoloured(
    rng: Generator, image: np.ndarray, paper: np.ndarray, black: np.ndarray, red: np.ndarray
) -> np.ndarray:
    """Foil inks are seldom even, so they are mottled too."""
    _, green_light, red_light = cv2.split(image.astype(np.float32) / 255)
    mottle = cv2.resize(rng.random((70, 50), np.float32), image.shape[1::-1]) * rng.uniform(0, 0.5)
    redness = (red_light - green_light).clip(0) * 1.2
    shares = cv2.merge([(1 - green_light - redness).clip(0) * (1 - mottle), redness * (1 - mottle)])
    mixing = np.column_stack([black - paper, red - paper, paper])
    return cv2.transform(shares, mixing).clip(0, 255).astype(np.uint8)


def stamp(
    image: np.ndarray, mask: Mask, centre: tuple[float, float], size: tuple[float, float], ink: np.ndarray
) -> Box:
    """Prints a shape, and says where. One that would run off the edge is moved in."""
    width, height = (
        int(np.clip(round(s), 1, most)) for s, most in zip(size, image.shape[1::-1], strict=True)
    )
    left = min(max(0, round(centre[0] - width / 2)), image.shape[1] - width)
    top = min(max(0, round(centre[1] - height / 2)), image.shape[0] - height)
    cover = cv2.resize(mask, (width, height), interpolation=cv2.INTER_AREA)[..., None] / np.float32(255)
    paper = image[top : top + height, left : left + width]
    paper[:] = paper + cover * (ink.astype(np.float32) - paper)
    return left, top, width, height


def write(
    rng: Generator,
    image: np.ndarray,
    centre: tuple[float, float],
    size: float,
    ink: np.ndarray,
    alphabet: str,
) -> None:
    font, count = rng.choice(art.fonts()), rng.choice([1, 2, 2, 4, 7])
    for place in range(count):
        x = centre[0] + (place - count / 2) * size * 0.75
        stamp(
            image,
            art.glyph(font, alphabet[rng.integers(len(alphabet))]),
            (x, centre[1]),
            (size * 0.65, size),
            ink,
        )


def printed_matter(rng: Generator, image: np.ndarray) -> np.ndarray:
    """Numerals, words and blots on tinted paper: a banknote, a box, a leaflet."""
    height, width = image.shape[:2]
    if rng.random() < 0.6:
        image[:] = cv2.resize(rng.integers(110, 255, (3, 3, 3), np.uint8), (width, height))
    if rng.random() < 0.4:
        lines = ["".join(rng.choice(PROSE, 26)) for _ in range(13)]
        text = art.paragraph(rng.choice(art.fonts()), lines, spacing=int(rng.integers(0, 14)))
        stamp(
            image,
            text,
            (width / 2, height / 2),
            (width, height),
            rng.uniform(0, [60, 60, rng.choice([60, 220])]),
        )
        return image
    for _ in range(rng.integers(4, 14)):
        ink = rng.uniform(0, 200, 3) * rng.random()
        centre, size = rng.uniform(0, [width, height]), rng.uniform(12, 44)
        write(rng, image, centre, size, ink, rng.choice(["0012345678910", string.ascii_letters, "AJQK2345"]))
        if rng.random() < 0.5:
            sign = art.glyph("DejaVuSans", rng.choice(list(art.OTHER_SIGNS + "AEOUX0")))
            stamp(image, sign, (centre[0] - size / 3, centre[1] + size), (0.7 * size, 0.8 * size), ink)
    return image
