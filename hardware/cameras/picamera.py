"""A Raspberry Pi camera on the ribbon cable, through picamera2."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from companion.text.translation import N_, gettext
from hardware.cameras import Camera, CameraError, Lock, NoFocus, Picture

FULL_FIELD_MODES = {
    "ov5647": {"output_size": (1296, 972), "bit_depth": 10},
    "imx219": {"output_size": (1640, 1232), "bit_depth": 10},
    "imx708": {"output_size": (2304, 1296), "bit_depth": 10},
    "imx477": {"output_size": (2028, 1520), "bit_depth": 12},
}
"""Left to choose, picamera2 takes a cropped mode; and asking a camera for its modes can exhaust memory."""

BLUE_GREEN_RED = "RGB888"  # libcamera names a format in the reverse of its byte order
WIDEST = 1920
PACE = {"FrameDurationLimits": (66_667, 66_667)}  # microseconds: 15 frames a second
CAPTURE_SECONDS = 2.0
FOCUS_SECONDS = 8.0  # a full scan takes 5.7 s at this pace
WAKING_FRAMES = 3
SETTLING_FRAMES = 15

MAX_GAIN = 8.0
MIN_EXPOSURE, MAX_EXPOSURE = 100, 60_000  # microseconds

MANUAL_FOCUS, CONTINUOUS_FOCUS = 0, 2
SPARE_HIGHLIGHTS = 1
AUTOMATIC = {
    "AfMode": CONTINUOUS_FOCUS,
    "AeEnable": True,
    "AeConstraintMode": SPARE_HIGHLIGHTS,
    "AwbEnable": True,
}
RELEASED = {"ExposureTime": 0, "AnalogueGain": 0}

ABSENT = N_(
    "No camera was found: plug a webcam in, or switch off and reseat the ribbon cable at both ends. "
    "If the box has none, say so under Menu, Parts."
)


class PiCamera(Camera):
    def __init__(self) -> None:
        self._model: str | None = None
        self._camera: Any = None
        self._running = False

    @property
    def label(self) -> str:
        return gettext("Pi camera (%(model)s)", model=self._model) if self._model else gettext("Pi camera")

    def open(self) -> None:
        picamera2 = _picamera2()
        with _explaining_faults():
            found = _on_the_ribbon(picamera2)
            if found is None:
                raise CameraError(gettext(ABSENT))
            self._model = found["Model"]
            self._camera = picamera2(0)  # ribbon cameras are listed ahead of USB ones
            self.held = Lock(camera=found["Model"])
            self._configure(found["Model"])

    def capture(self) -> Picture:
        with _explaining_faults():
            self._wake()
            with self._camera.captured_request(wait=CAPTURE_SECONDS) as request:
                frame: Picture = request.make_array("main")
                return frame

    def lock(self) -> None:
        self.hold(None)
        with _explaining_faults():
            self._wake()
            has_a_motor = "AfMode" in self._camera.camera_controls
            if has_a_motor and not self._focus():
                raise NoFocus
            settled = self._skip(SETTLING_FRAMES)
        self._change(
            focus=settled.get("LensPosition") if has_a_motor else None,
            exposure=settled.get("ExposureTime"),
            gain=settled.get("AnalogueGain"),
            colour=list(settled.get("ColourGains", ())) or None,
        )

    def hold(self, lock: Lock | None) -> None:
        self.held = lock if lock and lock.camera == self._model else Lock(camera=self._model or "")
        if self._running:
            with _explaining_faults():
                self._set((RELEASED if self.held.exposure is None else {}) | _controls_for(self.held))

    def scale_exposure(self, factor: float) -> None:
        exposure, gain = (self.held.exposure, self.held.gain) if self.held else (None, None)
        if not (exposure and gain):
            if factor > 1:
                return
            with _explaining_faults():
                now = self._skip(1)
            exposure, gain = now["ExposureTime"], now["AnalogueGain"]
        # The gain first, since a change of time may bring out a lamp's flicker, or blur a moving card.
        light, gain = exposure * gain * factor, min(max(gain * factor, 1), MAX_GAIN)
        self._change(exposure=min(max(round(light / gain), MIN_EXPOSURE), MAX_EXPOSURE), gain=gain)

    def rest(self) -> None:
        if self._running:
            self._running = False
            with _explaining_faults():
                self._camera.stop()

    def close(self) -> None:
        camera, self._camera, self._running = self._camera, None, False
        if camera is not None:
            with _explaining_faults():
                camera.cancel_all_and_flush()  # a capture that timed out is still queued, ahead of any stop
                camera.close()

    def _configure(self, model: str) -> None:
        """Once for each opening: switching modes fragments the camera's memory until a reboot."""
        whole_sensor = {"output_size": self._camera.sensor_resolution}
        mode: dict[str, Any] = FULL_FIELD_MODES.get(model.partition("_")[0], whole_sensor)
        configuration = self._camera.create_video_configuration(
            main={"size": _scaled_down(*mode["output_size"]), "format": BLUE_GREEN_RED},
            sensor=mode,
            buffer_count=4,
        )
        self._camera.configure(configuration)
        if (given := self._camera.camera_config["main"]["format"]) != BLUE_GREEN_RED:
            raise CameraError(
                gettext(
                    "The Pi camera gives %(format)s pictures, which cannot be read: use another.",
                    format=given,
                )
            )

    def _wake(self) -> None:
        if not self._running:
            self._set(PACE | _controls_for(self.held))  # picamera2 sends controls once, and forgets them
            self._camera.start()
            self._running = True
            self._skip(WAKING_FRAMES)

    def _change(self, **values: object) -> None:
        self.hold(self.held and self.held.model_copy(update=values))

    def _focus(self) -> bool:
        try:
            return bool(self._camera.autofocus_cycle(wait=FOCUS_SECONDS))
        except TimeoutError:
            self._camera.cancel_all_and_flush()
            return False

    def _skip(self, frames: int) -> dict[str, Any]:
        """Lets frames go by, and gives the last one's metadata."""
        for _ in range(frames):
            metadata: dict[str, Any] = self._camera.capture_metadata(wait=CAPTURE_SECONDS)
        return metadata

    def _set(self, controls: dict[str, Any]) -> None:
        """Set the controls that this camera has. Any other would raise, and few have a motorised lens."""
        offered = self._camera.camera_controls
        self._camera.set_controls({name: value for name, value in controls.items() if name in offered})


