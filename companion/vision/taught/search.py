"""One picture as it is being read: its outlines, and what the cards found so far account for."""

import math
from collections.abc import Iterator
from statistics import median

import cv2
import numpy as np

from companion.vision.detection import Picture, Window
from companion.vision.taught.aligning import HALF
from companion.vision.taught.checker import SIZE
from companion.vision.taught.features import FEATURE, features_in
from companion.vision.taught.geometry import Array, Pyramid, area, frame, rescaled, shrunk, sides
from companion.vision.taught.outlines import (
    find_contours,
    firmness,
    open_ends,
    outer_and_inner,
    quads_of,
    shapes_of,
    true_corners,
)

FAINT, FIRM = 3, 14
CELL = 4
SHARE_FOR_FEATURES, MAX_FOR_FEATURES = 0.18, 300_000
"""Of the picture's pixels, and in pixels. Features are the slow part."""
CARD_HEIGHT_FOR_FEATURES = 170
LOGARITHM = (100 * np.log1p(np.arange(256) / 40)).astype(np.uint8)
FAINTEST_PRINT, SHARE_OF_PRINT = 8, 0.35
"""In that logarithm, an edge that may be a card's; and as a share of the boldest on the cards found."""


class CardSearch:
    def __init__(self, picture: Picture, within: Window, *, colour: bool) -> None:
        self.pyramid, self.pixels = Pyramid(within.of(picture)), picture.size // 3
        small, self._shrink = self.pyramid.overview(max(picture.shape))
        if not colour:
            self.pyramid = Pyramid(in_grey(within.of(picture)))
        self.quads: list[Array] = []
        self._overview = small
        self._firmness: dict[bytes, float] = {}
        self._contours: list[Array] = []
        light = cv2.LUT(cv2.blur(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), (2, 2)), LOGARITHM)
        self._edges = _in_cells(cv2.morphologyEx(light, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))
        self._free = np.full(small.shape[:2], 255, np.uint8)
        self._heights: list[float] = []

    def outlines(self, hurried: bool) -> Iterator[list[Array]]:
        """The plainest first, and then, where no card has claimed the ground meanwhile, the harder ones."""
        if self._heights and not self._busy_regions():
            return
        yield from self._outlines_of(find_contours(self._overview, "quick"))
        if hurried:
            return
        if not self._heights:
            yield from self._outlines_of(find_contours(self._overview, "full"))
        elif regions := self._busy_regions():
            boxes = np.array(regions) / self._shrink
            left, top = np.maximum(boxes[:, :2].min(axis=0) - self._height / 2, 0).astype(int)
            right, bottom = ((boxes[:, :2] + boxes[:, 2:]).max(axis=0) + self._height / 2).astype(int)
            contours = find_contours(self._overview[top:bottom, left:right], "full")
            yield from self._outlines_of([each + np.array([left, top], np.int32) for each in contours])

    def _outlines_of(self, contours: list[Array]) -> Iterator[list[Array]]:
        """The outer ones, and then those inside them. All join `quads`."""
        self._contours += contours
        for shapes in outer_and_inner(shapes_of(contours, self._free.size)):
            free = [shape for shape in shapes if self._free[shape.middle]]
            if quads := [rescaled(quad, self._shrink) for quad in quads_of(free)]:
                self.quads = sorted(self.quads + quads, key=area, reverse=True)
                yield quads

    def is_firm(self, quad: Array, least: float = FIRM) -> bool:
        if (key := quad.tobytes()) not in self._firmness:
            self._firmness[key] = firmness(self._overview, rescaled(quad, 1 / self._shrink))
        return self._firmness[key] >= least

    def has_an_edge(self, pose: Array) -> bool:
        """Whether nearly half of its outline can be seen."""
        return firmness(self._overview, rescaled(pose, 1 / self._shrink), missing=9) >= FIRM

    def visible_part(self, pose: Array) -> Array:
        """The part of a card there that is in the picture and not known to be another card."""
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        free = cv2.warpPerspective(self._free, self._onto(pose), HALF, flags=flags)
        return cv2.resize(cv2.erode(free, np.ones((3, 3))), SIZE, interpolation=cv2.INTER_NEAREST)

    def is_free(self, quad: Array) -> bool:
        """Whether most of the ground inside it is still unaccounted for."""
        middle = quad.mean(axis=0)
        return self.are_free(
            np.concatenate([middle + reach * (quad - middle) for reach in (0.25, 0.55, 0.85)])
        )

    def is_of_usual_size(self, pose: Array) -> bool:
        return not self._heights or 0.5 < max(sides(pose)) / (self._height * self._shrink) < 1.8

    def are_free(self, points: Array) -> bool:
        places = rescaled(points, 1 / self._shrink)[None]
        free = cv2.remap(self._free, places[..., 0], places[..., 1], cv2.INTER_NEAREST, borderValue=(255,))
        return cv2.mean(free)[0] > 0.6 * 255

    def claim(self, pose: Array, covered: Array | None = None) -> None:
        """Marks a card as found, but for the cells of it that are `covered`."""
        shown = (
            np.ones(HALF[::-1], np.uint8)
            if covered is None
            else cv2.resize((~covered).view(np.uint8), HALF, interpolation=cv2.INTER_NEAREST)
        )
        contours, _ = cv2.findContours(shown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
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
        allowed = min(SHARE_FOR_FEATURES * self.pyramid.width * self.pyramid.height, MAX_FOR_FEATURES)
        scale = min(1.0, math.sqrt(allowed / sum(width * height for _, _, width, height in regions)))
        if self._heights:
            scale = min(scale, CARD_HEIGHT_FOR_FEATURES / (self._height * self._shrink))
        return np.concatenate([self._features_of(region, scale) for region in regions])

    @property
    def _height(self) -> float:
        """Of a usual card in the overview."""
        return median(self._heights) if self._heights else 48

    def _busy_regions(self) -> list[Array]:
        """Where there are unexplained edges as bold as print. Grain and weave are mostly fainter."""
        free, rim = _in_cells(self._free) // 255, 2 * round(0.06 * self._height / CELL) + 1
        claimed = self._edges[free == 0]
        boldest = np.sort(claimed, kind="stable")[len(claimed) * 97 // 100] if claimed.size else 0
        bold = self._edges > max(FAINTEST_PRINT, SHARE_OF_PRINT * boldest)
        busy = bold * cv2.erode(free, np.ones((max(3, rim),) * 2))
        _, labels, boxes, _ = cv2.connectedComponentsWithStats(cv2.dilate(busy, np.ones((5, 5))))
        cells = np.bincount(labels[busy > 0], minlength=len(boxes))
        wide = boxes[:, 2:4].min(axis=1) > 6
        large = cells * CELL**2 > max(min(0.025 * self._height, 5) * self._height, 300)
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


def _in_cells(mask: Array) -> Array:
    height, width = (max(1, length // CELL) for length in mask.shape)
    return shrunk(mask[: height * CELL, : width * CELL], (width, height))


def in_grey(picture: Array) -> Array:
    return cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
