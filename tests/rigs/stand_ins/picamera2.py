"""picamera2 on a Pi with no camera. Like apt's, it works only beside the system's own numpy.

It hangs for as long as /srv/camera-hangs exists.
"""

import time
from pathlib import Path

import numpy

if not numpy.__file__.startswith("/usr/lib/"):
    raise ValueError("numpy.dtype size changed")


class Picamera2:
    @staticmethod
    def global_camera_info():
        while Path("/srv/camera-hangs").exists():
            time.sleep(1)
        return []
