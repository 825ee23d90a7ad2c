"""Families of cards that are nearly alike, from made-up games of every kind."""

import string
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from companion.vision.standard.indices import SUITS
from companion.vision.standard.letters import RANKS
from tools.reader import art
from tools.reader.faces import PROSE, Deck, stamp

SIZE = WIDTH, HEIGHT = 144, 192
FAMILY = 4
CLIP_ART = Path("/usr/share/tuxpaint/stamps")
PHOTOS = Path("/usr/share/backgrounds/mate")
SIGNS = art.OTHER_SIGNS + "♠♥♦♣" + 3 * string.digits

Trait = Callable[[str], Generator]
"""Gives the randomness for one part of a card. Twins get the same for all but a part or two."""


def family(seed: int) -> list[np.ndarray]:
    rng = np.random.default_rng(seed)
    kind = rng.random()
    if kind < 0.28:
        return [_sized(face) for face in _ordinary_cards(rng)]
    return _twins(seed, rng, *_KINDS[int(np.searchsorted([0.55, 0.66, 0.85], kind))])


def hard_family(seed: int) -> list[np.ndarray]:
    """Twins that are easily taken for a trick of the light, or for a token: a pale fill, a large sign."""
    rng = np.random.default_rng(seed)
    if rng.random() < 0.75:
        return _twins(
            seed,
            rng,
            _outlined_card,
            ("fill", "fill", "fill", "fill", "colour", "colour", "colour", "colour", "shape"),
        )
    return _twins(seed, rng, _jumbo_card, ("suit", "suit", "rank"))


def _twins(seed: int, rng: Generator, draw: Callable[[Trait], np.ndarray], traits: tuple) -> list[np.ndarray]:
    changes, faces = Counter(), []
    for _ in range(FAMILY):
        faces.append(draw(lambda name: np.random.default_rng([seed, changes[name], *name.encode()])))
        changes[str(rng.choice(traits))] += 1
    return faces


def _sized(picture: np.ndarray, size: tuple[int, int] = SIZE) -> np.ndarray:
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def _ordinary_cards(rng: Generator) -> list[np.ndarray]:
    rank, suit = rng.integers(13), rng.integers(4)
    # Suits of one colour lie opposite each other in every order that is used here.
    other, higher = 3 - suit if rng.random() < 0.75 else suit ^ 1, (rank + rng.choice([1, 1, 2])) % 13
    near = [(rank, suit), (rank, other), (higher, other), (higher, suit)]
    if rng.random() < 0.6:
        sheet = real_decks()[rng.integers(len(real_decks()))]
        return [sheet[row, column] for column, row in near]
    deck, faces = Deck(rng), []
    for column, row in near:
        deck.rng = np.random.default_rng(rank)
        faces.append(deck.face(RANKS[column], SUITS[row]).image)
    return faces


@cache
def real_decks() -> list[np.ndarray]:
    names = sorted(path.stem for path in art.THEMES.glob("*.svgz"))
    return [art.theme_sheet(name, 200, 280)[:4, :, 5:-5, 5:-5] for name in names]


@cache
def clip_art() -> list[np.ndarray]:
    pictures = (cv2.imread(str(path), cv2.IMREAD_UNCHANGED) for path in sorted(CLIP_ART.rglob("*.png")))
    return [
        _sized(each, (128, 128)) for each in pictures if each.shape[2:] == (4,) and each.dtype == np.uint8
    ]


@cache
def photos() -> list[np.ndarray]:
    paths = [*sorted(PHOTOS.glob("nature/*.jpg")), *[PHOTOS / "abstract/Elephants.jpg"] * 4]
    return [_sized(cv2.imread(str(path)), (960, 600)) for path in paths]


def ink(rng: Generator) -> np.ndarray:
    """A printer's colour: mostly strong, sometimes black or muted."""
    if rng.random() < 0.15:
        return rng.uniform(10, 50) + rng.uniform(0, 15, 3)
    hsv = np.uint8([[(rng.uniform(0, 180), 255 * rng.random() ** 0.35, rng.uniform(90, 255))]])
    return cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)[0, 0].astype(float)


def painting(rng: Generator, size: tuple[int, int]) -> np.ndarray:
    """Part of a photo or of a court's figure, or flat colours, with some things on top."""
    kind = rng.random()
    if kind < 0.75:
        deck = real_decks()[rng.integers(len(real_decks()))]
        source = (
            photos()[rng.integers(len(photos()))]
            if kind < 0.45
            else deck[rng.integers(4), rng.integers(10, 13)]
        )
        height, width = (np.array(source.shape[:2]) * rng.uniform(0.25 if kind < 0.45 else 0.5, 0.85)).astype(
            int
        )
        top, left = rng.integers(0, np.array(source.shape[:2]) - (height, width))
        image = _sized(source[top : top + height, left : left + width], size)[..., rng.permutation(3)].copy()
    else:
        image = np.full((*size[::-1], 3), ink(rng) * 0.6 + 100, np.uint8)
        image[int(size[1] * rng.uniform(0.5, 0.9)) :] = ink(rng)
    for _ in range(rng.integers(2 if kind > 0.75 else 0, 6)):
        width, height = (np.array(size) * rng.uniform(0.2, 0.8, 2)).astype(int) + 1
        top, left = rng.integers(0, (size[1] - height + 1, size[0] - width + 1))
        thing = _sized(clip_art()[rng.integers(len(clip_art()))], (width, height))
        cover, below = thing[..., 3] / np.float32(255), image[top : top + height, left : left + width]
        below[:] = cv2.blendLinear(thing[..., :3].copy(), below, cover, 1 - cover)
    return image


