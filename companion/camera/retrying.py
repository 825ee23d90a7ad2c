"""Keeps a camera going: opens it, holds its lock, meters, and tries again when it fails or hangs."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from companion.text.translation import N_, gettext
from companion.vision.crop import Crop
from companion.vision.detection import Picture
from companion.vision.metering import Meter
from hardware.cameras import Camera, CameraError, Lock, NoFocus

log = logging.getLogger(__name__)

RETRY_SECONDS = (1, 2, 2, 5)
HUNG_SECONDS = 12.0
"""Longer than the slowest normal call, which is a lock that has to hunt for focus."""
STUCK_SECONDS = 30.0
RECOVERY_ATTEMPTS = 4

HUNG = N_("The camera has stopped answering: check its cable and the power supply.")
UNEXPECTED = N_("The camera failed unexpectedly: check its cable, and see the log for details.")


class RetryingCamera:
    """One thread calls the methods, which never raise; any thread may read the properties."""

    def __init__(self, camera: Camera, clock: Callable[[], float]) -> None:
        self._camera = camera
        self._clock = clock
        self._fault: str | None = None
        self._calling_since: float | None = None
        self._retry_at = clock()
        self._failures = 0
        self._restart_helps = False
        self._has_worked = False
        self._locks_asked = self._locks_done = 0
        self._lock: Lock | None = None
        self._holding = False
        self._meter = Meter()
        self.found_focus = True
        self.is_open = False

    @property
    def fault(self) -> str | None:
        return gettext(HUNG) if self._seconds_in_call() > HUNG_SECONDS else self._fault

    @property
    def beyond_recovery(self) -> bool:
        """Whether only restarting the process can help.

        A camera that never worked does not count, or a loose cable would restart the box all day.
        """
        given_up = self._has_worked and self._restart_helps and self._failures > RECOVERY_ATTEMPTS
        return given_up or self._seconds_in_call() > STUCK_SECONDS

    @property
    def needs_attention(self) -> bool:
        """Whether it should be asked for a frame even though nobody wants one."""
        return not self.is_open or self._locks_done != self._locks_asked

    @property
    def is_settling(self) -> bool:
        return self._locks_done != self._locks_asked or self._meter.exact

    @property
    def held(self) -> Lock | None:
        return self._camera.held

    def ask_for_lock(self) -> None:
        self._locks_asked += 1

    def ask_to_hold(self, lock: Lock | None) -> None:
        """From the next frame, and whenever the camera is opened again."""
        self._lock, self._holding = lock, False

    def frame(self, crop: Crop) -> Picture | None:
        if not self.is_open and self._clock() < self._retry_at:
            return None
        with self._catching_faults():
            if not self.is_open:
                self._camera.open()
                self.is_open, self._holding = True, False
            self._hold_or_lock()
            frame = self._camera.capture()
            if self._camera.held and (factor := self._meter.correction(frame, crop)):
                self._camera.scale_exposure(factor)
            # Only a frame ends a fault: a camera with a loose cable opens well enough.
            self._fault, self._failures, self._has_worked = None, 0, True
            return frame
        return None

    def rest(self) -> None:
        if self.is_open:
            with self._catching_faults():
                self._camera.rest()

    def close(self) -> None:
        self.is_open = False
        with suppress(Exception):  # a broken camera may well fail to close
            self._camera.close()

    def _hold_or_lock(self) -> None:
        if not self._holding:
            self._holding, self._meter = True, Meter()
            self._camera.hold(self._lock)
        if (asked := self._locks_asked) != self._locks_done:
            try:
                self._camera.lock()
                self.found_focus, self._meter = True, Meter(exact=self._camera.held is not None)
            except NoFocus:
                self.found_focus = False
            finally:
                self._locks_done = asked

    @contextmanager
    def _catching_faults(self) -> Iterator[None]:
        self._calling_since = self._clock()
        try:
            yield
        except CameraError as error:
            self._fail(str(error), error.restart_helps)
        except Exception as error:
            self._fail(gettext(UNEXPECTED), restart_helps=True, cause=error)
        finally:
            self._calling_since = None

    def _fail(self, fault: str, restart_helps: bool, cause: Exception | None = None) -> None:
        if fault != self._fault:
            log.warning("%s", fault, exc_info=cause)
        self._fault, self._restart_helps = fault, restart_helps
        self.close()
        self._retry_at = self._clock() + RETRY_SECONDS[min(self._failures, len(RETRY_SECONDS) - 1)]
        self._failures += 1

    def _seconds_in_call(self) -> float:
        since = self._calling_since
        return 0.0 if since is None else self._clock() - since
