"""Tells systemd that the command queue is alive, and restarts for a lost camera once no game is on."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from companion.camera.loop import CameraLoop
from companion.engine.command_queue import CommandQueue
from hardware.system.service import Service

log = logging.getLogger(__name__)

POLL_SECONDS = 2.0
CAMERA_RESTART = "camera-restart"
BETWEEN_CAMERA_RESTARTS = 600
"""A camera that hangs at every start must not keep the table from being played by taps."""


class Watchdog:
    def __init__(
        self,
        queue: CommandQueue,
        camera: CameraLoop,
        game_on: Callable[[], bool],
        now: Callable[[], float],
        service: Service,
        restart: Callable[[], None],
    ) -> None:
        self._queue = queue
        self._camera = camera
        self._game_on = game_on
        self._now = now
        self._service = service
        self._restart = restart
        self._reported_turn: float | None = None

    def look(self) -> None:
        turned_at = self._queue.turned_at
        if turned_at != self._reported_turn:
            self._reported_turn = turned_at
            self._service.notify("WATCHDOG=1")
        if self._camera.beyond_recovery and not self._game_on():
            self._restart_for_the_camera()

    @contextmanager
    def running(self) -> Iterator[None]:
        """Poll in a thread, but only under systemd's watchdog: nothing else would start the table again."""
        stopping = threading.Event()

        def poll() -> None:
            while not stopping.wait(min(POLL_SECONDS, self._service.watchdog_seconds / 3)):
                self.look()

        if self._service.watchdog_seconds:
            threading.Thread(target=poll, name="watchdog", daemon=True).start()
        try:
            yield
        finally:
            stopping.set()

    def _restart_for_the_camera(self) -> None:
        # The monotonic clock runs from power-up, so it can be compared across restarts.
        now, last = self._now(), self._service.recall(CAMERA_RESTART)
        if last is None or now - float(last) >= BETWEEN_CAMERA_RESTARTS:
            log.warning("The camera cannot be recovered, so the table is starting again.")
            self._service.remember(CAMERA_RESTART, str(now))
            self._restart()
