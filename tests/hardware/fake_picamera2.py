"""A strict stand-in for picamera2. It fails wherever the real one would hang, crop, leak or raise."""

from contextlib import contextmanager

import numpy as np

SENSORS = {
    # The whole sensor's size, and the modes that see all of it.
    "imx219": ((3280, 2464), [(1640, 1232), (3280, 2464)]),
    "imx708": ((4608, 2592), [(2304, 1296), (4608, 2592)]),
    "imx708_wide": ((4608, 2592), [(2304, 1296), (4608, 2592)]),
    "imx477": ((4056, 3040), [(2028, 1520), (4056, 3040)]),
    "imx296": ((1456, 1088), [(1456, 1088)]),
}
CONTROLS = {
    "AeEnable",
    "AeConstraintMode",
    "AwbEnable",
    "ExposureTime",
    "AnalogueGain",
    "ColourGains",
    "FrameDurationLimits",
}
LENS_CONTROLS = {"AfMode", "AfTrigger", "LensPosition"}
RED_AS = {"RGB888": (0, 0, 255), "BGR888": (255, 0, 0), "XBGR8888": (255, 0, 0, 255)}
BRIGHTNESS_OF_RED = 81
SETTLED = {"ExposureTime": 20_000, "AnalogueGain": 2.5, "ColourGains": (1.9, 1.6)}


class Rig:
    """What is plugged in, and what is wrong with it. The camera looks at something red."""

    def __init__(self, model="imx708"):
        self.model = model
        self.webcam = False
        self.busy = self.hung = self.out_of_memory = False
        self.forced_format = None
        self.scene = None
        """Called with the controls in force, it gives the picture, in place of the red."""
        self.finds_focus = True
        self.camera = None
        self.misuses = []
        self.Picamera2 = type("Picamera2", (Picamera2,), {"rig": self})

    def require(self, condition, misuse):
        """Noted as well as raised, since the code under test may swallow what is raised."""
        if not condition:
            self.misuses.append(misuse)
            raise AssertionError(misuse)


class Request:
    def __init__(self, camera):
        self._main, self._camera = camera.camera_config["main"], camera

    def make_array(self, name):
        if scene := self._camera.rig.scene:
            return scene(self._camera.in_force())
        width, height = {"main": self._main}[name]["size"]
        if self._main["format"] == "NV12":
            return np.full((height * 3 // 2, width), BRIGHTNESS_OF_RED, np.uint8)
        red = RED_AS[self._main["format"]]
        return np.full((height, width, len(red)), red, np.uint8)


class Picamera2:
    rig: Rig

    @classmethod
    def global_camera_info(cls):
        ribbon = [{"Model": cls.rig.model, "Id": "/base/axi/i2c@80000/sensor@1a", "Num": int(cls.rig.webcam)}]
        usb = [{"Model": "C270", "Id": "/base/axi/usb@200000-1:1.0-046d:0825", "Num": 0}]
        return ribbon * bool(cls.rig.model) + usb * cls.rig.webcam

    def __init__(self, camera_num=0):
        """`camera_num` is a place in the list above, and not an entry's own "Num"."""
        if camera_num >= len(self.global_camera_info()):
            raise RuntimeError(f"No camera number {camera_num} found")
        self.rig.require("/usb" not in self.global_camera_info()[camera_num]["Id"], "opened a webcam")
        if self.rig.busy or self.rig.camera:
            raise RuntimeError("Camera __init__ sequence did not complete.")
        self.rig.camera = self
        self.sensor_resolution, self._full_field = SENSORS[self.rig.model]
        self._has_lens = self.rig.model.startswith("imx708")
        self.camera_controls = dict.fromkeys(CONTROLS | LENS_CONTROLS if self._has_lens else CONTROLS)
        self.camera_config = None
        self.controls = {}
        self.started = self._job_is_queued = False
        self._lens = 1.0

    def create_video_configuration(self, main, sensor=None, buffer_count=6, controls=None):
        for key in main.keys() - {"size", "format", "preserve_ar"}:
            raise ValueError(f"Bad key {key!r}")
        return {
            "main": {"format": "XBGR8888"} | main,
            "sensor": sensor,
            "buffers": buffer_count,
            "controls": controls,
        }

    def configure(self, config):
        require = self.rig.require
        require(self.camera_config is None, "configured twice, which fragments memory")
        require(config["sensor"] and config["sensor"]["output_size"] in self._full_field, "a cropped mode")
        (width, height), (whole_width, whole_height) = config["main"]["size"], self.sensor_resolution
        require(width % 2 == height % 2 == 0, "an odd size")
        require(abs(width / height - whole_width / whole_height) < 0.01, "a shape that crops the view")
        require(config["buffers"] <= 5, "more buffers than a Pi 4 can spare")
        if self.rig.out_of_memory:
            raise OSError(12, "Cannot allocate memory")
        config["main"]["format"] = self.rig.forced_format or config["main"]["format"]
        self.camera_config = config
        self.set_controls(config["controls"] or {})

    def set_controls(self, controls):
        for name in controls:
            if {"FrameRate": "FrameDurationLimits"}.get(name, name) not in self.camera_controls:
                raise RuntimeError(f"Control {name} is not advertised by libcamera")
        self.controls |= controls

    def start(self):
        self.rig.require(self.camera_config, "started before it was configured")
        self.started = True

    def stop(self):
        self.rig.require(not self._job_is_queued, "stop() would wait for ever behind a queued capture")
        self.started = False
        self.controls = {}  # nothing promises that they outlast a stop

    def close(self):
        self.stop()
        if self.rig.camera is self:
            self.rig.camera = None

    def cancel_all_and_flush(self):
        self._job_is_queued = False

    @contextmanager
    def captured_request(self, wait=None):
        self._await_frame(wait)
        yield Request(self)

    def capture_metadata(self, wait=None):
        self._await_frame(wait)
        return self.in_force()

    def in_force(self):
        """A value of 0 is left to the camera. A lens that has found nothing stays at the end of its scan."""
        lens = {"LensPosition": self._lens} if self._has_lens else {}
        given = {name: value for name, value in self.controls.items() if name in SETTLED and value}
        if self.controls.get("AfMode") == 0:
            lens["LensPosition"] = self.controls["LensPosition"]
        return SETTLED | lens | given

    def autofocus_cycle(self, wait=None):
        self.set_controls({"AfMode": 1, "AfTrigger": 0})
        self._await_frame(wait)
        self._lens = 3.2 if self.rig.finds_focus else 12.0
        return self.rig.finds_focus

    def _await_frame(self, wait):
        self.rig.require(type(wait) is float, "a capture with no time-out may block for ever")
        if self.rig.hung or not self.started:
            self._job_is_queued = True
            raise TimeoutError
