"""Ranks as card makers letter them, which is often like no typeface: one stroke width, boxy bowls, slabs."""

import cv2
import numpy as np
from numpy.random import Generator

from companion.vision.standard.letters import LETTERS, UNKNOWN
from tools.reader import art
from tools.reader.art import Mask

Stroke = list[tuple[float, float]]

OTHER_LETTERS = (*"CCCEEFGLMNPSTTUWXYZДДДБПЦЖЛΦΘΣΠΓ", "Kn", "Es", "11", "12", "13")
"""Knights, and the courts and aces of languages that the reader does not know."""


def any_letters(rng: Generator) -> dict[str, Mask]:
    """One deck's shape for each of LETTERS."""
    source, font = rng.random(), rng.choice(art.fonts())
    ranks = {letter: art.glyph(font, letter) for letter in LETTERS}
    stranger = rng.choice(OTHER_LETTERS)
    ranks[UNKNOWN] = art.glyph(font if stranger.isascii() else rng.choice(art.WORLD_FONTS), stranger)
    if source < 0.38:
        return ranks | _penned(rng)
    if source < 0.48:
        ranks |= art.themes()[rng.choice(art.ENGLISH_THEMES)].ranks
    elif rng.random() < 0.6:
        ranks["10"] = _narrow_ten(font, rng)
    if rng.random() < 0.15:
        ranks["1"] = art.glyph(font, "I")
    weight = int(rng.choice([1, 1, 1, 2, 3, 4]))
    pen = np.ones((weight, weight), np.uint8)
    return {rank: art.trimmed(cv2.dilate(np.pad(mask, 4), pen)) for rank, mask in ranks.items()}


def _narrow_ten(font: str, rng: Generator) -> Mask:
    zero = art.glyph(font, "0")
    one = art.glyph(font, rng.choice(["1", "I"])) if rng.random() < 0.5 else np.full((9, 1), 255, np.uint8)
    one = cv2.resize(
        one, (int(rng.integers(7, 15)) if one.shape[1] == 1 else one.shape[1] * 3 // 4, len(zero))
    )
    return np.hstack([one, np.zeros((len(zero), rng.integers(4, 14)), np.uint8), zero])


def _penned(rng: Generator) -> dict[str, Mask]:
    size, thickness = np.array([rng.uniform(38, 56), 80]), int(rng.integers(5, 14))
    ranks = {}
    for rank, strokes in _strokes(rng).items():
        mask = np.zeros((130, 130), np.uint8)
        lines = [np.rint(np.array(stroke) * size + (40, 20)).astype(np.int32) for stroke in strokes]
        ranks[rank] = art.trimmed(cv2.polylines(mask, lines, False, 255, thickness, cv2.LINE_AA))
    return ranks


def _strokes(rng: Generator) -> dict[str, list[Stroke]]:
    """Each rank in a unit box, y downwards."""
    roundness, slab, vary = min(1, rng.uniform(0.5, 1.2)), rng.choice([0, 0.14, 0.2]), rng.uniform

    def arc(
        left: float, top: float, right: float, bottom: float, start: float = 0, end: float = 360
    ) -> Stroke:
        turn = np.radians(np.linspace(start, end, 40))
        x, y = (np.sign(v) * np.abs(v) ** roundness / 2 + 0.5 for v in (np.cos(turn), np.sin(turn)))
        return list(zip(left + x * (right - left), top + y * (bottom - top), strict=True))

    def slabs(*points: tuple[float, float]) -> list[Stroke]:
        return [[(x - slab, y), (x + slab, y)] for x, y in points]

    waist, bar, stem = vary(0.34, 0.44), vary(0.62, 0.75), vary(0.7, 0.85)
    six = [arc(0, waist, 1, 1), [(0, 0.7), *arc(0, 0, 1, vary(0.5, 1), 180, vary(280, 335))]]
    flat_three = [
        (0.08, slab),
        (0.08, 0),
        (vary(0.8, 0.95), 0),
        *arc(0, waist, 1, 1, vary(240, 268), vary(500, 535)),
    ]
    round_three = arc(0.05, 0, 0.95, 0.46, 200, 450) + arc(0, 0.46, 1, 1, 270, 520)
    tail = [(vary(0.1, 0.55), vary(0.62, 0.78)), (0.7, vary(0.8, 0.9)), (vary(1, 1.2), vary(0.95, 1.1))]
    one = [[(0.5, 0), (0.5, 1)], [(0.5, 0), (vary(0.1, 0.35), vary(0.03, 0.3))], *slabs((0.5, 1), (0.6, 1))]
    spine, bowl = [[(0.05, 0), (0.05, 1)], *slabs((0.05, 0), (0.05, 1))], vary(0.45, 0.56)

    def belly(top: float, bottom: float, right: float) -> Stroke:
        return [(0.05, top), *arc(vary(-0.3, 0.2), top, right, bottom, 270, 450), (0.05, bottom)]

    return {
        "B": [*spine, belly(0, 0.47, 0.88), belly(0.47, 1, 1)],
        "D": [*spine, belly(0, 1, 1)],
        "1": one,
        "R": [*spine, belly(0, bowl, 0.92), [(vary(0.4, 0.7), bowl), (0.95, 1)], *slabs((0.95, 1))],
        "V": [[(0, 0), (0.5, 1), (1, 0)], *slabs((0, 0), (1, 0))],
        "H": [*spine, [(0.95, 0), (0.95, 1)], [(0.05, 0.48), (0.95, 0.48)], *slabs((0.95, 0), (0.95, 1))],
        "A": [[(0, 1), (0.5, 0), (1, 1)], [(0.18, bar), (0.82, bar)], *slabs((0, 1), (1, 1))],
        "2": [[*arc(0, 0, 1, 0.52, 170, 390), (vary(0.05, 0.3), 0.76), (0, 1), (1, 1), (1, 1 - slab)]],
        "3": [flat_three if rng.random() < 0.85 else round_three],
        "4": [[(stem, 1), (stem, 0), (-0.05, bar), (1.05, bar)], *slabs((stem, 1))],
        "5": [[(0.9, 0), (0.08, 0), *arc(0, waist - 0.04, 1, 1, 210, 515)]],
        "6": six,
        "7": [[(0, slab), (0, 0), (1, 0), (vary(0.5, 0.68), 0.5), (vary(0.3, 0.45), 1)]],
        "8": [arc(0.07, 0, 0.93, 0.45), arc(0, 0.45, 1, 1)],
        "9": [[(1 - x, 1 - y) for x, y in stroke] for stroke in six],
        "10": [[(-0.25, 0), (-0.25, 1)], arc(vary(0.15, 0.3), 0, vary(0.9, 1.1), 1)],
        "J": [[(0.85, 0), *arc(0, 0.5, 0.85, 1, 0, vary(160, 200))], *slabs((0.75, 0), (0.9, 0))],
        "Q": [arc(0, 0, 1, vary(0.9, 1)), tail],
        "K": [
            [(0.05, 0), (0.05, 1)],
            [(0.9, 0), (0.05, vary(0.55, 0.68))],
            [(0.38, 0.4), (0.95, 1)],
            *slabs((0.05, 0), (0.05, 1), (0.9, 0), (0.95, 1)),
        ],
    }
