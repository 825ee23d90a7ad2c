"""Hands the latest snapshot to every screen. A slow one skips ahead, so nothing queues up for it."""

import threading
from collections.abc import Iterator

from companion.engine.snapshot import Snapshot


class Broadcast:
    def __init__(self, first: Snapshot) -> None:
        self.latest = first
        self._changed = threading.Condition()
        self._closed = False

    def publish(self, snapshot: Snapshot) -> None:
        with self._changed:
            self.latest = snapshot
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def follow(self, heartbeat: float) -> Iterator[Snapshot | None]:
        """The latest snapshot and each later one, with None after `heartbeat` seconds of quiet."""
        sent = None
        while not self._closed:
            latest = self.latest
            yield None if latest is sent else latest
            sent = latest
            with self._changed:
                if self.latest is sent and not self._closed:
                    self._changed.wait(heartbeat)