def _controls_for(lock: Lock | None) -> dict[str, Any]:
    """picamera2 turns off whichever automatic control would change a value that is given."""
    controls: dict[str, Any] = dict(AUTOMATIC)
    if lock and lock.focus is not None:
        controls |= {"AfMode": MANUAL_FOCUS, "LensPosition": lock.focus}
    if lock and lock.exposure and lock.gain:
        del controls["AeEnable"]
        controls |= {"ExposureTime": round(lock.exposure), "AnalogueGain": lock.gain}
    if lock and lock.colour:
        del controls["AwbEnable"]
        controls["ColourGains"] = (lock.colour[0], lock.colour[-1])
    return controls


def has_pi_camera() -> bool:
    try:
        with _explaining_faults():
            return _on_the_ribbon(_picamera2()) is not None
    except CameraError:
        return False


def _picamera2() -> Any:
    try:
        from picamera2 import Picamera2
    except ImportError as error:
        raise CameraError(
            gettext(
                "The Pi camera needs picamera2: install it with `sudo apt install python3-picamera2`, "
                "and use an environment that sees the system's packages."
            )
        ) from error
    except ValueError as error:  # "numpy.dtype size changed"
        raise CameraError(
            gettext("picamera2 does not fit this numpy: run the installer, which keeps the system's own.")
        ) from error
    return Picamera2


def _on_the_ribbon(picamera2: Any) -> dict[str, Any] | None:
    return next((found for found in picamera2.global_camera_info() if "/usb" not in found["Id"]), None)


def _scaled_down(width: int, height: int) -> tuple[int, int]:
    """Even sides in the sensor's own shape, since any other shape is cropped."""
    scale = min(1, WIDEST / width)
    return round(width * scale / 2) * 2, round(height * scale / 2) * 2


@contextmanager
def _explaining_faults() -> Iterator[None]:
    try:
        yield
    except TimeoutError as error:
        raise CameraError(
            gettext(
                "The Pi camera has stopped sending pictures: check its ribbon cable and the power supply."
            ),
            restart_helps=True,
        ) from error
    except IndexError as error:
        raise CameraError(gettext(ABSENT)) from error
    except OSError as error:
        raise CameraError(
            gettext("The Pi camera cannot start (%(cause)s): restart the Pi.", cause=error.strerror)
        ) from error
    except RuntimeError as error:
        raise CameraError(
            gettext("The Pi camera is busy or will not start: close any other program that is using it."),
            restart_helps=True,
        ) from error
