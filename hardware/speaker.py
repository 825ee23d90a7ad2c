"""A speaker on the Pi's jack, on USB or on HDMI, through ALSA's aplay."""

import subprocess
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from companion.text.translation import gettext
from hardware.patterns import Pattern

RATE = 22_050
CARDS = Path("/proc/asound")
GRACE_SECONDS = 5
"""A sound that takes so much longer than it is has hung."""

Samples = NDArray[np.float32]


def sound_cards(listing: Path = CARDS) -> list[str]:
    """The ids of those that can play, which unlike their numbers stay the same from start to start."""
    return sorted({(stream.parent / "id").read_text().strip() for stream in listing.glob("card*/pcm*p")})


def tones_of(pattern: Pattern) -> Samples:
    beats = []
    for beat in pattern:
        seconds = np.arange(round(beat.seconds * RATE), dtype=np.float32) / RATE
        without_clicks = np.minimum(1, np.minimum(seconds, beat.seconds - seconds) / 0.005)
        triangle = np.arcsin(np.sin(2 * np.pi * (beat.tone or 0) * seconds)) * 2 / np.pi
        beats.append(0.5 * triangle * without_clicks)
    return np.concatenate(beats, dtype=np.float32)


def aplay(card: str, samples: Samples) -> None:
    command = ["aplay", "--quiet", f"--device=sysdefault:CARD={card}", "--format=S16_LE", f"--rate={RATE}"]
    raw = (samples * 32767).astype("<i2").tobytes()
    timeout = len(samples) / RATE + GRACE_SECONDS
    subprocess.run(command, input=raw, capture_output=True, check=True, timeout=timeout)


class Speaker:
    """Plays on a thread of its own, so that the game never waits for a sound."""

    def __init__(self, card: str | None, play: Callable[[str, Samples], None] = aplay) -> None:
        self.card = card
        self.fault: str | None = None
        self._play = play
        self._player = ThreadPoolExecutor(1, "speaker")

    def play(self, pattern: Pattern) -> None:
        if self.card and pattern:
            self._player.submit(self._play_on_ours, self.card, pattern)

    def try_card(self, card: str, pattern: Pattern) -> Future[str | None]:
        """The result is why it could not play, if it could not."""
        return self._player.submit(self._fault_in_playing, card, pattern)

    def close(self) -> None:
        self._player.shutdown(wait=False, cancel_futures=True)

    def _play_on_ours(self, card: str, pattern: Pattern) -> None:
        self.fault = self._fault_in_playing(card, pattern)

    def _fault_in_playing(self, card: str, pattern: Pattern) -> str | None:
        try:
            self._play(card, tones_of(pattern))
        except FileNotFoundError:
            return gettext("The speaker needs aplay: install it with `sudo apt install alsa-utils`.")
        except subprocess.SubprocessError:
            return gettext(
                "The speaker %(card)s does not play: plug it in, or choose another under Parts.", card=card
            )
        return None