def _suit_colour(trait: Trait) -> np.ndarray:
    """One of a few inks that players can tell apart: of hues well spread, or black."""
    palette, choice = trait("palette"), trait("colour")
    count, first = palette.choice([4, 5, 6, 9]), palette.uniform(0, 180)
    hue = (first + 180 * choice.integers(count) / count) % 180
    hsv = np.uint8([[(hue, palette.uniform(170, 255), palette.uniform(120, 250))]])
    return (
        np.full(3, 30.0)
        if choice.random() < 0.08
        else cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)[0, 0].astype(float)
    )


def _paper(rng: Generator) -> np.ndarray:
    shade = 255 - rng.uniform(0, [25, 10, 5]) if rng.random() < 0.85 else ink(rng)
    return np.full((HEIGHT, WIDTH, 3), shade, np.uint8)


def _words(trait: Trait, name: str, image: np.ndarray, box: tuple[int, int, int, int], lines: int) -> None:
    left, top, width, height = box
    rng, font = trait(name), trait("font").choice(art.fonts())
    for row in range(lines):
        length = int(rng.integers(8, 30 if lines > 1 else 16))
        line = art.trimmed(art.paragraph(font, ["I" + "".join(rng.choice(PROSE, length))], 0))
        across, step = min(width, length * height / lines * 0.4), height / lines
        stamp(
            image, line, (left + across / 2, top + step * (row + 0.5)), (across, 0.8 * step), np.full(3, 20)
        )


def _badge(trait: Trait, name: str, image: np.ndarray) -> None:
    """A number or a sign, perhaps on a disc."""
    layout = trait(f"place of {name}")
    size, centre = layout.uniform(9, 26), layout.choice([0.13, 0.13, 0.5, 0.87, 0.87], 2) * SIZE
    colour = ink(trait(f"colour of {name}"))
    if layout.random() < 0.6:
        disc = colour if layout.random() < 0.4 else np.full(3, 240.0)
        cv2.circle(image, centre.astype(int), int(0.75 * size), disc.tolist(), cv2.FILLED, cv2.LINE_AA)
        colour = colour if disc is not colour else np.full(3, 255 * (colour.mean() < 130))
    sign = trait(name).choice(list(SIGNS))
    font = trait("font").choice(art.fonts()) if sign.isdigit() else "DejaVuSans"
    stamp(image, art.glyph(font, sign), centre, (0.75 * size, size), colour)


def _shapes_card(trait: Trait) -> np.ndarray:
    """One to four shapes, solid, hatched or empty."""
    layout, image = trait("layout"), _paper(trait("paper"))
    width, height, pen = layout.uniform(50, 105), layout.uniform(26, 42), int(layout.integers(2, 6))
    sign = art.glyph("DejaVuSans", trait("shape").choice(list("●■▲◆♥★⬟▼♠✚⬤▰")))
    solid = np.pad(_sized(sign, (int(2 * width), int(2 * height))), 4)
    outline = solid - cv2.erode(solid, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * pen + 1,) * 2))
    period = layout.uniform(3.5, 10)
    hatching = np.arange(solid.shape[1]) % period < period * layout.uniform(0.1, 0.33)
    shape = [solid, outline, np.maximum(outline, solid * hatching)][trait("fill").choice([0, 1, 1, 2, 2])]
    count, colour = trait("count").integers(1, 5 if height < 34 else 4), _suit_colour(trait)
    for row in range(count):
        centre = WIDTH / 2, HEIGHT / 2 + (row - (count - 1) / 2) * height * 1.25
        stamp(image, shape, centre, (width, height), colour)
    return image


def _outlined_card(trait: Trait) -> np.ndarray:
    """Broad shapes in a thin line, which are empty, finely hatched or tinted."""
    layout, image = trait("layout"), np.full((HEIGHT, WIDTH, 3), 250, np.uint8)
    size, pen = layout.uniform((130, 55), (210, 85)).astype(int), int(layout.integers(3, 8))
    sign = art.glyph("DejaVuSans", trait("shape").choice(list("●●■◆◆⬟▰♥▲")))
    solid = np.pad(_sized(sign, size.tolist()), 8)
    inside = cv2.erode(solid, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * pen + 1,) * 2))
    ripple = layout.choice([0, 0.5, 1]) * np.sin(np.arange(solid.shape[1]) * layout.uniform(0.7, 1.5))
    fill = layout.uniform(0.12, 0.35) * (1 + ripple) * trait("fill").integers(2)
    shape = (solid - inside * (1 - fill)).clip(0, 255).astype(np.uint8)
    count, colour = layout.integers(1, 4), _suit_colour(trait) * layout.uniform(0.6, 1)
    for row in range(count):
        centre = WIDTH / 2, HEIGHT / 2 + (row - (count - 1) / 2) * len(solid) * 0.54
        stamp(image, shape, centre, (solid.shape[1] / 2, len(solid) / 2), colour)
    return image


