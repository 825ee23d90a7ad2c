"""Our end of the process in which Piper runs."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np

from companion.errors import BadInput
from companion.narrator.piper_worker import HEADER
from companion.processes import killed_after
from companion.sound.samples import Samples, resampled
from companion.text.translation import gettext

WORKER = (sys.executable, "-m", "companion.narrator.piper_worker")
HUNG_SECONDS = 30.0
GIVE_MEMORY_BACK = {"MALLOC_MMAP_THRESHOLD_": str(2**22), "MALLOC_ARENA_MAX": "1"}
"""Left to itself, glibc keeps what the longest sentences needed: some 700 MB."""


class Piper:
    """One thread speaks through it and closes it. Any may interrupt it."""

    def __init__(self, model: Path, worker: tuple[str, ...] = WORKER) -> None:
        self.model = model
        pipes = subprocess.PIPE
        self._process = subprocess.Popen(
            [*worker, model],
            env=os.environ | GIVE_MEMORY_BACK,
            stdin=pipes,
            stdout=pipes,
            stderr=subprocess.DEVNULL,
        )

    def say(self, speech: str) -> Samples:
        """Raises BadInput if the process has died or hangs."""
        process = self._process
        assert process.stdin
        assert process.stdout
        with suppress(OSError, ValueError), killed_after(HUNG_SECONDS, process):
            process.stdin.write(json.dumps(speech).encode() + b"\n")
            process.stdin.flush()
            if len(header := process.stdout.read(HEADER.size)) == HEADER.size:
                rate, length = HEADER.unpack(header)
                if len(raw := process.stdout.read(length)) == length:
                    return resampled((np.frombuffer(raw, "<i2") / 32768).astype(np.float32), rate)
        raise BadInput(
            gettext(
                "The voice %(name)s does not speak: run `companion voice install` again.",
                name=self.model.stem,
            )
        )

    def interrupt(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError):
            self._process.communicate()
