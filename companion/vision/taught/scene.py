"""One picture as it is being read: its outlines, and what the cards found so far account for."""

import math
from collections.abc import Iterator
from itertools import chain
from statistics import median

import cv2
import numpy as np

from companion.vision.detection import Picture
from companion.vision.taught.comparing import INSIDE
from companion.vision.taught.features import FEATURE, features_in
from companion.vision.taught.geometry import Array, Pyramid, area, aspect, frame, rescaled, shared_area, sides
from companion.vision.taught.look import HALF, shrunk
from companion.vision.taught.outlines import (
    find_outlines,
    firmness,
    open_ends,
    outer_and_inner,
    quads_of,
    true_corners,
)

FAINT, FIRM = 3, 14
CELL = 4
SHARE_FOR_FEATURES, MOST_FOR_FEATURES = 0.18, 350_000
"""Of the picture's pixels, and in pixels. Features are the slow part."""
CARD_HEIGHT_FOR_FEATURES = 170


class CardSearch:
    def __init__(self, picture: Picture, *, colour: bool) -> None:
        self.pyramid, self.colour = Pyramid(picture), colour
        small, self._shrink = self.pyramid.overview()
        if not colour:
            self.pyramid = Pyramid(in_grey(picture))
        outlines = find_outlines(small)
        self._tiers = outer_and_inner(outlines.shapes)
        self.quads: list[Array] = []
        self._overview = small
        self._firmness: dict[bytes, float] = {}
        self._contours = outlines.contours
        self._busy = (cv2.blur(_in_cells(outlines.edges), (2, 2)) > 12).astype(np.uint8)
        self._free = np.full(small.shape[:2], 255, np.uint8)
        self._heights: list[float] = []
        self._whole_cards: list[Array] = []

    def outlines(self) -> Iterator[list[Array]]:
        """The outer ones, and then those inside them that no card has claimed meanwhile. All join `quads`."""
        for shapes in self._tiers:
            free = [shape for shape in shapes if self._free[shape.middle]]
            if quads := [rescaled(quad, self._shrink) for quad in quads_of(free)]:
                self.quads = sorted(self.quads + quads, key=area, reverse=True)
                yield quads

    def is_firm(self, quad: Array, least: float = FIRM) -> bool:
        if (key := quad.tobytes()) not in self._firmness:
            self._firmness[key] = firmness(self._overview, rescaled(quad, 1 / self._shrink))
        return self._firmness[key] >= least

    def visible_part(self, pose: Array) -> Array:
        """The part of a card there that is in the picture and not known to be another card."""
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        free = cv2.warpPerspective(self._free, self._onto(pose), HALF, flags=flags)
        visible: Array = INSIDE * (cv2.erode(free, np.ones((5, 5))) > 0)
        return visible

    def is_free(self, points: Array) -> bool:
        """Whether most of the ground between these points is still unaccounted for."""
        middle = points.mean(axis=0)
        samples = np.concatenate([middle + reach * (points - middle) for reach in (0.25, 0.55, 0.85)])
        places = rescaled(samples, 1 / self._shrink)[None]
        free = cv2.remap(self._free, places[..., 0], places[..., 1], cv2.INTER_NEAREST, borderValue=(255,))
        return cv2.mean(free)[0] > 0.6 * 255

    def shows_a_whole_card(self, pose: Array, evidence: Array) -> bool:
        """Whether the `evidence` for a card at `pose` is within a full outline, which nothing crosses."""
        onto = cv2.getPerspectiveTransform(pose, frame(*HALF))
        outlines = (quad for quad in self.quads if _could_be_all_of(pose, quad) and self.is_firm(quad))
        for quad in chain((card for card in self._whole_cards if shared_area(card, pose)), outlines):
            inside = np.zeros_like(evidence)
            corners = cv2.perspectiveTransform(quad[None], onto).clip(-1000, 1000)
            cv2.fillConvexPoly(inside, corners.round().astype(np.int32), (1,))
            if (evidence * inside).sum() > 0.85 * evidence.sum():
                return True
        return False

    def note_whole_card(self, pose: Array) -> None:
        """Named or not, no later guess may take a part of it for a card and the rest for a cover."""
        self._whole_cards.append(pose)

    def claim(self, pose: Array, covered: Array) -> None:
        """Marks a card as found, but for its part that is `covered`."""
        shown = (covered == 0).astype(np.uint8)
        contours, _ = cv2.findContours(shown, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
        onto = self._onto(pose)
        shapes = [cv2.perspectiveTransform(contour.astype(np.float32), onto) for contour in contours]
        cv2.fillPoly(self._free, [shape.round().astype(np.int32) for shape in shapes], (0,))
        self._heights.append(max(sides(pose)) / self._shrink)

    def unexplained_ends(self, most: int) -> list[Array]:
        """The largest open ends that no card accounts for."""
        if not self._busy_regions():
            return []
        shortest, longest = (0.4 * self._height, 1.4 * self._height) if self._heights else (0, math.inf)
        ends = [
            (end, contour)
            for contour in self._contours
            if len(contour) > 2 * shortest
            for end in open_ends(contour)
            if shortest < math.dist(end[0], end[1]) < longest
        ]
        kept: list[Array] = []
        for end, contour in sorted(ends, key=lambda each: -area(each[0])):
            reach = 0.1 * math.dist(end[0], end[1])
            if len(kept) == most or not self.is_free(rescaled(end, self._shrink)):
                continue
            if all(cv2.norm(end[:2], other[:2], cv2.NORM_INF) > reach for other in kept):
                kept.append(true_corners(contour, end))
        return [rescaled(end, self._shrink) for end in kept]

    def unexplained_features(self) -> Array:
        """Features of the busy parts that no card accounts for, at the finest scale that time allows."""
        regions = self._busy_regions()
        if not regions:
            return np.zeros(0, FEATURE)
        allowed = min(SHARE_FOR_FEATURES * self.pyramid.width * self.pyramid.height, MOST_FOR_FEATURES)
        scale = min(1.0, math.sqrt(allowed / sum(width * height for _, _, width, height in regions)))
        if self._heights:
            scale = min(scale, CARD_HEIGHT_FOR_FEATURES / (self._height * self._shrink))
        return np.concatenate([self._features_of(region, scale) for region in regions])

    @property
    def _height(self) -> float:
        """Of a usual card in the overview."""
        return median(self._heights) if self._heights else 48

    def _busy_regions(self) -> list[Array]:
        rim = 2 * round(0.06 * self._height / CELL) + 1
        busy = self._busy * cv2.erode(_in_cells(self._free) // 255, np.ones((max(3, rim),) * 2))
        _, labels, boxes, _ = cv2.connectedComponentsWithStats(cv2.dilate(busy, np.ones((5, 5))))
        cells = np.bincount(labels[busy > 0], minlength=len(boxes))
        wide = boxes[:, 2:4].min(axis=1) > 6
        large = cells * CELL**2 > max(0.035 * self._height**2, 400)
        return list(boxes[wide & large, :4] * CELL * self._shrink)

    def _features_of(self, region: Array, scale: float) -> Array:
        left, top, width, height = region
        size = max(8, round(width * scale)), max(8, round(height * scale))
        box = (frame(size[0], size[1]) + 0.5) / scale - 0.5 + np.array([left, top], np.float32)
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        free = cv2.warpPerspective(self._free, self._onto(box, size), size, flags=flags)
        features = features_in(self.pyramid.cut(box, size), 0, free)
        features["place"] = (features["place"] + 0.5 + 0.5j) / scale + complex(left - 0.5, top - 0.5)
        features["arrow"] /= scale
        return features

    def _onto(self, pose: Array, size: tuple[int, int] = HALF) -> Array:
        return cv2.getPerspectiveTransform(frame(*size), rescaled(pose, 1 / self._shrink))


def _could_be_all_of(pose: Array, quad: Array) -> bool:
    """Whether the outline may be that of one whole card, which was taken to lie at `pose`."""
    size, shared = area(quad) / area(pose), shared_area(quad, pose) / area(pose)
    if size < 0.62 or shared < 0.15:
        return False
    if size < 0.92:
        # What shows of a covered card may be four-sided too, but not in a card's proportions.
        return 0.57 < aspect(quad) < 0.8
    gaps = np.linalg.norm(quad[:, None] - pose, axis=2).min(axis=0)
    is_a_neat_row = size > 1.15 and (gaps < 0.1 * min(sides(pose))).sum() >= 2
    is_a_mat = size > 2
    return shared < 0.85 or not (is_a_neat_row or is_a_mat)


def _in_cells(mask: Array) -> Array:
    height, width = (max(1, length // CELL) for length in mask.shape)
    return shrunk(mask[: height * CELL, : width * CELL], (width, height))


def in_grey(picture: Array) -> Array:
    return cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