def _jumbo_card(trait: Trait) -> np.ndarray:
    layout, image, colour = trait("layout"), _paper(trait("paper")), _suit_colour(trait)
    pips, size = art.suit_shapes()[layout.integers(len(art.suit_shapes()))], layout.uniform(28, 62)
    rank = art.glyph(layout.choice(art.fonts()), trait("rank").choice(RANKS))
    places = layout.permutation([(0.27, 0.2), (0.73, 0.2), (0.5, 0.42)]) * SIZE
    for _ in range(2):
        for shape, centre in zip((rank, pips[trait("suit").choice(list(SUITS))]), places, strict=False):
            stamp(image, shape, centre, (0.85 * size, size), colour)
        image = cv2.flip(image, -1)
    return image


def _number_card(trait: Trait) -> np.ndarray:
    """A large number or sign on a coloured field, and small ones in the corners."""
    layout, image, colour = trait("layout"), _paper(trait("paper")), _suit_colour(trait)
    edge, white, oval = int(layout.integers(0, 13)), np.full(3, 250.0), layout.random()
    on_colour = layout.random() < 0.75
    if on_colour:
        image[edge : HEIGHT - edge, edge : WIDTH - edge] = colour
    if oval < 0.6:
        ellipse = ((WIDTH / 2, HEIGHT / 2), layout.uniform((70, 110), (105, 175)), layout.uniform(0, 35))
        cv2.ellipse(image, ellipse, white.tolist(), cv2.FILLED if oval < 0.4 else 4, cv2.LINE_AA)
    sign = trait("sign").choice(list(SIGNS))
    shape = art.glyph(layout.choice(art.fonts()) if sign.isdigit() else "DejaVuSans", sign)
    large, small, shadow = layout.uniform(45, 100), layout.uniform(14, 34), layout.choice([0, 2, 3])
    for centre, size, bare in (
        ((WIDTH / 2, HEIGHT / 2), large, oval < 0.4),
        ((edge + 16, edge + 22), small, False),
    ):
        for _ in range(1 if size == large else 2):
            stamp(image, shape, np.add(centre, shadow), (0.7 * size, size), np.full(3, 20))
            stamp(image, shape, centre, (0.7 * size, size), colour if bare or not on_colour else white)
            image[:] = image if size == large else cv2.flip(image, -1)
    return image


def _trading_card(trait: Trait) -> np.ndarray:
    layout = trait("layout")
    image = np.full((HEIGHT, WIDTH, 3), layout.choice([20, 20, 245]), np.uint8)
    edge, top, foot = layout.integers((3, 18, 90), (9, 28, 135))
    inner = WIDTH - 2 * edge, HEIGHT - 2 * edge
    grain = painting(trait("grain"), inner)
    image[edge:-edge, edge:-edge] = 0.2 * grain + 0.8 * ink(trait("frame"))
    left, width = edge + 5, inner[0] - 10
    image[top:foot, left : left + width] = painting(trait("picture"), (width, foot - top))
    pale = 200 + 0.2 * ink(trait("frame"))
    image[edge + 2 : top - 2, left : left + width] = image[foot + 8 : -edge - 8, left : left + width] = pale
    _words(trait, "title", image, (left + 2, edge + 3, width - 20, top - edge - 6), 1)
    lines = int(trait("text").integers(2, 6))
    _words(trait, "text", image, (left + 2, foot + 11, width - 4, min(8 * lines, HEIGHT - foot - 30)), lines)
    _badge(trait, "cost", image)
    _badge(trait, "power", image)
    return image


def _picture_card(trait: Trait) -> np.ndarray:
    layout, image = trait("layout"), _paper(trait("paper"))
    edge, foot = int(layout.integers(0, 12)), int(layout.choice([0, 18, 24]))
    size = WIDTH - 2 * edge, HEIGHT - 2 * edge - foot
    picture = painting(trait("picture"), size)
    if trait("printing").random() < 0.3:
        picture = picture[..., trait("printing").integers(0, 3, 3)]
    image[edge : edge + size[1], edge : edge + size[0]] = picture
    if foot:
        _words(trait, "title", image, (edge + 12, edge + size[1] + 4, size[0] - 24, foot - 8), 1)
    _badge(trait, "cost", image)
    return image


_KINDS = (
    (_shapes_card, ("shape", "fill", "fill", "fill", "fill", "count", "colour", "colour")),
    (_number_card, ("sign", "colour")),
    (_trading_card, ("picture", "picture", "frame", "title", "text", "cost", "power", "colour of cost")),
    (_picture_card, ("picture", "printing", "printing", "title", "cost", "colour of cost")),
)
