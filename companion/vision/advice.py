"""A test read, and what is wrong with the camera's picture, for someone who is setting it up."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, cast

import cv2
import numpy as np

from companion.text.translation import N_, gettext
from companion.vision.detection import CardReader, Detection, Picture

Advice = Literal["mirrored", "too dark", "too bright", "blurred", "glare", "too far", "language", "unnamed"]

FIXES: dict[Advice, str] = {
    "mirrored": N_("The picture is mirrored. Turn off the camera's mirror or selfie setting."),
    "too dark": N_("Too dark. Uncover the lens or add light from the side, then settle and lock again."),
    "too bright": N_("Too bright. Dim or move the lamp, then settle and lock again with cards in view."),
    "blurred": N_(
        "Blurred or shaken. Steady the camera and wipe the lens, then settle and lock again; "
        "if that fails, raise the camera."
    ),
    "glare": N_("Glare. Move or shade the lamp, so that it is not mirrored in the cards or the tray."),
    "too far": N_("Too far. Bring the camera closer, so that the cards look larger."),
    "language": N_("A card's letter is ambiguous, or not of the language that is set: see Menu, Decks."),
    "unnamed": N_(
        "Not every card can be named. Lay them apart and face up, and check that they are of this deck."
    ),
}

WORKING_SIDE = 960
DIMMEST_PAPER = 80
PALEST_TABLE = 170
SOFTEST_EDGE = 0.46
"""The steepest edges' rise over two pixels, as a share of their whole height."""
FAINTEST_EDGE = 30
BURNT_OUT = 252
MIN_CARD = 110
"""In pixels, along the card's long side."""


@dataclass(frozen=True)
class TestRead:
    detections: list[Detection]
    advice: list[Advice]

    @property
    def named(self) -> list[str]:
        return _named(self.detections)

    @property
    def fixes(self) -> list[str]:
        return [gettext(FIXES[each]) for each in self.advice]

    @property
    def all_is_well(self) -> bool:
        return bool(self.named) and not self.advice


def try_reading(picture: Picture, reader: CardReader) -> TestRead:
    detections = reader.read(picture)
    named = len(_named(detections))
    if len(_named(reader.read(cast(Picture, cv2.flip(picture, 1))))) > 1.5 * named:
        return TestRead(detections, ["mirrored"])
    advice = advise(picture, detections)
    if any(seen.needs_language for seen in detections):
        advice.append("language")
    return TestRead(detections, advice or (["unnamed"] if named < len(detections) else []))


def advise(picture: Picture, detections: Sequence[Detection]) -> list[Advice]:
    """What is wrong with the picture. Have a card or two in view: a bare black mat looks like darkness."""
    scale = min(1, WORKING_SIDE / max(picture.shape[:2]))
    size = [max(1, round(side * scale)) for side in picture.shape[1::-1]]
    grey = cast(
        Picture, cv2.cvtColor(cv2.resize(picture, size, interpolation=cv2.INTER_AREA), cv2.COLOR_BGR2GRAY)
    )
    cards = [
        cv2.fillConvexPoly(
            np.zeros_like(grey), np.rint(np.multiply(seen.corners, scale)).astype(np.int32), (1,)
        )
        > 0
        for seen in detections
    ]
    dark = bool(np.percentile(grey, 99.5) < DIMMEST_PAPER)
    bright = _is_burnt_out(grey, cards, all_named=0 < len(_named(detections)) == len(detections))
    found: dict[Advice, bool] = {
        "too dark": dark,
        "too bright": bright,
        "blurred": not dark and _is_blurred(grey),
        "glare": not bright and _has_glare(grey, cards),
        "too far": bool(detections) and bool(np.median([_length(seen) for seen in detections]) < MIN_CARD),
    }
    return [advice for advice, applies in found.items() if applies]


def _named(detections: Sequence[Detection]) -> list[str]:
    return [seen.card for seen in detections if seen.card]


def _is_blurred(grey: Picture) -> bool:
    """Shaking blurs one way only, so each of four is tried. A bare tray has no edges, and is not blurred."""
    for step in (1, 0), (0, 1), (1, 1), (1, -1):
        rise, height = (cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, _line(step, reach)) for reach in (1, 9))
        tallest = np.percentile(height[::2, ::2], 99.5)
        if tallest > FAINTEST_EDGE and np.percentile(rise[::2, ::2], 99.9) < SOFTEST_EDGE * tallest:
            return True
    return False


def _line(step: tuple[int, int], reach: int) -> np.ndarray:
    ends = [(reach + way * step[0], reach + way * step[1]) for way in (-reach, reach)]
    return cv2.line(np.zeros((2 * reach + 1,) * 2, np.uint8), ends[0], ends[1], (1,))


def _is_burnt_out(grey: Picture, cards: Sequence[np.ndarray], all_named: bool) -> bool:
    """Pure white paper does no harm by itself, on a table that is not washed out too."""
    burnt = grey >= BURNT_OUT
    on_cards = burnt[np.any(cards, axis=0)] if cards else np.zeros(0)
    widely = on_cards.mean() > 0.4 if on_cards.size else burnt.mean() > 0.03
    return bool(widely and (not all_named or np.median(grey) > PALEST_TABLE))


def _has_glare(grey: Picture, cards: Sequence[np.ndarray]) -> bool:
    """Burnt-out table, or a burnt-out patch on a card whose paper is otherwise darker."""
    on_the_table = (grey >= BURNT_OUT) & ~np.any(cards, axis=0)
    return bool(on_the_table.mean() > 0.01) or any(
        _has_a_hot_spot(grey[card]) for card in cards if card.any()
    )


def _has_a_hot_spot(card: Picture) -> bool:
    return bool(np.percentile(card, 95) >= BURNT_OUT and np.median(card) < BURNT_OUT - 15)


def _length(detection: Detection) -> float:
    first, second, third, _ = np.array(detection.corners)
    return float(max(np.linalg.norm(first - second), np.linalg.norm(second - third)))
