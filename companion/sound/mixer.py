"""Mixes the bed, the effects and the voice for the Pi's speaker, as static/play/sound.js does in a page."""

import threading
from dataclasses import dataclass

import numpy as np

from companion.sound.samples import RATE, Samples

DUCKED = 0.35
"""The loops' share of their level while the voice speaks."""
FADE_SECONDS = 0.4


@dataclass
class _Playing:
    samples: Samples
    at: int = 0
    """Below 0, it has yet to start."""
    gain: float = 0
    ending: bool = False

    def once(self, count: int) -> Samples:
        places, self.at = self.at + np.arange(count), self.at + count
        return np.asarray(
            self.samples.take(places, mode="clip") * ((places >= 0) & (places < len(self.samples)))
        )

    def looped(self, count: int, wanted: float) -> Samples:
        reach = count / RATE / FADE_SECONDS
        before, self.gain = self.gain, float(np.clip(wanted, self.gain - reach, self.gain + reach))
        places, self.at = self.at + np.arange(count), (self.at + count) % len(self.samples)
        return np.asarray(
            self.samples.take(places, mode="wrap") * np.linspace(before, self.gain, count), np.float32
        )


class Mixer:
    """Any thread may call its methods."""

    def __init__(self) -> None:
        self.volume = 1.0
        self._loops: dict[str, _Playing] = {}
        self._effects: list[_Playing] = []
        self._voice: _Playing | None = None
        self._lock = threading.Lock()

    def loop(self, wanted: dict[str, Samples]) -> None:
        """Any other fades out."""
        with self._lock:
            self._loops = {name: _Playing(samples) for name, samples in wanted.items()} | self._loops
            for name, loop in self._loops.items():
                loop.ending = name not in wanted

    def play(self, samples: Samples, after: float = 0) -> None:
        with self._lock:
            self._effects.append(_Playing(samples, -round(after * RATE)))

    def speak(self, samples: Samples | None) -> None:
        """It cuts off whatever was being said."""
        with self._lock:
            self._voice = _Playing(samples) if samples is not None and len(samples) else None

    def drop_what_is_late(self) -> None:
        """After the speaker has failed."""
        with self._lock:
            self._effects, self._voice = [], None

    def block(self, count: int) -> Samples | None:
        """The next so many samples, or None if there is nothing left to play."""
        with self._lock:
            level = DUCKED if self._voice else 1
            parts = [loop.looped(count, 0 if loop.ending else level) for loop in self._loops.values()]
            parts += [one.once(count) for one in (*self._effects, self._voice) if one]
            self._loops = {name: loop for name, loop in self._loops.items() if loop.gain or not loop.ending}
            self._effects = [effect for effect in self._effects if effect.at < len(effect.samples)]
            if self._voice and self._voice.at >= len(self._voice.samples):
                self._voice = None
        return np.asarray(np.clip(sum(parts) * self.volume, -1, 1), np.float32) if parts else None
