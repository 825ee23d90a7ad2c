"""The raw material of rendered cards: court figures, backs, and the shapes of ranks and suits."""

import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import font_source_serif_pro
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from companion.vision.standard.indices import SUITS
from companion.vision.standard.letters import RANKS

Mask = np.ndarray
"""How much ink each pixel has, 0 to 255, trimmed to the shape."""

THEMES = Path("/usr/share/aisleriot/cards")
ENGLISH_THEMES = ("anglo", "anglo_poker", "anglo_modern", "atlasnye", "neoclassical", "plastic", "dondorf")
OTHER_THEMES = ("ancient_french", "bellot", "berlin", "paris", "rheinland", "slavic_costumes")
THEME_ROWS = "CDHS"
THEME_CARD = (390, 570)

SYSTEM_FONTS = Path("/usr/share/fonts")
TEXT_FONTS = """
    B612-Regular C059-Bold C059-Roman Cabin-SemiBold Caladea-Bold Caladea-Regular CharisSIL-Bold
    CharisSIL-Regular DejaVuSans DejaVuSans-Bold DejaVuSansMono DejaVuSerif DejaVuSerif-Bold FreeMonoBold
    Lato-Bold LeagueSpartan-Bold LiberationMono-Regular LiberationSans-Bold LiberationSans-Regular
    LiberationSerif-Bold LiberationSerif-Regular LinLibertine_RB NimbusMonoPS-Bold NimbusRoman-Bold
    NimbusSans-Bold NimbusSansNarrow-Regular OldStandard-Bold OpenSans-CondBold OpenSans-Semibold P052-Bold
    RobotoSlab-Bold RobotoSlab-Light RobotoSlab-Regular URWBookman-Demi URWBookman-Light
    URWGothic-Demi FreeSerif LinLibertine_R NimbusRoman-Regular OldStandard-Regular P052-Roman
""".split()  # noqa: SIM905
WORLD_FONTS = ("DejaVuSans-Bold", "DejaVuSerif", "FreeSerif", "LiberationSerif-Bold", "OpenSans-CondBold")
SUIT_FONTS = ("DejaVuSans", "FreeSerif", "FreeMono", "LiberationSans-Regular", "Symbola_hint", "D050000L")
SUIT_SIGNS = dict(zip("SHDC", "♠♥♦♣", strict=True))
DINGBAT_SUIT_SIGNS = dict(zip("SHDC", "«ª©¨", strict=True))
OTHER_SIGNS = "★●■▲▼✚✿☀☺♪♞⚑✖◐❖✱⬟☘☂☎$€£%&@?+"


@dataclass(frozen=True)
class Theme:
    courts: dict[str, np.ndarray]
    back: np.ndarray
    pips: dict[str, Mask]
    ranks: dict[str, Mask]


@cache
def themes() -> dict[str, Theme]:
    return {name: _theme(name) for name in ENGLISH_THEMES + OTHER_THEMES}


@cache
def suit_shapes() -> list[dict[str, Mask]]:
    signs = [DINGBAT_SUIT_SIGNS if font == "D050000L" else SUIT_SIGNS for font in SUIT_FONTS]
    typeset = [{s: glyph(f, sign[s]) for s in SUITS} for f, sign in zip(SUIT_FONTS, signs, strict=True)]
    return typeset + [theme.pips for theme in themes().values()]


@cache
def fonts() -> tuple[str, ...]:
    return (*TEXT_FONTS, "SourceSerifPro-Bold", "SourceSerifPro-Semibold")


@cache
def glyph(font: str, text: str) -> Mask:
    image = Image.new("L", (130 * len(text) + 60, 180))
    ImageDraw.Draw(image).text((30, 20), text, 255, _font(font))
    return trimmed(np.asarray(image))


def paragraph(font: str, lines: list[str], spacing: int) -> Mask:
    image = Image.new("L", (420, 420))
    ImageDraw.Draw(image).multiline_text((4, 4), "\n".join(lines), 255, _font(font, 34), spacing=spacing)
    return np.asarray(image)


def trimmed(mask: Mask) -> Mask:
    x, y, width, height = cv2.boundingRect((mask > 60).astype(np.uint8))
    return mask[y : y + height, x : x + width].copy()


@cache
def _font(name: str, size: int = 96) -> ImageFont.FreeTypeFont:
    folders = (SYSTEM_FONTS, Path(font_source_serif_pro.__file__).parent)
    return ImageFont.truetype(min(path for f in folders for path in f.rglob(f"{name}.[ot]tf")), size)


def theme_sheet(name: str, width: int, height: int) -> np.ndarray:
    """A theme's cards, by row and column: four suits, and then jokers and the back."""
    command = ["rsvg-convert", "-b", "white", f"-w{13 * width}", f"-h{5 * height}", THEMES / f"{name}.svgz"]
    png = subprocess.run(command, capture_output=True, check=True).stdout
    sheet = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR)
    return sheet.reshape(5, height, 13, width, 3).swapaxes(1, 2)


def _theme(name: str) -> Theme:
    sheet = theme_sheet(name, *THEME_CARD)
    faces = {r + s: sheet[y, x] for y, s in enumerate(THEME_ROWS) for x, r in enumerate(RANKS)}
    return Theme(
        courts={r + s: _figure(faces[r + s]) for r in "JQK" for s in SUITS},
        back=cv2.resize(sheet[4, 2][20:-20, 20:-20], (180, 260), interpolation=cv2.INTER_AREA),
        pips={s: _middle_pip(faces["3" + s]) for s in SUITS},
        ranks={r: _rank(faces[r + "S"]) for r in RANKS} if name in ENGLISH_THEMES else {},
    )


def _figure(face: np.ndarray) -> np.ndarray:
    """The court's picture, without the theme's own indices."""
    return cv2.resize(face[45:-45, 74:-74], (140, 240), interpolation=cv2.INTER_AREA)


def _ink(face: np.ndarray) -> Mask:
    return cv2.normalize(255 - face[..., 1], None, -40, 330, cv2.NORM_MINMAX)


def _middle_pip(face: np.ndarray) -> Mask:
    return trimmed(_ink(face[205:-205, 110:-110]))


def _rank(face: np.ndarray) -> Mask:
    """The marks that lie level with the topmost one in the corner: one, or the two of a 10."""
    ink = _ink(face[8:170, 6:100])
    _, labels, boxes, _ = cv2.connectedComponentsWithStats((ink > 128).astype(np.uint8))
    marks = [n for n, (x, _, w, h, _) in enumerate(boxes) if n and 30 < h < 110 and x < 55 and x + w < 94]
    top = min(boxes[n, 1] for n in marks)
    keep = np.isin(labels, [n for n in marks if boxes[n, 1] < top + 12]).astype(np.uint8)
    return trimmed(ink * cv2.dilate(keep, None))
