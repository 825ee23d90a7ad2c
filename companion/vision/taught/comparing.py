"""How well a taught card, lined up, accounts for the one on the table. All maps are at half size."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from companion.vision.taught.geometry import Array
from companion.vision.taught.look import HALF, SIZE, Look, shrunk

INSIDE = np.pad(np.ones((HALF[1] - 4, HALF[0] - 4), np.float32), 2)
"""All of a card but its rim."""
TRUST = np.pad(np.ones((HALF[1] - 10, HALF[0] - 10), np.float32), 5, mode="linear_ramp") ** 2
"""Less towards the rim, where a bowed or roughly outlined card lets the table in."""

_FORGIVING = np.pad(np.ones((HALF[1] - 14, HALF[0] - 14), np.float32), 7, "linear_ramp", end_values=0.5)
_CORE = np.pad(np.ones((HALF[1] - 14, HALF[0] - 14), np.float32), 7)

SPOT, NEIGHBOURHOOD = (7, 7), (19, 19)

# Cards differ in three ways, which are weighed apart: shape, depth of ink and hue.
_TONES_TO_WAYS = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 1)], np.float32)
_NOISE = np.tile(np.array([0.05, 0.1, 0.04], np.float32) ** 2, (HALF[1], HALF[0], 1))


class Comparison:
    def __init__(self, seen: Look, taught: Look, visible: Array) -> None:
        self.seen, self.taught, self.visible = seen, taught, visible
        self._weights = weights = visible * TRUST
        self.detail = taught.detail_as_soft_as(seen)
        self._seen_energy = seen.energy * weights
        self._taught_energy = shrunk(self.detail * self.detail) * weights
        self.agreement = shrunk(seen.detail * self.detail) * weights
        seen_total, taught_total = float(self._seen_energy.sum()), float(self._taught_energy.sum())
        self.likeness: float = float(self.agreement.sum()) / (seen_total * taught_total + 1e-4) ** 0.5
        self.contrast: float = ((seen_total + 1e-3) / (taught_total + 1e-3)) ** 0.5

    @cached_property
    def misfit(self) -> Array:
        """From 0 where the two show the same shapes, or none, to about 1 where they are unrelated."""
        both = self._seen_energy + self._gain**2 * self._taught_energy
        floor = 0.25 * float(both.sum() / (self.visible.sum() + 1)) + 0.03**2
        unshared = both - 2 * self._gain * self.agreement
        misfit: Array = cv2.blur(unshared, SPOT) / (cv2.blur(both, SPOT) + floor)
        return misfit

    def likeness_in(self, mask: Array) -> float:
        seen, taught, shared = (
            np.vdot(mask, each) for each in (self._seen_energy, self._taught_energy, self.agreement)
        )
        return float(shared / (seen * taught + 0.01) ** 0.5)

    @cached_property
    def worst_misfit(self) -> float:
        """Less counts near the rim, and beside a card on top, whose sleeve or shadow may reach further."""
        away_from_covers = cv2.erode(np.maximum(self.visible, 1 - _CORE), np.ones((9, 9)))
        return float((self.misfit * np.minimum(_FORGIVING, 0.7 + 0.3 * away_from_covers)).max())

    @cached_property
    def contradiction(self) -> tuple[float, float]:
        """How far the two disagree where both have ink: at the worst spot, and as a rule.

        Glare takes ink away and a shadow adds it, but only another card puts a 3 in place of an 8.
        """
        maps = self._seen_energy, self._taught_energy, self.agreement
        seen, taught, shared = (cv2.blur(each, (5, 5)) for each in maps)
        both = np.sqrt(np.abs(seen * taught))
        floor = 0.15 * float(np.vdot(both, both) / (both.sum() + 1e-6)) + 0.02**2
        disagreement = (both - shared) / (both + floor)
        balance = (seen + 1e-9) / (taught * self.contrast**2 + 1e-9)
        telling = (balance > 0.25) & (balance < 4) & (cv2.erode(self.visible, np.ones((7, 7))) > 0)
        strong = disagreement[both > 2 * floor]
        return float((disagreement * telling).max()), float(np.median(strong)) if strong.size else 1.0

    @cached_property
    def hue_error(self) -> float:
        """The colour that is left unexplained, as a share of all the colour and some of the darkness."""
        seen, taught, shared = self._tone_sums
        gain = self._tone_gains[1]
        both = seen[1:].sum() + gain**2 * taught[1:].sum()
        return float((both - 2 * gain * shared[1:].sum()) / (both + 0.7 * seen[0] + 1e-3))

    @cached_property
    def shade_error(self) -> float:
        """The same for the depth of the ink. A dark card is forgiven some: its paper is hard to find."""
        seen, taught = (
            self.seen.soft_tones[..., 0].ravel(),
            (self.taught.soft_tones[..., 0] * self._gain).ravel(),
        )
        weighted = self._inked * taught
        unexplained = 1 - (weighted @ seen) ** 2 / (
            (weighted @ taught) * (self._inked @ (seen * seen)) + 1e-6
        )
        return float(unexplained - 0.6 * self.taught.soft_tones[..., 0].mean())

    @cached_property
    def expected(self) -> tuple[Array, Array]:
        """The detail and tones that the taught card would show in the seen one's light."""
        return self.detail * cv2.resize(self._gain, SIZE), self.expected_tones

    @cached_property
    def expected_tones(self) -> Array:
        dark, hue = self._tone_gains
        return cv2.transform(self.taught.soft_tones, np.diag([dark, hue, hue]))

    @cached_property
    def strength(self) -> Array:
        return _energies(*self.expected)

    @cached_property
    def error(self) -> Array:
        detail, tones = self.expected
        return _energies(self.seen.detail - detail, self.seen.soft_tones - tones)

    @cached_property
    def _gain(self) -> Array:
        """Glare and focus change the contrast from place to place, but only so far."""
        prior = 0.02**2
        seen, taught = (cv2.blur(each, NEIGHBOURHOOD) for each in (self._seen_energy, self._taught_energy))
        gain = np.sqrt((seen + prior * self.contrast**2) / (taught + prior))
        clipped: Array = np.clip(gain, 0.5 * self.contrast, 1.5 * self.contrast)
        return clipped

    @cached_property
    def _inked(self) -> Array:
        """Weights that leave out bare paper, and stains of light or shadow far from any line."""
        darker = np.maximum(self.seen.soft_tones[..., 0], self.taught.soft_tones[..., 0])
        lines = cv2.blur(self.agreement, (11, 11))
        near = np.clip(lines / (0.15 * lines.max() + 1e-9), 0.02, 1)
        weights: Array = (self._weights * near * np.clip(8 * darker - 0.4, 0.05, 1)).ravel()
        return weights

    @cached_property
    def _tone_sums(self) -> Array:
        seen, taught = self.seen.soft_tones.reshape(-1, 3), self.taught.soft_tones.reshape(-1, 3)
        return np.array([self._inked @ (a * b) for a, b in ((seen, seen), (taught, taught), (seen, taught))])

    @cached_property
    def _tone_gains(self) -> tuple[float, float]:
        """Cameras differ in contrast and in saturation."""
        _, taught, shared = self._tone_sums
        dark = float((shared[0] + 1e-3) / (taught[0] + 1e-3))
        dark = (max(dark, 0) * self.contrast) ** 0.5
        hue = float((shared[1:].sum() + 0.01 * dark) / (taught[1:].sum() + 0.01))
        return dark, min(max(hue, 0.55 * dark), 2.2 * dark)


