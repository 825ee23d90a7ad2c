"""Cutting the cards out of a print-and-play page or a scanned sheet, where they may touch."""

from functools import reduce
from itertools import pairwise, product

import cv2
import numpy as np

from companion.vision.detection import Picture
from companion.vision.taught.cutting import TALLEST_FACE, cut_out
from companion.vision.taught.geometry import Array, shrunk

Span = tuple[int, int]
"""From one cut to the next, in pixels."""

INK = 28
"""So much darker than the paper."""
NARROWEST_CARD, WIDEST_CARD = 0.09, 0.62
"""As shares of the sheet's shorter side."""
MAX_ACROSS = 10
SHAPES = 0.55, 1.0
"""A card's shorter side as a share of its longer one: from a tarot card to a tile."""


def is_a_sheet(picture: Picture) -> bool:
    """Whether its rim is even, pale paper, or of one exact colour, as a photo's seldom is."""
    small = shrunk(picture, (100, 100)).min(axis=2)
    rim = np.concatenate([small[1], small[-2], small[:, 1], small[:, -2]])
    edge = np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]])
    is_paper = np.median(rim) > 215 and np.mean(np.abs(rim - np.median(rim)) < 10) > 0.8
    return bool(is_paper or (edge == edge[0]).all(axis=1).mean() > 0.9)


def cut_up(sheet: Picture) -> list[Picture]:
    """The cards in reading order: between the crop marks, or by their outlines, or on an even grid."""
    sheet = _straight(np.pad(sheet, ((30, 30), (30, 30), (0, 0)), constant_values=_paper_of(sheet)))
    ink = _ink(sheet)
    if not (grid := _marked_grid(ink)):
        outlined, grid = cut_out(sheet), _even_grid(sheet, ink)
        if len(grid) < 2 or (len(outlined) >= len(_filled(sheet, grid)) and _are_apart(outlined, ink)):
            return outlined
    return [_upright(sheet[top:bottom, left:right]) for (top, bottom), (left, right) in _filled(sheet, grid)]


def _ink(sheet: Picture) -> Array:
    return np.asarray(reduce(cv2.min, cv2.split(sheet)) < _paper_of(sheet) - INK, np.uint8)


def _paper_of(sheet: Picture) -> int:
    return int(np.percentile(sheet[::8, ::8].min(axis=2), 95))


def _straight(sheet: Picture) -> Picture:
    """Paper seldom lies quite square on a scanner."""
    block = _block(_ink(sheet))
    if not block.any():
        return sheet
    middle, _, angle = cv2.minAreaRect(cv2.findNonZero(block))
    if not 0.1 < abs(angle := (angle + 45) % 90 - 45) < 5:
        return sheet
    turn = cv2.getRotationMatrix2D(middle, angle, 1)
    return np.asarray(
        cv2.warpAffine(sheet, turn, sheet.shape[1::-1], borderMode=cv2.BORDER_REPLICATE), np.uint8
    )


def _block(ink: Array) -> Array:
    """The ink of the cards, without the headings, notes and marks in the margins."""
    least = 0.5 * NARROWEST_CARD * min(ink.shape)
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(cv2.dilate(ink, np.ones((7, 7))))
    large = boxes[:, 2:4].min(axis=1) > least
    large[0] = False
    return np.asarray(ink * large[labels])


def _marked_grid(ink: Array) -> list[tuple[Span, Span]]:
    rows, columns = (_between_marks(each, min(ink.shape)) for each in (ink.T, ink))
    return list(product(rows, columns)) if rows and columns and _is_a_card(rows[0], columns[0], ink) else []


