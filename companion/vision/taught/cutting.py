"""Cutting cards out of the pictures that a deck is taught from."""

from itertools import combinations

import cv2
import numpy as np

from companion.vision.detection import Picture
from companion.vision.taught.geometry import (
    UNIT,
    Array,
    Pyramid,
    area,
    aspect,
    frame,
    is_card_shaped,
    rescaled,
    shared_area,
    sides,
    within,
)
from companion.vision.taught.lines import quads_from_lines
from companion.vision.taught.outlines import find_quads, firmness

TALLEST_FACE = 640


def cut_out(picture: Picture) -> list[Picture]:
    """The upright face of each card that lies by itself in the tray, in reading order."""
    pyramid = Pyramid(picture)
    quads = [quad for quad in _card_like(pyramid) if not _meets_frame(quad, pyramid)]
    cards = _outermost([quad for quad in quads if not _holds_cards(quad, quads, picture.size / 3)])
    cards = [quad for quad in cards if area(quad) > 0.5 * max(map(area, cards))]
    traced = [quad for quad in _traced(pyramid) if not _meets_frame(quad, pyramid)]
    if (
        len(cards) <= 1
        and traced
        and _lies_inside(cards, traced[0])
        and not _holds_cards(traced[0], traced, picture.size / 3)
    ):
        cards = traced[:1]  # The outline was of a panel or a shadow on it.
    usual = np.median([area(quad) for quad in cards] or 1)
    missed = [quad for quad in traced if 0.85 < area(quad) / usual < 1.45]
    return [_face(pyramid, quad) for quad in _in_reading_order(_outermost(cards + missed))]


def the_card_in(picture: Picture) -> Picture:
    """The upright face in a photo or scan of one card. Failing an outline, the whole picture."""
    pyramid = Pyramid(picture)
    whole = frame(pyramid.width, pyramid.height)
    quads = [quad for quad in _card_like(pyramid) if area(quad) > 0.015 * area(whole)]
    clear = [quad for quad in quads if not _meets_frame(quad, pyramid) or area(quad) > 0.7 * area(whole)]
    if _is_a_cameras(min(picture.shape[:2]) / max(picture.shape[:2])) and not _has_a_card(clear, whole):
        clear = [quad for quad in _traced(pyramid) if not _meets_frame(quad, pyramid)] + clear
    if clear:
        card = max(_outermost(clear), key=lambda quad: area(quad) * _centrality(quad, whole))
        if not _is_printed_on_a_scan(card, pyramid):
            return _face(pyramid, card)
    return _face(pyramid, whole if pyramid.height >= pyramid.width else np.roll(whole, 1, axis=0))


def is_uncut(face: Picture, photo: Picture) -> bool:
    """Whether `the_card_in` found no outline in a camera's photo, so that the face has table around it."""
    face_shape, photo_shape = (min(each.shape[:2]) / max(each.shape[:2]) for each in (face, photo))
    return abs(face_shape - photo_shape) < 0.002 and _is_a_cameras(photo_shape)


def _card_like(pyramid: Pyramid) -> list[Array]:
    small, shrink = pyramid.overview(max(pyramid.width, pyramid.height))
    outlined = find_quads(small, "quick", "full", "thorough")
    shapes = [quad for quad in outlined if is_card_shaped(quad) and _is_nearly_a_rectangle(quad)]
    steps = [firmness(small, quad) for quad in shapes]
    least = max(4, min(25, 0.35 * max(steps, default=0)))
    # Of two outlines of one card the outer is the better, unless it owes its size to a shadow.
    merits = [
        (area(quad) * _squareness(quad)) ** 3 * step**0.6 for quad, step in zip(shapes, steps, strict=True)
    ]
    return [rescaled(shapes[index], shrink) for index in np.argsort(merits)[::-1] if steps[index] >= least]


def _traced(pyramid: Pyramid) -> list[Array]:
    """Card shapes with four straight sides, the largest first."""
    small, shrink = pyramid.overview(max(pyramid.width, pyramid.height))
    quads = [
        quad for quad in quads_from_lines(small) if is_card_shaped(quad) and _is_nearly_a_rectangle(quad)
    ]
    return [
        rescaled(quad, shrink)
        for quad in sorted(quads, key=lambda quad: -area(quad) * _squareness(quad) ** 5)
    ]


def _lies_inside(quads: list[Array], other: Array) -> bool:
    return all(0.5 * area(other) > area(quad) < 1.1 * shared_area(quad, other) for quad in quads)


def _has_a_card(quads: list[Array], whole: Array) -> bool:
    """Whether the largest outline is in a card's proportions, and in the middle of the picture."""
    largest = max(quads, key=area, default=None)
    return (
        largest is not None
        and aspect(largest) < 0.76
        and cv2.pointPolygonTest(largest, whole.mean(axis=0).tolist(), False) > 0
    )


