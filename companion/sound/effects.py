"""The sound of each cue, under the cue's own name, and the heartbeat."""

from collections.abc import Callable
from functools import cache

import numpy as np

from companion.sound.samples import Samples
from companion.sound.synthesis import Wave, at_level, chime, noise, placed, struck, times, together, tone

BELL = ((0.5, 0.5), (1, 1), (1.19, 0.7), (1.5, 0.35), (2, 0.8), (2.51, 0.3), (3.01, 0.2), (4.1, 0.12))
"""A church bell's hum, prime, minor third, fifth, octave and so on."""
HORN = ((1, 1), (2, 0.6), (3, 0.4), (4, 0.2))


@cache
def effect(name: str) -> Samples:
    make, level = EFFECTS[name]
    return at_level(make(), level)


def _drum_roll() -> Wave:
    chance = np.random.default_rng(0)
    hits = (
        (start, (0.2 + start / 2) * (struck(noise(chance, 0.1, 400, 5000), 0.025) + chime(0.1, 190, 0.03)))
        for start in np.arange(0, 1.9, 0.055)
    )
    return placed(2, hits)


def _chord(*pitches: float) -> Wave:
    return together(chime(1.4, pitch, 0.5, HORN) for pitch in pitches)


def _siren() -> Wave:
    pitch = 620 - 200 * np.cos(2 * np.pi * times(3.6) / 1.2)
    return struck(tone(3.6, pitch) + 0.4 * tone(3.6, 2 * pitch) + 0.2 * tone(3.6, 3 * pitch), 6, attack=0.1)


def _heartbeat() -> Wave:
    """One beat of a loop. Its overtones are for speakers too small to play its pitch."""
    return placed(
        0.8,
        (
            (start, loud * chime(0.3, pitch, 0.06, ((1, 1), (2, 1), (3, 0.8), (4, 0.4))))
            for start, pitch, loud in ((0, 70, 1), (0.22, 84, 0.7))
        ),
    )


EFFECTS: dict[str, tuple[Callable[[], Wave], float]] = {
    "card read": (lambda: chime(0.15, 1760, 0.025, ((1, 1), (2.4, 0.3))), -24),
    "warning": (lambda: chime(0.6, 880, 0.15, HORN), -22),
    "time up": (lambda: chime(2.5, 220, 0.8, ((1, 1), (1.47, 0.8), (2.09, 0.6), (2.9, 0.4))), -20),
    "build-up": (_drum_roll, -20),
    "guilty": (lambda: _chord(196, 277, 294, 415), -19),
    "innocent": (lambda: _chord(262, 330, 392, 523), -19),
    "death": (lambda: chime(3, 523, 1, BELL), -22),
    "toll": (lambda: chime(4, 196, 1.3, BELL), -20),
    "alarm": (_siren, -18),
    "chirp": (lambda: placed(0.3, ((0, chime(0.15, 1319, 0.04)), (0.07, chime(0.2, 1760, 0.05)))), -22),
    "heartbeat": (_heartbeat, -22),
}
"""Each with its level, in dB of full scale, RMS."""