def _between_marks(ink: Array, side: int) -> list[Span]:
    """Crop marks are thin lines, at the same places above the cards and below them."""
    thin = ink > cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((1, side // 150 + 2)))
    run = np.ones((side // 100 + 2, 1))
    lines = cv2.morphologyEx(cv2.dilate(thin.view(np.uint8), np.ones((1, 3))), cv2.MORPH_OPEN, run)
    bare = (cv2.dilate(ink, np.ones((1, 3))) > lines).mean(axis=1) < 0.002
    marked = np.flatnonzero(bare & lines.any(axis=1))
    above, below = marked[marked < len(ink) / 4], marked[marked > len(ink) / 2]
    if not (above.size and below.size):
        return []
    both = lines[above[: len(run)]].any(axis=0) & lines[below[-len(run) :]].any(axis=0)
    cuts = np.flatnonzero(np.diff(both, prepend=False, append=False)).reshape(-1, 2).mean(axis=1).astype(int)
    spans = [(start, end) for start, end in pairwise(cuts.tolist()) if end - start > NARROWEST_CARD * side]
    return spans if spans and np.ptp([end - start for start, end in spans]) < 0.01 * side else []


def _even_grid(sheet: Picture, ink: Array) -> list[tuple[Span, Span]]:
    """The finest grid of card shapes over the printed block whose every cut runs along a line or a gap."""
    left, top, width, height = cv2.boundingRect(_block(ink))
    if not width:
        return []
    grey = cv2.cvtColor(sheet, cv2.COLOR_BGR2GRAY)
    ways_down = _divisions(grey[:, left : left + width].T, top, height)
    ways_across = _divisions(grey[top : top + height], left, width)
    grids = [
        list(product(rows, columns))
        for rows, columns in product(ways_down, ways_across)
        if _is_a_card(rows[0], columns[0], ink)
    ]
    return max(grids, key=len, default=[])


def _divisions(grey: Array, start: int, length: int) -> list[list[Span]]:
    """Each way to cut it into equal columns along seams: where all is one shade, or the picture changes."""
    step = np.abs(np.roll(grey, 2, axis=1).astype(np.int16) - np.roll(grey, -2, axis=1)) > INK // 2
    even = np.abs(np.diff(grey[::4].astype(np.int16), axis=0)) < INK // 2
    seams = (step.mean(axis=0) > 0.6) | (even.mean(axis=0) > 0.97)
    seams = cv2.dilate(seams.view(np.uint8)[None], np.ones((1, length // 200 + 3)))[0]
    ways = (
        np.linspace(start, start + length, count + 1).astype(int).tolist()
        for count in range(1, MAX_ACROSS + 1)
    )
    return [list(pairwise(cuts)) for cuts in ways if seams[cuts[1:-1]].all()]


def _is_a_card(down: Span, across: Span, ink: Array) -> bool:
    shorter, longer = sorted((down[1] - down[0], across[1] - across[0]))
    return (
        SHAPES[0] < shorter / longer <= SHAPES[1] and NARROWEST_CARD < shorter / min(ink.shape) < WIDEST_CARD
    )


def _filled(sheet: Picture, grid: list[tuple[Span, Span]]) -> list[tuple[Span, Span]]:
    """The last sheet of a deck has empty places, white or black."""
    insides = (sheet[slice(*down), slice(*across), 1][12:-12:2, 12:-12:2] for down, across in grid)
    return [place for place, inside in zip(grid, insides, strict=True) if inside.std() > INK / 5]


def _are_apart(faces: list[Picture], ink: Array) -> bool:
    """Whether these are whole cards, each by itself, and not the pictures on cards that touch."""
    outlines, _ = cv2.findContours(_block(ink), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    printed = sum(map(cv2.contourArea, outlines))
    return len(outlines) >= len(faces) and sum(face.size / 3 for face in faces) > 0.8 * printed


def _upright(cell: Picture) -> Picture:
    face = np.rot90(cell) if cell.shape[1] > 1.05 * cell.shape[0] else cell
    scale = min(1, TALLEST_FACE / len(face))
    return shrunk(np.ascontiguousarray(face), (round(face.shape[1] * scale), round(len(face) * scale)))