def _energies(detail: Array, tones: Array) -> Array:
    energies = cv2.transform(tones * tones, _TONES_TO_WAYS)
    energies[..., 0] = shrunk(detail * detail)
    return cv2.blur(energies, (3, 3))


@dataclass(frozen=True)
class Duel:
    """What the table says at the places where two taught cards differ."""

    pro: float
    con: float
    con_by_shape: float
    """The part of `con` that no trick of the light explains."""
    at_stake: float
    """What `pro` would be if the first card were there exactly as taught."""


def duel(one: Comparison, other: Comparison, where: Array) -> Duel:
    (detail, tones), (other_detail, other_tones) = one.expected, other.expected
    difference = _energies(detail - other_detail, tones - other_tones)
    # Two photos of the same ink never agree exactly, so only a difference that is large for its place counts.
    strength = one.strength + other.strength
    share = difference / (strength + _NOISE)
    trust = cv2.merge([where * TRUST] * 3)
    # Between clean scans of near twins, much less will do than between photos.
    usual = float(np.vdot(np.minimum(share, 0.12), strength * trust) / (np.vdot(strength, trust) + 1e-6))
    weights = (np.clip(0.6 * share / min(0.12, 0.02 + 6 * usual) - 0.6, 0, 1) * trust).ravel()
    lead = (other.error - one.error).ravel()
    against = cv2.sumElems((weights * np.maximum(-lead, 0)).reshape(difference.shape))
    pro = float(weights @ np.maximum(lead, 0))
    return Duel(pro, sum(against), against[0], float(weights @ difference.ravel()))
