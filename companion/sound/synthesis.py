"""The few ingredients of every bed and effect."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from companion.sound.samples import RATE, Samples

Wave = NDArray[np.float64]


def times(seconds: float) -> Wave:
    return np.arange(round(seconds * RATE)) / RATE


def noise(chance: Generator, seconds: float, low: float, high: float) -> Wave:
    """Between two pitches, with an RMS of 1. It is shaped as a spectrum, so its end joins its start."""
    count = round(seconds * RATE)
    pitches = np.fft.rfftfreq(count, 1 / RATE).clip(1)
    band = 1 / np.sqrt((1 + (low / pitches) ** 4) * (1 + (pitches / high) ** 4))
    wave = np.fft.irfft(np.fft.rfft(chance.standard_normal(count)) * band, count)
    return np.asarray(wave / wave.std())


def swell(seconds: float, *cycles: int, depth: float = 0.5) -> Wave:
    """A slow rise and fall about 1. Whole numbers of cycles join their start."""
    turns = 2 * np.pi * times(seconds) / seconds
    return np.asarray(1 + depth * np.mean([np.sin(count * turns + count) for count in cycles], axis=0))


def together(waves: Iterable[Wave]) -> Wave:
    return np.asarray(np.sum([*waves], axis=0))


def tone(seconds: float, pitch: float | Wave) -> Wave:
    return np.asarray(np.sin(2 * np.pi * np.cumsum(np.broadcast_to(pitch, round(seconds * RATE))) / RATE))


def struck(wave: Wave, ring: float, attack: float = 0.003) -> Wave:
    """It starts at once, dies away by 1/e in `ring` seconds, and ends in silence."""
    at = np.arange(len(wave)) / RATE
    return np.asarray(
        wave * np.exp(-at / ring) * np.minimum(1, np.minimum(at / attack, (at[-1] - at) / 0.02))
    )


def chime(
    seconds: float, pitch: float, ring: float, partials: Iterable[tuple[float, float]] = ((1, 1),)
) -> Wave:
    """Each partial is a multiple of the pitch and a loudness. The higher die sooner."""
    return together(
        loud * struck(tone(seconds, pitch * ratio), ring / ratio**0.7) for ratio, loud in partials
    )


def placed(seconds: float, sounds: Iterable[tuple[float, Wave]]) -> Wave:
    """Each at its time. One that runs past the end goes on at the start."""
    wave = np.zeros(round(seconds * RATE))
    for start, sound in sounds:
        wave[(round(start * RATE) + np.arange(len(sound))) % len(wave)] += sound
    return wave


def scattered(chance: Generator, seconds: float, count: int, sound: Callable[[], Wave]) -> Wave:
    return placed(
        seconds, ((chance.uniform(0, seconds), chance.uniform(0.25, 1) * sound()) for _ in range(count))
    )


def at_level(wave: Wave, rms_decibels: float) -> Samples:
    """Any peak is rounded off below full scale."""
    wave = wave * 10 ** (rms_decibels / 20) / np.sqrt(np.mean(wave**2))
    return np.asarray(0.9 * np.tanh(wave / 0.9), np.float32)
