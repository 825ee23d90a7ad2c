"""The ordinary 52, drawn by code, for the demo table and the pages."""

from collections.abc import Sequence
from itertools import pairwise
from math import cos, sin, tau

from font_source_serif_pro import SourceSerifProBold
from PIL import Image, ImageDraw, ImageFont

from companion.decks.standard import STANDARD
from companion.errors import BadInput
from companion.text.translation import gettext

Shape = list[tuple[float, float]]

WIDTH, HEIGHT = 250, 350
"""The card is drawn in these units, at any size."""
MIDDLE, WAIST = WIDTH / 2, HEIGHT / 2
OVERSAMPLING = 3
PAPER, RED, BLACK = "#faf7ef", "#bf1e2a", "#17161b"
GOLD, BLUE, SKIN, PARCHMENT = "#d6a53c", "#27477a", "#f6e0c4", "#f3ead2"

PIP = 45
LEFT, RIGHT, TOP = 82, 168, 68
CORNERS = [(LEFT, TOP), (RIGHT, TOP)]
SIDES, CENTRE = [(LEFT, WAIST), (RIGHT, WAIST)], [(MIDDLE, WAIST)]
INNER = [(LEFT, 139), (RIGHT, 139)]
PIPS: dict[str, tuple[Sequence[tuple[float, float]], Sequence[tuple[float, float]]]] = {
    # The pips that both halves have, and those that are drawn once.
    "2": ([(MIDDLE, TOP)], []),
    "3": ([(MIDDLE, TOP)], CENTRE),
    "4": (CORNERS, []),
    "5": (CORNERS, CENTRE),
    "6": (CORNERS, SIDES),
    "7": (CORNERS, [*SIDES, (MIDDLE, 121)]),
    "8": ([*CORNERS, (MIDDLE, 121)], SIDES),
    "9": (CORNERS + INNER, CENTRE),
    "10": ([*CORNERS, *INNER, (MIDDLE, 103)], []),
}


def ordinary_picture(card_id: str, height: int, index: str | None = None) -> Image.Image:
    """An RGB picture of the card's face with square corners, `height` pixels high.

    `index` replaces the English letter in its corners.
    """
    if STANDARD.card(card_id) is None:
        raise BadInput(gettext("An ordinary deck has no card %(card)r.", card=card_id))
    rank, suit = card_id[:-1], card_id[-1]
    pen = Pen(height * OVERSAMPLING / HEIGHT, suit)
    pen.index(index or rank)
    if rank in "JQK":
        _court(pen, rank)
    in_both_halves, drawn_once = PIPS.get(rank, ((), ()))
    for x, y in in_both_halves:
        pen.pip(x, y, PIP)
    pen.mirror()
    for x, y in drawn_once:
        pen.pip(x, y, PIP)
    if rank == "A":
        _ace(pen)
    return pen.image.resize((round(height * WIDTH / HEIGHT), height), Image.Resampling.LANCZOS)


