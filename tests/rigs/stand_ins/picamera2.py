"""picamera2 on a Pi with no camera. Like apt's, it works only beside the system's own numpy."""

import numpy

if not numpy.__file__.startswith("/usr/lib/"):
    raise ValueError("numpy.dtype size changed")


class Picamera2:
    @staticmethod
    def global_camera_info():
        return []
