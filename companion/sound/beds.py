"""The sound of each place, as a loop that has no seam."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.random import Generator

from companion.sound.samples import Samples
from companion.sound.synthesis import (
    Wave,
    at_level,
    chime,
    noise,
    placed,
    scattered,
    struck,
    swell,
    times,
    together,
    tone,
)

LOOP = 20.0
LEVEL = -32
"""In dB of full scale, RMS: some 15 under the voice."""


@lru_cache(maxsize=3)
def bed(place: str) -> Samples:
    return at_level(BEDS[place](np.random.default_rng(list(place.encode()))), LEVEL)


def _wind(chance: Generator, low: float, high: float, depth: float = 0.9) -> Wave:
    return noise(chance, LOOP, low, high) * swell(LOOP, 2, 3, 5, depth=depth)


def _fire(chance: Generator, crackles: int) -> Wave:
    def crack() -> Wave:
        return struck(noise(chance, 0.05, 1200, 6000), chance.uniform(0.002, 0.008), attack=0.0003)

    return noise(chance, LOOP, 60, 260) * swell(LOOP, 7, 13, 31) + 9 * scattered(
        chance, LOOP, crackles, crack
    )


def _drips(chance: Generator, count: int, pitch: float, ring: float) -> Wave:
    def drip() -> Wave:
        rising = pitch * chance.uniform(0.7, 1.4) * (1 + 0.5 * np.minimum(times(6 * ring) / 0.05, 1))
        return struck(tone(6 * ring, rising), ring)

    return scattered(chance, LOOP, count, drip)


def _drone(*pitches: float) -> Wave:
    """Each pitch must make whole cycles in the loop."""
    return together(tone(LOOP, pitch) * swell(LOOP, place + 1) for place, pitch in enumerate(pitches))


def _beats(every: float, pitch: float, ring: float) -> Wave:
    beat = chime(min(1.9, 5 * ring), pitch, ring, ((1, 1), (2, 0.6), (3.1, 0.3)))
    return placed(LOOP, ((start, beat) for start in np.arange(0, LOOP, every)))


def _inn(chance: Generator) -> Wave:
    """Rain on the roof, and a low fire."""
    rain = noise(chance, LOOP, 700, 5500) * swell(LOOP, 1, 4, depth=0.3) + 2.5 * _drips(
        chance, 260, 1900, 0.006
    )
    return rain + 0.5 * _fire(chance, 25)


def _thicket(chance: Generator) -> Wave:
    """Leaves, and a bird that practises."""

    def call() -> Wave:
        pitch = chance.uniform(2200, 3200)
        notes = [
            struck(tone(0.16, pitch * step * (1 + 0.8 * times(0.16))), 0.05, 0.02) for step in (1, 0.84, 1.12)
        ]
        return np.concatenate(notes[: chance.integers(2, 4)])

    return 0.8 * _wind(chance, 900, 4000) + _wind(chance, 150, 500) + 5 * scattered(chance, LOOP, 6, call)


def _mire(chance: Generator) -> Wave:
    """Bubbles and frogs."""

    def croak() -> Wave:
        throat = tone(0.4, chance.uniform(280, 420)) * np.maximum(tone(0.4, chance.uniform(22, 34)), 0) ** 2
        return struck(throat, 0.25, attack=0.05)

    return (
        _wind(chance, 90, 380, 0.5)
        + 6 * _drips(chance, 34, 330, 0.03)
        + 7 * scattered(chance, LOOP, 12, croak)
    )


def _gorge(chance: Generator) -> Wave:
    """Wind in the roots, and one slow beat from below."""
    return _wind(chance, 260, 420) + 0.35 * _drone(110, 165, 220.5) + 7 * _beats(LOOP, 62, 0.4)


def _heart(chance: Generator) -> Wave:
    return 0.3 * _wind(chance, 300, 1500) + 0.6 * _drone(131, 196, 262.5, 330) + 5 * _beats(2, 66, 0.14)


def _flight(chance: Generator) -> Wave:
    """A gale, and running."""
    return noise(chance, LOOP, 250, 2200) * swell(LOOP, 7, 11, depth=0.9) + 4 * _beats(0.4, 95, 0.05)


def _ferry(chance: Generator) -> Wave:
    """The pyre, by the river."""
    return _fire(chance, 240) + 0.45 * _wind(chance, 400, 1500, 0.3)


def _feast(chance: Generator) -> Wave:
    """A night under the beeches. It is even, so that nothing in it can be taken for a signal."""
    crickets = tone(LOOP, 4200) * np.maximum(tone(LOOP, 26), 0) * np.maximum(tone(LOOP, 1.5), 0) ** 2
    return together((_wind(chance, 120, 600, 0.4), 0.5 * _drone(146.5, 155.5), 0.7 * crickets))


def _prison(chance: Generator) -> Wave:
    """A hum, a drip, and somebody tapping on a pipe."""
    tap = chime(0.6, 520, 0.09, ((1, 1), (2.76, 0.6), (5.4, 0.3)))
    taps = placed(LOOP, ((start, tap) for start in (4, 4.4, 4.8, 13, 13.7)))
    return (
        0.7 * _wind(chance, 70, 300, 0.3)
        + 0.45 * _drone(100, 150, 200)
        + 5 * _drips(chance, 9, 950, 0.05)
        + 3 * taps
    )


def _village(chance: Generator) -> Wave:
    """A breeze, and a smith at work."""
    anvil = chime(0.5, 1180, 0.07, ((1, 1), (2.4, 0.5)))
    return _wind(chance, 200, 1400, 0.5) + 3 * placed(
        LOOP, ((start, anvil) for start in (3, 3.7, 4.4, 14, 14.7))
    )


def _night(chance: Generator) -> Wave:
    """Rain and rustling at every pitch, in which a sleeve or a tap is lost."""

    def rustle() -> Wave:
        return struck(noise(chance, 0.5, 800, 7000), 0.12, attack=0.08)

    rain = noise(chance, LOOP, 150, 7000) + 3 * _drips(chance, 300, 500, 0.01)
    return rain + 2.5 * scattered(chance, LOOP, 60, rustle)


BEDS: dict[str, Callable[[Generator], Wave]] = {
    "inn": _inn, "thicket": _thicket, "mire": _mire, "gorge": _gorge, "heart": _heart, "flight": _flight,
    "ferry": _ferry, "feast": _feast, "prison": _prison, "village": _village, "night": _night,
}  # fmt: skip
