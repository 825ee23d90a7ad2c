"""The faces and the back of our own deck."""

import textwrap
import tomllib
from functools import cache
from typing import Literal

from font_source_serif_pro import font_files_ttf
from PIL import Image, ImageDraw, ImageFont
from pydantic import BaseModel

from companion.content import BUILTIN
from companion.decks.art.linocut import carve
from companion.decks.spirits import SPIRITS, Spirit
from companion.text.words import translated

Caption = tuple[str, str]
"""A card's title, and the text under it."""

# Lengths are in the pictures' own unit.
PICTURE = 100, 116
WIDTH, HEIGHT = 110, 154
MARGIN = 5

COLOURS = {"paper": "ffffff", "ink": "000000", "gold": "f3c04f"}
SUIT_COLOURS = {
    "thorns": {"hue": "93407a", "tint": "ecdcea"},
    "embers": {"hue": "d04a27", "tint": "fce6cb"},
    "mists": {"hue": "2f7f9f", "tint": "d7eaee"},
    "roots": {"hue": "5c8538", "tint": "e6edcd"},
}
MAX_TITLE = 21
"""A longer name is set smaller."""
PLACE_SUITS = {
    "hearth": "embers",
    "inn": "mists",
    "thicket": "roots",
    "mire": "mists",
    "gorge": "thorns",
    "heart": "embers",
    "flight": "thorns",
    "prison": "embers",
    "village": "roots",
    "night": "mists",
    **dict.fromkeys(("corridor", "crossing", "granary", "belfry", "chase"), "embers"),
    **dict.fromkeys(("moat", "drill"), "mists"),
    **dict.fromkeys(("house", "airlock", "eye", "property"), "roots"),
    **dict.fromkeys(("mirrors", "roses"), "thorns"),
}
"""Whose colours each place is printed in."""


def face_picture(card_id: str, height: int, caption: Caption | None = None) -> Image.Image:
    """A spirit's card, antialiased, in RGB."""
    return _smoothed(face_plate(card_id, _oversampled(height), caption), height)


def caption_of(card_id: str) -> Caption:
    """In the box's language."""
    spirit = SPIRITS[card_id]
    return spirit.label, translated(f"bargains.{card_id}", spirit.bargain)


def has_art(name: str) -> bool:
    return name in SPIRITS or name in _pictures("places")


def art_picture(name: str, height: int) -> Image.Image:
    """A spirit's or a place's picture, without the rest of a card."""
    suit = SPIRITS[name].suit if name in SPIRITS else PLACE_SUITS[name]
    plate = _Plate(round(2 * height * HEIGHT / PICTURE[1]), suit)
    plate.stamp(_pictures(suit if name in SPIRITS else "places")[name])
    scale = plate.image.height / HEIGHT
    left, right, bottom = (round((MARGIN + reach) * scale) for reach in (0, *PICTURE))
    return plate.image.crop((left, left, right, bottom)).convert("RGB").reduce(2)


def back_picture(height: int) -> Image.Image:
    return _smoothed(back_plate(_oversampled(height)), height)


def face_plate(card_id: str, height: int, caption: Caption | None = None) -> Image.Image:
    """A spirit's card in five flat colours, for a printer. Another title and text may replace its own."""
    spirit = SPIRITS[card_id].model_copy(
        update={"name": caption[0], "bargain": caption[1]} if caption else {}
    )
    plate = _Plate(height, spirit.suit)
    plate.stamp(_pictures(spirit.suit)[card_id])
    plate.stamp("ink use frame")
    _caption(plate, spirit)
    return plate.image


def back_plate(height: int) -> Image.Image:
    plate = _Plate(height, "mists")
    plate.stamp("ink use back")
    return plate.image


def _caption(plate: "_Plate", spirit: Spirit) -> None:
    plate.stamp(f"hue use {spirit.suit} | at 44.5,123.4")
    plate.write(str(spirit.number), -44.5 + 126.4j, "Black", 9.5, "hue")
    plate.write(
        spirit.name,
        126j,
        "Bold",
        7.6 * (1 if len(spirit.name) <= MAX_TITLE else (MAX_TITLE - 2) / len(spirit.name)),
    )
    scale = 1 if len(_balanced_lines(spirit.bargain)) <= 3 else 0.8
    lines = _balanced_lines(spirit.bargain, round(46 / scale))
    for row, line in enumerate(lines):
        plate.write(line, (139.2 + 5.2 * scale * (row - (len(lines) - 1) / 2)) * 1j, "It", 4.9 * scale)


def _balanced_lines(text: str, most: int = 46) -> list[str]:
    """As few lines as will fit, and of much the same length."""
    count = len(textwrap.wrap(text, most))
    wrappings = (textwrap.wrap(text, width) for width in range(len(text) // count, most + 1))
    return next(lines for lines in wrappings if len(lines) == count)


class _Plate:
    """A card being printed. The origin is the middle of the picture's top edge."""

    def __init__(self, height: int, suit: str) -> None:
        colours = COLOURS | SUIT_COLOURS[suit]
        self.image = Image.new("P", _size(height))
        self.image.putpalette(bytes.fromhex("".join(colours.values())))
        self._inks = {name: index for index, name in enumerate(colours)}
        self._draw = ImageDraw.Draw(self.image)
        self._scale = height / HEIGHT

    def stamp(self, picture: str) -> None:
        for colour, points, width in carve(picture, _pictures("motifs")):
            if colour == "clear":
                continue
            ink, pixels = self._inks[colour], [self._pixel(point) for point in points]
            if width:
                self._line(pixels, ink, width * self._scale)
            else:
                self._draw.polygon(pixels, ink)

    def write(self, text: str, baseline: complex, style: str, size: float, colour: str = "ink") -> None:
        font = ImageFont.truetype(font_files_ttf[f"SourceSerifPro{style}"], size * self._scale)
        self._draw.text(self._pixel(baseline), text, self._inks[colour], font, anchor="ms")

    def _line(self, pixels: list[tuple[float, float]], ink: int, width: float) -> None:
        self._draw.line(pixels, ink, round(width))
        radius = max(width - 1, 0) / 2
        for x, y in pixels:
            self._draw.ellipse((x - radius, y - radius, x + radius, y + radius), ink)

    def _pixel(self, point: complex) -> tuple[float, float]:
        point = (point + complex(WIDTH / 2, MARGIN)) * self._scale
        return round(point.real, 3), round(point.imag, 3)  # else rounding error puts steps in straight lines


class _ArtFile(BaseModel):
    format: Literal[1]
    pictures: dict[str, str]


@cache
def _pictures(name: str) -> dict[str, str]:
    text = (BUILTIN / "art" / f"{name}.toml").read_text(encoding="utf-8")
    return _ArtFile(**tomllib.loads(text)).pictures


def _size(height: int) -> tuple[int, int]:
    return round(height * WIDTH / HEIGHT), height


def _oversampled(height: int) -> int:
    """Pillow draws hard edges, so we draw large and shrink."""
    return max(2 * height, 1260)


def _smoothed(plate: Image.Image, height: int) -> Image.Image:
    return plate.convert("RGB").resize(_size(height), Image.Resampling.HAMMING)
