"""A speaker on the Pi's jack, on USB or on HDMI, through ALSA's aplay."""

import subprocess
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from companion.processes import killed_after
from companion.text.translation import gettext

CARDS = Path("/proc/asound")
APLAY = ("aplay", "--quiet", "--format=S16_LE", "--buffer-time=120000")
PIPE_BYTES = 4096
"""The least that there can be. What waits in the pipe delays the next sound."""
STALL_SECONDS = 5


def sound_cards(listing: Path = CARDS) -> list[str]:
    """The ids of those that can play, which unlike their numbers stay the same from start to start."""
    return sorted({(stream.parent / "id").read_text().strip() for stream in listing.glob("card*/pcm*p")})


class Speaker:
    def __init__(self, card: str | None, program: tuple[str, ...] = APLAY) -> None:
        self.card = card
        self.fault: str | None = None
        self._program = program

    def play(self, card: str, blocks: Iterable[NDArray[np.float32]], rate: int) -> str | None:
        """Returns once the blocks have run out, with the reason if they could not be played."""
        command = [*self._program, f"--device=sysdefault:CARD={card}", f"--rate={rate}"]
        try:
            with subprocess.Popen(
                command, bufsize=0, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, pipesize=PIPE_BYTES
            ) as player:
                assert player.stdin
                for block in blocks:
                    with killed_after(STALL_SECONDS + len(block) / rate, player):
                        player.stdin.write((block * 32767).astype("<i2").tobytes())
                player.stdin.close()
                with killed_after(STALL_SECONDS, player):
                    if player.wait() == 0:
                        return None
        except FileNotFoundError:
            return gettext("The speaker needs aplay: install it with `sudo apt install alsa-utils`.")
        except OSError:
            pass
        return gettext(
            "The speaker %(card)s does not play: plug it in, or choose another under Parts.", card=card
        )
