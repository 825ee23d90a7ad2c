"""Finding cards that have no clear outline, by small marks that agree on where a card lies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.taught.geometry import UNIT, Array

FEATURE = np.dtype([("place", "<c8"), ("arrow", "<c8"), ("descriptor", "u1", 128)])
"""Points are complex numbers, so that turning and scaling is a product. `arrow` is size and direction."""

FACE_HEIGHT = 176
MOST_PER_FACE, MOST_PER_DECK = 220, 70_000
DIMENSIONS = 40
NEIGHBOURS = 6
MOST_CARDS, MOST_MATCHES_PER_CARD, MOST_PLACES_PER_CARD = 40, 160, 4
_STIFFNESS = np.diag([0, 0.002, 0.015])


def features_in(picture: Array, most: int, mask: Array | None = None) -> Array:
    """The strongest first."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    grey = cv2.convertScaleAbs(grey, alpha=min(4, 240 / (np.percentile(grey[::3, ::3], 99) + 1)))
    points, descriptors = cv2.SIFT.create(most, contrastThreshold=0.03).detectAndCompute(grey, mask)
    features = np.zeros(len(points), FEATURE)
    if points:
        x, y, size, angle = np.array([(*point.pt, point.size, point.angle) for point in points]).T
        features["place"], features["arrow"] = x + 1j * y, size * np.exp(1j * np.radians(angle))
        features["descriptor"] = descriptors
        features = features[np.argsort([-point.response for point in points])]
    return features


def features_of_face(face: Array) -> Array:
    """Measured from the middle of the card, in card heights."""
    width = max(16, round(FACE_HEIGHT * face.shape[1] / face.shape[0]))
    features = features_in(
        cv2.resize(face, (width, FACE_HEIGHT), interpolation=cv2.INTER_AREA), MOST_PER_FACE
    )
    features["place"] = (features["place"] - complex(width - 1, FACE_HEIGHT - 1) / 2) / FACE_HEIGHT
    features["arrow"] /= FACE_HEIGHT
    return features


@dataclass(frozen=True)
class Lead:
    """Marks in the picture that suggest a card, and where its corners would be."""

    card: int
    pose: Array
    marks: Array
    weight: float


class FeatureIndex:
    def __init__(self, features: Sequence[Array], aspects: Sequence[float]) -> None:
        self._aspects = aspects
        features = [each[: MOST_PER_DECK // len(features)] for each in features]
        self._cards = np.repeat(np.arange(len(features)), [len(each) for each in features])
        self._places = np.concatenate([each["place"] for each in features])
        self._arrows = np.concatenate([each["arrow"] for each in features])
        if len(self._cards) <= DIMENSIONS:
            self._tree = None
            return
        stride = 1 + len(self._cards) // 4000
        sample = np.concatenate([_rooted(each[::stride]) for each in features])
        self._axes = np.linalg.eigh(np.cov(sample.T))[1][:, -DIMENSIONS:].astype(np.float32)
        points = np.empty((len(self._cards), DIMENSIONS), np.float32)
        for each, end in zip(features, np.cumsum([len(each) for each in features]), strict=True):
            points[end - len(each) : end] = _rooted(each) @ self._axes
        cv2.setRNGSeed(0)  # The trees are random, and equal pictures should read alike.
        self._tree = cv2.flann.Index(points, {"algorithm": 1, "trees": 2})

    def leads(self, seen: Array) -> list[Lead]:
        """The weightiest first."""
        if self._tree is None or not len(seen):
            return []
        taught, distances = self._tree.knnSearch(
            _rooted(seen) @ self._axes, NEIGHBOURS, params={"checks": 64}
        )
        # Near twins share their marks, so a match need not be unique; but a rare one weighs more.
        close = (distances < 1.6 * distances[:, :1] + 0.01) & (distances < 0.2)
        weights = (1.3 - distances / (distances[:, -1:] + 1e-6))[close]
        marks, taught = seen[np.nonzero(close)[0]], taught[close]
        cards = self._cards.take(taught.astype(np.intp))
        leads: list[Lead] = []
        for card in np.argsort(-np.bincount(cards, weights))[:MOST_CARDS]:
            own = np.flatnonzero(cards == card)
            own = own[np.argsort(-weights[own])[:MOST_MATCHES_PER_CARD]]
            if len(own) >= 3:
                leads += self._agreeing(int(card), marks[own], taught[own], weights[own])
        return sorted(leads, key=lambda lead: -lead.weight)

    def _agreeing(self, card: int, marks: Array, taught: Array, weights: Array) -> Iterator[Lead]:
        """Each match places the whole card; it is backed by the others that fall where it says."""
        there, here = self._places[taught], marks["place"]
        spin = marks["arrow"] / self._arrows[taught]
        apart = there - there[:, None]
        astray = np.abs((here - here[:, None]) / spin[:, None] - apart)
        agree = (astray < 0.03 + 0.2 * np.abs(apart)) & (np.abs(spin / spin[:, None] - 1) < 0.4)
        for _ in range(MOST_PLACES_PER_CARD):
            backing = agree @ weights
            chosen = agree[backing.argmax()] & (weights > 0)
            if len(np.unique(here[chosen])) < 3:
                return
            yield self._lead(card, there[chosen], here[chosen], spin[chosen], weights[chosen])
            weights = weights * ~chosen

    def _lead(self, card: int, there: Array, here: Array, spins: Array, weights: Array) -> Lead:
        """Least squares that shed strays, with only as much slant as the marks are spread enough to show."""
        spin, trust = spins @ weights / weights.sum(), weights
        terms = np.column_stack([there**0, there, there.conj()])
        left = here - spin * there
        for tolerance in 0.05, 0.03, 0.02:
            weighted = terms.conj().T * trust
            shift, turn, slant = np.linalg.solve(weighted @ terms + _STIFFNESS, weighted @ left)
            astray = np.abs((left - terms @ (shift, turn, slant)) / spin)
            trust = weights / (1 + (astray / tolerance) ** 2) ** 2
        corners = (UNIT - 0.5) @ np.array([self._aspects[card], 1j])
        pose = shift + (spin + turn) * corners + slant * corners.conj()
        marks = here[astray <= max(0.04, np.median(astray))]
        return Lead(card, _pairs(pose), _pairs(marks), float((trust + 0.3 * weights).sum()))


def _rooted(features: Array) -> Array:
    """RootSIFT, which suffers less from one strong edge."""
    descriptors = features["descriptor"].astype(np.float32)
    rooted: Array = np.sqrt(descriptors / (descriptors.sum(axis=1, keepdims=True) + 1))
    return rooted


def _pairs(points: Array) -> Array:
    return np.column_stack([points.real, points.imag]).astype(np.float32)