def _is_nearly_a_rectangle(quad: Array) -> bool:
    """Cards are taught from above, which tells them from diamonds and from shadows."""
    return _squareness(quad) > 0.8 and aspect(quad) > 0.45


def _squareness(quad: Array) -> float:
    width, height = cv2.minAreaRect(quad)[1]
    return area(quad) / (width * height)


def _meets_frame(quad: Array, pyramid: Pyramid) -> bool:
    size = np.array([pyramid.width, pyramid.height])
    at_edge = (quad < 0.004 * size) | (quad > 0.996 * size - 1)
    return int(at_edge.any(axis=1).sum()) >= 2


def _centrality(quad: Array, whole: Array) -> float:
    return float(np.exp(-4 * (((quad.mean(axis=0) - whole.mean(axis=0)) / whole[2]) ** 2).sum()))


def _outermost(best_first: list[Array]) -> list[Array]:
    kept: list[Array] = []
    for quad in best_first:
        if all(shared_area(quad, other) < 0.3 * min(area(quad), area(other)) for other in kept):
            kept.append(quad)
    return kept


def _holds_cards(quad: Array, quads: list[Array], picture_area: float) -> bool:
    """Whether this is no card but a group of them, a mat or the tray itself."""
    upon = _outermost(
        [
            other
            for other in quads
            if 0.015 < area(other) / area(quad) < 0.5
            and shared_area(other, quad) > 0.85 * area(other)
            and 0.55 < aspect(other) < 0.8
        ]
    )
    two_alike = any(
        0.88 < area(one) / area(other) < 1.14 and abs(aspect(one) - aspect(other)) < 0.06
        for one, other in combinations(upon, 2)
        if area(one) > 0.06 * area(quad)
    )
    # A panel that is printed on a card spans most of its width.
    loose = any(sides(other)[1] < 0.65 * sides(quad)[0] for other in upon)
    return two_alike or (loose and area(quad) > 0.3 * picture_area)


def _in_reading_order(quads: list[Array]) -> list[Array]:
    waiting, ordered = sorted(quads, key=lambda quad: quad[:, 1].mean()), []
    while waiting:
        foot = waiting[0][:, 1].max()
        row = [quad for quad in waiting if quad[:, 1].mean() <= foot]
        ordered += sorted(row, key=lambda quad: quad[:, 0].mean())
        waiting = waiting[len(row) :]
    return ordered


def _is_printed_on_a_scan(quad: Array, pyramid: Pyramid) -> bool:
    """Whether the picture is a card with no margin, and `quad` a frame, panel or pip printed on it."""
    size = np.array([pyramid.width, pyramid.height])
    shape, share = size.min() / size.max(), area(quad) / size.prod()
    if not 0.5 < shape < 0.8:
        return False
    if share < 0.1 and aspect(quad) > 0.8 and _has_print_around(quad, pyramid):
        return True
    if _is_a_cameras(shape) and share < 0.6:
        return False
    spans = np.abs(np.roll(quad, -1, axis=0) - quad)
    square_on = bool((spans.min(axis=1) < 0.04 * spans.max(axis=1)).all())
    across, along = np.abs(quad.mean(axis=0) / size - 0.5)[np.argsort(size)]
    is_a_panel = (
        square_on and across < 0.03 and along > 0.06 and np.ptp(quad[:, size.argmin()]) > 0.65 * size.min()
    )
    return bool(is_a_panel or ((square_on or share < 0.15) and _lies_on_paper(quad, pyramid)))


def _is_a_cameras(shape: float) -> bool:
    return min(abs(shape - 3 / 4), abs(shape - 9 / 16)) < 0.004


def _lies_on_paper(quad: Array, pyramid: Pyramid) -> bool:
    whiteness = pyramid.cut(within(quad, UNIT * 1.1 - 0.05), (66, 66)).min(axis=2)
    rim = np.concatenate([whiteness[0], whiteness[-1], whiteness[:, 0], whiteness[:, -1]])
    return bool(np.median(rim) > 0.9 * np.percentile(whiteness[6:-6, 6:-6], 95))


def _has_print_around(quad: Array, pyramid: Pyramid) -> bool:
    """Whether the picture is mostly pale, with much more ink on it than that. A table seldom is both."""
    whiteness = pyramid.cut(frame(pyramid.width, pyramid.height), (66, 66)).min(axis=2)
    usual, palest = np.percentile(whiteness, (50, 97))
    inked = (whiteness < 0.5 * usual).mean() * pyramid.width * pyramid.height
    return bool(usual > 0.7 * palest and inked > 2 * area(quad))


def _face(pyramid: Pyramid, quad: Array) -> Picture:
    height = min(max(sum(sides(quad)[1::2]) / 2, 64), TALLEST_FACE)
    width = max(16, height * aspect(quad))
    return pyramid.cut(quad, (round(width), round(height)))
