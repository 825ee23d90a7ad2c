"""Speech that has been made. A sentence with a player's name in it stays in memory, and is never stored."""

import hashlib
import shutil
import threading
from contextlib import suppress
from pathlib import Path

from companion.files import write_whole
from companion.sound.samples import RATE

MAX_STORED_BYTES, MAX_MEMORY_BYTES = 200 * 10**6, 15 * 10**6
MIN_FREE_BYTES = 500 * 10**6
"""The games need the disk more."""
WAV_HEADER_BYTES = 44


class SpeechCache:
    """Whatever was used longest ago makes room. Any thread may call it."""

    def __init__(self, folder: Path, voice: str) -> None:
        self._folder, self._voice = folder, voice
        self._memory: dict[str, bytes] = {}
        files = sorted(
            (file.stat().st_mtime, file.name, file.stat().st_size) for file in folder.glob("*.wav")
        )
        self._stored = {name: size for _, name, size in files}
        self._lock = threading.Lock()

    @property
    def has_room(self) -> bool:
        """For speech that may never be needed."""
        with self._lock:
            return sum(self._stored.values()) < MAX_STORED_BYTES * 0.7 and self._disk_has_room()

    def seconds_of(self, speech: str) -> float | None:
        name = self._name_of(speech)
        size = len(wav) if (wav := self._memory.get(name)) else self._stored.get(name)
        return None if size is None else max(0, size - WAV_HEADER_BYTES) / 2 / RATE

    def wav_of(self, speech: str) -> bytes | None:
        name = self._name_of(speech)
        with self._lock:
            if wav := self._memory.pop(name, None):
                self._memory[name] = wav
            elif self._stored.pop(name, None):
                with suppress(OSError):
                    wav = (self._folder / name).read_bytes()
                    self._stored[name] = len(wav)
            return wav

    def keep(self, speech: str, wav: bytes, private: bool) -> None:
        name = self._name_of(speech)
        if private or not self._store(name, wav):
            with self._lock:
                self._memory[name] = wav
                while sum(map(len, self._memory.values())) > MAX_MEMORY_BYTES:
                    del self._memory[next(iter(self._memory))]

    def _store(self, name: str, wav: bytes) -> bool:
        with suppress(OSError):
            if self._disk_has_room():
                self._folder.mkdir(exist_ok=True)
                write_whole(self._folder / name, wav)
                with self._lock:
                    self._stored[name] = len(wav)
                    while sum(self._stored.values()) > MAX_STORED_BYTES:
                        del self._stored[oldest := next(iter(self._stored))]
                        (self._folder / oldest).unlink(missing_ok=True)
                return True
        return False

    def _disk_has_room(self) -> bool:
        return shutil.disk_usage(self._folder.parent).free > MIN_FREE_BYTES

    def _name_of(self, speech: str) -> str:
        return hashlib.sha256(f"{self._voice}\n{speech}".encode(errors="replace")).hexdigest()[:32] + ".wav"