class Pen:
    """Draws in the card's own units."""

    def __init__(self, scale: float, suit: str) -> None:
        self.image = Image.new("RGB", (round(WIDTH * scale), round(HEIGHT * scale)), PAPER)
        self.ink = RED if suit in "HD" else BLACK
        self._draw = ImageDraw.Draw(self.image)
        self._scale = scale
        self._suit = suit

    def fill(self, shape: Shape, colour: str) -> None:
        self._draw.polygon(self._scaled(shape), colour)

    def line(self, shape: Shape, colour: str = BLACK, width: float = 1.2) -> None:
        self._draw.line(self._scaled(shape), colour, round(width * self._scale), joint="curve")

    def inked(self, shape: Shape, colour: str) -> None:
        self.fill(shape, colour)
        self.line(shape + shape[:2])

    def pip(self, x: float, y: float, size: float, colour: str | None = None) -> None:
        for shape in SUIT_SHAPES[self._suit]:
            self.fill([(x + across * size, y + down * size) for across, down in shape], colour or self.ink)

    def index(self, rank: str) -> None:
        """A ten is narrowed to fit the corner, as on any deck."""
        font = ImageFont.truetype(SourceSerifProBold, round(50 * self._scale))
        left, top, right, bottom = font.getbbox(rank, anchor="ls")
        glyph = Image.new("L", (int(right - left), int(bottom - top)))
        ImageDraw.Draw(glyph).text((-left, -top), rank, 255, font, anchor="ls")
        glyph = glyph.resize((min(glyph.width, round(32 * self._scale)), glyph.height))
        corner = round(26 * self._scale - glyph.width / 2), round(48 * self._scale + top)
        self.image.paste(self.ink, corner, glyph)
        self.pip(26, 75 if rank in "JQ" else 70, 28)

    def mirror(self) -> None:
        """Turns the top half round to make the bottom one."""
        top = self.image.crop((0, 0, self.image.width, (self.image.height + 1) // 2))
        self.image.paste(top.rotate(180), (0, self.image.height // 2))

    def _scaled(self, shape: Shape) -> Shape:
        return [(x * self._scale, y * self._scale) for x, y in shape]


def _curve(*points: tuple[float, float]) -> Shape:
    """A Bézier curve from the first point to the last."""

    def at(along: float, hull: Sequence[tuple[float, float]]) -> tuple[float, float]:
        between = [(a + (c - a) * along, b + (d - b) * along) for (a, b), (c, d) in pairwise(hull)]
        return at(along, between) if between else hull[0]

    return [at(step / 24, points) for step in range(25)]


def _oval(x: float, y: float, across: float, down: float | None = None) -> Shape:
    return [(x + across * cos(tau * n / 64), y + (down or across) * sin(tau * n / 64)) for n in range(64)]


def _both_sides(half: Shape, axis: float = 0) -> Shape:
    """The whole of a symmetrical shape, from its right half as measured from the axis."""
    return [(axis + x, y) for x, y in half] + [(axis - x, y) for x, y in reversed(half)]


HEART = _both_sides(
    _curve((0, -0.26), (0.06, -0.57), (0.45, -0.56), (0.45, -0.22))
    + _curve((0.45, -0.22), (0.45, 0.04), (0.14, 0.22), (0, 0.5))
)
STEM = _both_sides([(0, 0), *_curve((0.025, 0), (0.03, 0.38), (0.17, 0.5))])
SUIT_SHAPES = {
    "H": [HEART],
    "D": [
        _both_sides(_curve((0, -0.52), (0.16, -0.22), (0.39, 0)) + _curve((0.39, 0), (0.16, 0.22), (0, 0.52)))
    ],
    "S": [[(x * 0.94, -0.09 - y * 0.84) for x, y in HEART], STEM],
    "C": [_oval(0, -0.28, 0.22), _oval(-0.26, 0.1, 0.22), _oval(0.26, 0.1, 0.22), _oval(0, 0, 0.11), STEM],
}

HEADWEAR = {
    "K": _both_sides([(0, 34), (8, 52), (16, 38), (20, 54), (30, 41), (23, 68)], MIDDLE),
    "Q": _both_sides(
        [(0, 40), *_curve((0, 40), (6, 62), (15, 46)), *_curve((15, 46), (16, 64), (28, 53)), (21, 68)],
        MIDDLE,
    ),
    "J": _both_sides([*_curve((0, 46), (30, 44), (40, 60), (22, 68))], MIDDLE),
}
HAIR_ENDS = {"K": 110, "Q": 132, "J": 102}


def _ace(pen: Pen) -> None:
    for radius, width in ((70, 1.6), (65, 0.7)):
        ring = _oval(MIDDLE, WAIST, radius, radius * 1.2)
        pen.line(ring + ring[:2], GOLD, width)
    pen.pip(MIDDLE, WAIST, 96)


def _court(pen: Pen, rank: str) -> None:
    """The top half of a figure in a frame."""
    robe, trim = (RED, BLUE) if pen.ink == RED else (BLUE, RED)
    frame: Shape = [(49, WAIST + 5), (49, 26), (201, 26), (201, WAIST + 5)]
    pen.fill(frame, PARCHMENT)
    pen.line(frame, BLUE, 1.6)
    _robe(pen, robe, trim)
    _head(pen, rank)
    if rank == "J":
        pen.inked(_curve((132, 54), (140, 30), (172, 34)) + _curve((172, 34), (160, 52), (132, 54)), GOLD)
    pen.inked(HEADWEAR[rank], trim if rank == "J" else GOLD)
    pen.inked(_both_sides([(23, 63), (22, 70)], MIDDLE), robe)
    pen.pip(71, 52, 32)


def _robe(pen: Pen, robe: str, trim: str) -> None:
    pen.inked(_both_sides([*_curve((12, 114), (66, 122), (68, 140), (70, WAIST + 5))], MIDDLE), robe)
    pen.inked(_both_sides([(12, 114), (36, 120), (20, WAIST + 5)], MIDDLE), GOLD)
    pen.inked(_both_sides([(12, 114), (22, 116), (10, WAIST + 5)], MIDDLE), trim)
    for x in (MIDDLE - 48, MIDDLE + 48):
        pen.pip(x, 152, 15, GOLD)
    for y in (146, 158):
        pen.fill(_oval(MIDDLE, y, 2.6), PAPER)
    pen.inked(_both_sides([(70, WAIST - 5), (70, WAIST + 5)], MIDDLE), GOLD)


def _head(pen: Pen, rank: str) -> None:
    hair, ends = GOLD if rank == "Q" else "#7a4b2a", HAIR_ENDS[rank]
    pen.inked(_both_sides(_curve((20, 66), (30, 80), (40, ends + 8), (12, ends)), MIDDLE), hair)
    pen.inked(_both_sides([(8, 100), *_curve((9, 114), (18, 118), (0, 130))], MIDDLE), SKIN)
    pen.inked(_oval(MIDDLE, 85, 19, 25), SKIN)
    if rank == "K":
        pen.inked(
            _both_sides(
                [*_curve((0, 96), (12, 100), (19, 88)), *_curve((19, 88), (22, 116), (0, 132))], MIDDLE
            ),
            hair,
        )
    for x in (MIDDLE - 8, MIDDLE + 8):
        pen.line(_curve((x - 5, 79), (x, 75), (x + 5, 79)))
        pen.fill(_oval(x, 83, 2.2), BLACK)
    pen.line([(MIDDLE, 84), (MIDDLE - 2.5, 93), (MIDDLE + 1.5, 93.5)], width=1)
    pen.line(_curve((MIDDLE - 5, 101), (MIDDLE, 104), (MIDDLE + 5, 101)), SKIN if rank == "K" else RED, 2)
