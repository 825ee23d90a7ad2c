"""Sound as numbers: one channel, from -1 to 1, at one rate."""

from io import BytesIO

import numpy as np
import soundfile
from numpy.typing import NDArray

RATE = 22_050

Samples = NDArray[np.float32]


def as_wav(samples: Samples) -> bytes:
    soundfile.write(file := BytesIO(), samples, RATE, "PCM_16", format="WAV")
    return file.getvalue()


def decoded(content: bytes) -> Samples:
    """From WAV, FLAC, Ogg or MP3."""
    channels, rate = soundfile.read(BytesIO(content), dtype="float32", always_2d=True)
    return resampled(channels.mean(axis=1), rate)


def resampled(samples: Samples, rate: int) -> Samples:
    if rate == RATE or not len(samples):
        return samples
    length = round(len(samples) * RATE / rate)
    changed = np.fft.irfft(np.fft.rfft(samples), length) * length / len(samples)
    return np.asarray(changed.clip(-1, 1), np.float32)
