"""Decides whether a card may be named. A wrong name is far worse than none."""

import cv2
import numpy as np

from companion.vision.sighting import Point, Sighting
from companion.vision.standard.cards import Card, outline
from companion.vision.standard.indices import RANKS, SUITS, Floats

SURE = 0.95
CARD_LIKE = 0.9
LEAST_IN_VIEW = 1 / 3
"""A card with less than this in the picture lies beside the tray, not in it."""


def sighting(card: Card, picture_shape: tuple[int, ...]) -> Sighting | None:
    """None for marks that may not be a card at all."""
    presence = 1 - float(np.prod([1 - index.presence for index in card]))
    if presence < CARD_LIKE:
        return None
    ranks = _pooled([index.ranks for index in card])
    suits = _pooled([index.suits for index in card])
    confidence = presence * float(ranks.max() * suits.max())
    corners = outline(card)
    named = confidence >= SURE and _share_in_view(corners, picture_shape) >= LEAST_IN_VIEW
    return Sighting(RANKS[ranks.argmax()] + SUITS[suits.argmax()] if named else None, confidence, corners)


def _pooled(opinions: list[Floats]) -> Floats:
    """Corners share their print and their light, and so their mistakes: four count as two witnesses."""
    evidence = np.log(np.array(opinions) + 1e-4).sum(axis=0) / len(opinions) ** 0.5
    weights: Floats = np.exp(evidence - evidence.max())
    weights /= weights.sum()
    return weights


def _share_in_view(corners: tuple[Point, ...], picture_shape: tuple[int, ...]) -> float:
    height, width = picture_shape
    frame = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    card = np.array(corners, np.float32)
    return cv2.intersectConvexConvex(card, frame)[0] / cv2.contourArea(card)
