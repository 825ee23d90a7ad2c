"""One picture as it is being read: its outlines, and what the cards found so far account for."""

import math

import cv2
import numpy as np

from companion.vision.sighting import Picture
from companion.vision.taught.comparing import INSIDE
from companion.vision.taught.features import FEATURE, features_in
from companion.vision.taught.geometry import Array, Pyramid, area, frame, rescaled, shared_area, sides
from companion.vision.taught.look import HALF
from companion.vision.taught.outlines import find_outlines, firmness, open_ends

FIRM = 14
CELL = 8
SHARE_FOR_FEATURES, MOST_FOR_FEATURES = 0.18, 350_000
"""Of the picture's pixels, and in pixels. Features are the slow part."""
CARD_HEIGHT_FOR_FEATURES = 170


class Scene:
    def __init__(self, picture: Picture, *, colour: bool) -> None:
        self.pyramid = Pyramid(picture)
        small, self._shrink = self.pyramid.no_longer_than(900)
        if not colour:
            self.pyramid = Pyramid(in_grey(picture))
        outlines = find_outlines(small)
        steps = [(rescaled(quad, self._shrink), firmness(small, quad)) for quad in outlines.quads]
        self.quads = [quad for quad, step in steps if step >= 3]
        self.firm_quads = [quad for quad, step in steps if step >= FIRM]
        self._edges, self._contours = outlines.edges, outlines.contours
        self._free = np.full(small.shape[:2], 255, np.uint8)
        self._heights: list[float] = []

    def visible_part(self, pose: Array) -> Array:
        """The part of a card there that is in the picture and not known to be another card."""
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        free = cv2.warpPerspective(self._free, self._onto(pose), HALF, flags=flags)
        visible: Array = INSIDE * (cv2.erode(free, np.ones((3, 3))) > 0)
        return visible

    def is_free(self, points: Array) -> bool:
        """Whether most of the ground between these points is still unaccounted for."""
        middle = points.mean(axis=0)
        samples = np.concatenate([middle + reach * (points - middle) for reach in (0.25, 0.55, 0.85)])
        x, y = np.transpose(rescaled(samples, 1 / self._shrink).round().astype(int))
        height, width = self._free.shape
        return bool(self._free[y.clip(0, height - 1), x.clip(0, width - 1)].mean() > 0.6 * 255)

    def shows_a_whole_card(self, pose: Array, evidence: Array) -> bool:
        """Whether the `evidence` for a card at `pose` is within a full outline, which nothing crosses."""
        onto = cv2.getPerspectiveTransform(pose, frame(*HALF))
        for quad in self.firm_quads:
            size, shared = area(quad) / area(pose), shared_area(quad, pose) / area(pose)
            if size > 0.78 and shared > 0.15 and not _is_under_a_neat_row(pose, quad):
                inside = np.zeros_like(evidence)
                corners = cv2.perspectiveTransform(quad[None], onto).clip(-1000, 1000)
                cv2.fillConvexPoly(inside, corners.round().astype(np.int32), (1,))
                if (evidence * inside).sum() > 0.85 * evidence.sum():
                    return True
        return False

    def claim(self, pose: Array, covered: Array) -> None:
        """Marks a card as found, but for its part that is `covered`."""
        contours = cv2.findContours((covered == 0).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[
            0
        ]
        onto = self._onto(pose)
        shapes = [cv2.perspectiveTransform(contour.astype(np.float32), onto) for contour in contours]
        cv2.fillPoly(self._free, [shape.round().astype(np.int32) for shape in shapes], (0,))
        self._heights.append(max(sides(pose)))

    def unexplained_ends(self) -> list[Array]:
        """Open ends, the longest first, in the busy parts that no card accounts for."""
        if not self._busy_regions():
            return []
        free = cv2.erode(self._free, np.ones((7, 7)))
        contours = [each for each in self._contours if free[each[::8, 0, 1], each[::8, 0, 0]].mean() > 60]
        ends = [rescaled(end, self._shrink) for contour in contours for end in open_ends(contour)]
        return sorted(filter(self._may_be_an_end, ends), key=area, reverse=True)

    def unexplained_features(self) -> Array:
        """Features of the busy parts that no card accounts for, at the finest scale that time allows."""
        regions = self._busy_regions()
        if not regions:
            return np.zeros(0, FEATURE)
        allowed = min(SHARE_FOR_FEATURES * self.pyramid.width * self.pyramid.height, MOST_FOR_FEATURES)
        scale = min(1.0, math.sqrt(allowed / sum(width * height for _, _, width, height in regions)))
        if self._heights:
            scale = min(scale, CARD_HEIGHT_FOR_FEATURES / float(np.median(self._heights)))
        return np.concatenate([self._features_of(region, scale) for region in regions])

    def _may_be_an_end(self, end: Array) -> bool:
        in_scale = not self._heights or 0.4 < sides(end)[0] / np.median(self._heights) < 1.4
        return bool(in_scale) and self.is_free(end)

    def _busy_regions(self) -> list[Array]:
        height = float(np.median(self._heights)) / self._shrink if self._heights else 48
        rim = 2 * round(0.06 * height) + 3
        edges = cv2.bitwise_and(self._edges, cv2.erode(self._free, np.ones((rim, rim))))
        busy = (cv2.blur(edges, (CELL, CELL))[CELL // 2 :: CELL, CELL // 2 :: CELL] > 12).astype(np.uint8)
        if not busy.any():
            return []
        _, labels, boxes, _ = cv2.connectedComponentsWithStats(cv2.dilate(busy, np.ones((3, 3))))
        cells = np.bincount(labels[busy > 0], minlength=len(boxes))
        wide = boxes[:, 2:4].min(axis=1) > 3
        return list(boxes[wide & (cells * CELL**2 > max(0.04 * height**2, 600)), :4] * CELL * self._shrink)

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


def _is_under_a_neat_row(pose: Array, quad: Array) -> bool:
    """Whether the outline holds more than this card: a mat, or a row or column that it begins."""
    size, inside = area(quad) / area(pose), shared_area(quad, pose) > 0.85 * area(pose)
    gaps = np.linalg.norm(quad[:, None] - pose, axis=2).min(axis=0)
    at_one_end = (gaps < 0.1 * min(sides(pose))).sum() >= 2
    return inside and (size > 2 or (size > 1.15 and bool(at_one_end)))


def in_grey(picture: Array) -> Array:
    return cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
