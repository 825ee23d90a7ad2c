"""The camera's thread: it watches the tray while a card is awaited, and reports what changes."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf
from typing import Self

from companion.camera.retrying import RetryingCamera
from companion.camera.tray import Tray
from companion.text.translation import N_, gettext
from companion.vision.crop import Crop
from companion.vision.detection import CardReader, Picture
from companion.vision.preview import Preview
from companion.vision.tracker import FRAME_SECONDS, Tracker
from hardware.cameras import Camera, Lock, NoFocus, StillCamera

log = logging.getLogger(__name__)

IDLE_SECONDS = 1.0
LOCK_SECONDS = 20.0
LOOK_SECONDS = 3.0
"""How long `look` waits for its frame, and how long the camera then stays awake for the next."""

READER_FAILED = N_("The card reader has failed: enter the cards by tapping, or choose another deck.")


class CameraLoop:
    """Captures frames and tracks the cards in them.

    Any thread may call its methods, except `step`. `report` should only enqueue.
    """

    def __init__(
        self,
        camera: Camera | None,
        reader: CardReader | None,
        report: Callable[[Tray], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._fitted = (camera, RetryingCamera(camera, clock)) if camera else None
        self._switched_on = True
        self._report = report
        self._clock = clock
        # What is asked for. Other threads only set these; the camera's thread acts on them.
        self._reader = reader
        self._no_reader_fault: str | None = None
        self._crop = Crop()
        self.window: float | None = None
        """If the camera looks up through one, the size of a card on it. There is then no preview."""
        self._awaited = False
        self._wakes = 0
        self._looking_until = -inf
        # What the camera's thread has made of it.
        self._tracker: Tracker | None = None
        self._tracked_wake: int | None = None
        self._first_frame: tuple[int, Picture] | None = None
        """The tray as it was when the box asked, kept while the reader is being built."""
        self._reader_fault: str | None = None
        self._preview: Preview | None = None
        self._frame: Picture | None = None
        self._steps_begun = self._steps_done = self._captured_wake = 0
        self._stepped = threading.Condition()
        self._reported: Tray | None = None
        self._reporting = threading.Lock()
        self._wakeup = threading.Event()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)
        self._guard = threading.Thread(target=self._watch_for_hangs, name="camera guard", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        self._guard.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._wakeup.set()
        self._guard.join()
        self._thread.join(LOOK_SECONDS)  # one that is stuck in the camera is left behind

    @property
    def _camera(self) -> Camera | None:
        return self._fitted[0] if self._fitted and self._switched_on else None

    @property
    def _retrying(self) -> RetryingCamera | None:
        return self._fitted[1] if self._fitted and self._switched_on else None

    @property
    def label(self) -> str:
        return camera.label if (camera := self._camera) else gettext("No camera")

    @property
    def public_label(self) -> str:
        return camera.public_label if (camera := self._camera) else self.label

    @property
    def has_camera(self) -> bool:
        return self._camera is not None

    @property
    def fault(self) -> str | None:
        camera = self._retrying
        return (camera and camera.fault) or self._reader_fault or self._no_reader_fault

    @property
    def hardware_fault(self) -> str | None:
        """Of a real camera alone, and so without a path or a deck's name."""
        camera = self._retrying
        return camera.fault if camera and not isinstance(self._camera, StillCamera) else None

    @property
    def beyond_recovery(self) -> bool:
        return (camera := self._retrying) is not None and camera.beyond_recovery

    def watch(self, awaited: bool) -> None:
        if awaited != self._awaited:
            self._wakes += 1
            self._awaited, self._preview = awaited, None
            self._wakeup.set()

    def use_reader(self, reader: CardReader | None, fault: str | None = None) -> None:
        """Set the card reader. With None nothing is read, for now or because of `fault`."""
        self._reader, self._no_reader_fault = reader, fault
        self._reader_fault = None

    def set_tray(self, corners: Sequence[Sequence[float]] | None) -> None:
        """Set the tray's corners, in 0..1 of the view, or None for all of it. Raises BadInput if invalid."""
        self._crop, self._preview = Crop.around(corners), None

    def switch(self, on: bool) -> None:
        """Switched off, it is as if there were no camera."""
        self._switched_on = on
        self._wakeup.set()

    def lock(self) -> Lock | None:
        """Let focus and exposure settle, and hold them. Raises NoFocus, or TimeoutError if no frames come."""
        if (camera := self._retrying) is None:
            return None
        camera.ask_for_lock()
        deadline = self._clock() + LOCK_SECONDS
        while self.look(whole=True) is None or camera.is_settling:
            if camera.fault or self._clock() > deadline:
                raise TimeoutError
        if not camera.found_focus:
            raise NoFocus
        return camera.held

    def hold(self, lock: Lock | None) -> None:
        """Keep to the values of a lock: now, and whenever the camera is opened again."""
        if self._fitted:
            self._fitted[1].ask_to_hold(lock)

    def preview(self) -> Preview | None:
        return self._preview if self._is_watching() and not (self.fault or self.window) else None

    def look(self, whole: bool) -> Picture | None:
        """A fresh frame, for setting up or teaching. No card counts until a few seconds after the last."""
        self._looking_until = self._clock() + LOOK_SECONDS
        with self._stepped:
            begun = self._steps_begun
            self._wakeup.set()
            if not self._thread.is_alive():
                self.step()
            fresh = self._stepped.wait_for(lambda: self._steps_done > begun, LOOK_SECONDS)
            frame = self._frame if fresh else None
        return frame if whole or frame is None else self._crop.cut(frame)

    def wait_for_first_frame(self, seconds: float = LOOK_SECONDS) -> None:
        """Return once the tray has been seen as it was when the box asked. A card laid after that counts."""
        if self._awaited and self._thread.is_alive():
            with self._stepped:
                self._stepped.wait_for(lambda: self._captured_wake == self._wakes, seconds)

    def step(self) -> None:
        """Takes one frame if one is wanted, and reports whatever has changed."""
        self._steps_begun += 1
        wake, watching = self._wakes, self._is_watching()
        if watching and wake != self._tracked_wake and self._camera and not self.fault:
            self._report_change(Tray("waiting"))
        frame = self._capture(wanted=watching or self._is_looking())
        with self._stepped:
            self._captured_wake = wake
            self._stepped.notify_all()
        if watching and frame is not None:
            self._report_change(self._track(frame, wake))
        else:
            self._tracked_wake = self._preview = self._first_frame = None
            self._report_change(self._idle_tray())
        with self._stepped:
            self._frame, self._steps_done = frame, self._steps_begun
            self._stepped.notify_all()

    def check(self) -> None:
        """Reports a hang, which the camera's own thread cannot do."""
        if (camera := self._retrying) and (fault := camera.fault):
            self._report_change(Tray("fault", fault=fault))

    def _run(self) -> None:
        while not self._stopping.is_set():
            began = self._clock()
            self._wakeup.clear()
            self.step()
            busy = self._camera and (self._awaited or self._is_looking())
            self._wakeup.wait((FRAME_SECONDS if busy else IDLE_SECONDS) - (self._clock() - began))
        if self._fitted:
            self._fitted[1].close()

    def _watch_for_hangs(self) -> None:
        while not self._stopping.wait(IDLE_SECONDS):
            self.check()

    def _is_looking(self) -> bool:
        return self._clock() < self._looking_until

    def _is_watching(self) -> bool:
        return self._awaited and not self._is_looking()

    def _capture(self, wanted: bool) -> Picture | None:
        if (camera := self._retrying) is None:
            if self._fitted and self._fitted[1].is_open:
                self._fitted[1].close()
            return None
        frame = camera.frame(self._crop) if wanted or camera.needs_attention else None
        if wanted:
            return frame
        camera.rest()
        return None

    def _track(self, frame: Picture, wake: int) -> Tray:
        if (reader := self._reader) is None:
            if self._first_frame is None or self._first_frame[0] != wake:
                self._first_frame = wake, frame
            self._preview = Preview(frame, self._crop, ())
            return self._idle_tray() if self.fault else Tray("learning")
        tracker = self._ready_tracker(reader, wake)
        first, self._first_frame = self._first_frame, None
        try:
            if first and first[0] == wake:
                tracker.see(first[1])
            tracked = tracker.see(frame)
        except Exception as error:
            if not self._reader_fault:
                log.error("The reader raised %s.", type(error).__name__)  # its message may name a card
            self._reader_fault = gettext(READER_FAILED)
            return self._idle_tray()
        self._reader_fault = None
        self._preview = Preview(frame, tracker.crop, tracked.detections)
        return Tray(
            tracked.activity,
            tracked.cards,
            tracked.unnamed,
            tracked.laid,
            tracked.hidden,
            needs_language=any(seen.needs_language for seen in tracked.detections),
            too_far=tracker.too_far,
            reader=reader,
        )

    def _ready_tracker(self, reader: CardReader, wake: int) -> Tracker:
        crop = self._crop
        if self._tracker is None or (crop, self.window) != (self._tracker.crop, self._tracker.window):
            self._tracker = Tracker(reader, crop, self.window)
        if reader is not self._tracker.reader:
            self._tracker.use_reader(reader)
        if wake != self._tracked_wake:
            self._tracker.rest()
            self._tracked_wake = wake
        return self._tracker

    def _idle_tray(self) -> Tray:
        if fault := self.fault:
            return Tray("fault", fault=fault)
        if self._camera and self._awaited and self._is_looking():
            return Tray("set-up")
        return Tray("resting" if self._camera else "absent")

    def _report_change(self, tray: Tray) -> None:
        with self._reporting:
            if tray != self._reported:
                self._reported = replace(tray, placed=())
                self._report(tray)
