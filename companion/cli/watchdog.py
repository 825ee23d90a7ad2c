"""Vouches to systemd for the table's writer, and gives up on a lost camera when no game would notice."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from companion.cli.running_box import Box
from companion.engine.views import Snapshot
from hardware.system.service import Service

log = logging.getLogger(__name__)

LOOK_SECONDS = 2.0
CAMERA_RESTART = "camera-restart"
BETWEEN_CAMERA_RESTARTS = 600
"""A camera that hangs at every start must not keep the table from being played by taps."""


class Watchdog:
    def __init__(self, box: Box, service: Service, restart: Callable[[], None]) -> None:
        self._box = box
        self._service = service
        self._restart = restart
        self._vouched_for: float | None = None

    def look(self) -> None:
        turned_at = self._box.queue.turned_at
        if turned_at != self._vouched_for:
            self._vouched_for = turned_at
            self._service.notify("WATCHDOG=1")
        if self._box.camera_loop.beyond_recovery and between_encounters(self._box.broadcast.latest):
            self._restart_for_the_camera()

    @contextmanager
    def on_duty(self) -> Iterator[None]:
        """Only under systemd's watchdog: nothing else would start the table again."""
        relieved = threading.Event()

        def keep_looking() -> None:
            while not relieved.wait(min(LOOK_SECONDS, self._service.watchdog_seconds / 3)):
                self.look()

        if self._service.watchdog_seconds:
            threading.Thread(target=keep_looking, name="watchdog", daemon=True).start()
        try:
            yield
        finally:
            relieved.set()

    def _restart_for_the_camera(self) -> None:
        # The monotonic clock runs from power-up, so it can be compared across restarts.
        now, last = self._box.table.now(), self._service.recall(CAMERA_RESTART)
        if last is None or now - float(last) >= BETWEEN_CAMERA_RESTARTS:
            log.warning("The camera cannot be recovered, so the table is starting again.")
            self._service.remember(CAMERA_RESTART, str(now))
            self._restart()


def between_encounters(snapshot: Snapshot) -> bool:
    game = snapshot.view["game"]
    return not snapshot.unveiling and (game is None or game["result"] is not None)
