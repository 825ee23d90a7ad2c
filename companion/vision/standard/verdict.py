"""Decides whether a card may be named. A wrong name is far worse than none."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

import cv2
import numpy as np

from companion.vision.detection import Detection, Point
from companion.vision.network import Floats
from companion.vision.standard.cards import Card, outline
from companion.vision.standard.indices import SUITS, Index
from companion.vision.standard.letters import LETTERS, UNKNOWN, Language, languages_with, rank_of

SHARPNESSES, SURE = (0.2, 0.22, 0.27, 0.3), (0.995, 0.98, 0.98, 0.95)
"""The confidence that a name takes: more, the more blurred its indices are."""
BLURRED, LEFT_BY_BLUR = 0.27, ("3", "1")
"""A 5, an 8 or a J that has lost its thin strokes looks just like one of these."""
BEYOND_DOUBT = 0.99
CARD_LIKE = 0.9
LIKE_SIZE = 1.4
USUAL_LETTERS = np.array([0.2 if letter == UNKNOWN else 1 for letter in LETTERS], np.float32)
"""Unknown letters are much rarer on a table than in training."""
MIN_IN_VIEW = 1 / 3
"""A card with less than this in the picture lies beside the tray, not in it."""


def detections(cards: list[Card], picture_shape: tuple[int, ...]) -> list[Detection]:
    """Each card by what is printed on it, such as "DH"."""
    seen = [(card, detection) for card in cards if (detection := _judge(card, picture_shape))]
    real = [
        detection
        for card, detection in seen
        if len(card) > 1 or not any(_is_artwork(card[0], *other) for other in seen if other[0] is not card)
    ]
    return [replace(each, card=None) if _is_doubtful_twin(each, real) else each for each in real]


def translated(printed: list[Detection], languages: Sequence[Language]) -> list[Detection]:
    """Each card by its id. A V is a French jack or a Dutch queen, which the other courts may settle."""
    fitting = languages_with(each.card[:-1] for each in printed if each.card)
    likely = [language for language in languages if language in fitting] or languages
    named = []
    for each in printed:
        rank = each.card and rank_of(each.card[:-1], likely)
        card = rank + each.card[-1] if each.card and rank else None
        named.append(replace(each, card=card, needs_language=bool(each.card and not card)))
    return named


def _is_doubtful_twin(detection: Detection, everything: list[Detection]) -> bool:
    """A name that is already on the table is more often a misreading than a second deck."""
    surest = max(other.confidence for other in everything if other.card == detection.card)
    return detection.confidence < min(surest, BEYOND_DOUBT)


def _is_artwork(lone: Index, card: Card, detection: Detection) -> bool:
    """A court's figure can mimic an index. A true one on top of a card is clear, and as large as its own."""
    if len(card) == 1 and card[0].confidence <= lone.confidence:
        return False
    centre = lone.pose.centre
    depth = cv2.pointPolygonTest(np.array(detection.corners, np.float32), (centre.real, centre.imag), True)
    if depth < 0.25 * card[0].pose.size:
        return False
    odd_size = not 1 / LIKE_SIZE < lone.pose.size / card[0].pose.size < LIKE_SIZE
    return odd_size or (len(card) > 1 and lone.confidence < BEYOND_DOUBT)


def _judge(card: Card, picture_shape: tuple[int, ...]) -> Detection | None:
    """None for marks that may not be a card at all."""
    if 1 - np.prod([1 - index.presence for index in card]) < CARD_LIKE:
        return None
    presence = max(index.presence for index in card)  # Two doubtful marks make no sure one.
    letters = _pooled([index.letters for index in card], USUAL_LETTERS)
    suits = _pooled([index.suits for index in card])
    confidence = presence * float(letters.max() * suits.max())
    corners = outline(card)
    letter, sharpness = LETTERS[letters.argmax()], max(index.sharpness for index in card)
    sure = inf if letter in LEFT_BY_BLUR and sharpness < BLURRED else np.interp(sharpness, SHARPNESSES, SURE)
    if letter == "1" and len(card) == 1:  # Any bare stroke is like it.
        sure = max(sure, BEYOND_DOUBT)
    named = letter != UNKNOWN and confidence >= sure and _share_in_view(corners, picture_shape) >= MIN_IN_VIEW
    return Detection(letter + SUITS[suits.argmax()] if named else None, confidence, corners)


def _pooled(opinions: list[Floats], prior: Floats | float = 1) -> Floats:
    """Corners share their print and their light, and so their mistakes: four count as two witnesses."""
    evidence = np.log(np.array(opinions) + 1e-4).sum(axis=0) / len(opinions) ** 0.5
    weights: Floats = prior * np.exp(evidence - evidence.max())
    weights /= weights.sum()
    return weights


def _share_in_view(corners: tuple[Point, ...], picture_shape: tuple[int, ...]) -> float:
    height, width = picture_shape
    frame = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    card = cv2.convexHull(np.array(corners, np.float32))
    return cv2.intersectConvexConvex(card, frame)[0] / max(1, cv2.contourArea(card))
