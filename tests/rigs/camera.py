"""Our back end and our beliefs, against the real picamera2. camera_root.py runs this in its root.

There is no DMA heap, no raw stream and no display here, and the virtual camera gives only NV12.
"""

import gc
import mmap
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from unittest.mock import MagicMock

import cv2
import libcamera
import pytest

from hardware.cameras import CameraError, picamera
from tests.hardware.test_fake_picamera2 import Beliefs

sys.modules |= {name: MagicMock() for name in ("kms", "pidng", "pidng.camdefs", "pidng.core")}

from picamera2 import Picamera2, allocators  # noqa: E402


class MemoryAllocator(allocators.Allocator):
    def __init__(self):
        self.sync = lambda allocator, buffer, write: mmap.mmap(buffer.planes[0].fd, 0)

    def allocate(self, configuration, use_case):
        self._buffers = {
            one.stream: [nv12_buffer(one.size.width * one.size.height) for _ in range(one.buffer_count)]
            for one in configuration
        }

    def buffers(self, stream):
        return self._buffers[stream]


def nv12_buffer(pixels):
    memory = os.memfd_create("frame")
    os.ftruncate(memory, pixels * 3 // 2)
    planes = [libcamera.FrameBuffer.Plane(), libcamera.FrameBuffer.Plane()]
    for plane, offset, length in zip(planes, (0, pixels), (pixels, pixels // 2), strict=True):
        plane.fd, plane.offset, plane.length = memory, offset, length
    os.close(memory)
    return libcamera.FrameBuffer(planes)


class VirtualRig:
    """While `hung`, a camera that starts gets no buffers to fill, so that no frame ever comes."""

    Picamera2 = Picamera2
    hung = False


def at_a_sensors_pace(handle):
    """The virtual camera fills a buffer at once, and would keep a core busy."""

    def paced(*arguments):
        time.sleep(0.1)
        handle(*arguments)

    return paced


Picamera2._cm.handle_request = at_a_sensors_pace(Picamera2._cm.handle_request)
# The virtual camera never sets a frame's status, and picamera2 drops those that do not happen to be good.
libcamera.FrameMetadata.status = libcamera.FrameMetadata.Status.Success


@pytest.fixture
def rig(monkeypatch):
    rig, make_requests = VirtualRig(), Picamera2._make_requests
    monkeypatch.setattr(sys.modules["picamera2.picamera2"], "DmaAllocator", MemoryAllocator)
    monkeypatch.setattr(Picamera2, "_get_raw_modes", lambda _: [{"format": "NV12", "size": (1920, 1080)}])
    monkeypatch.setattr(Picamera2, "_make_requests", lambda self: [] if rig.hung else make_requests(self))
    return rig


class TestTheRealLibrary(Beliefs):
    def would_hang(self, call):
        return bool(wait([ThreadPoolExecutor().submit(call)], timeout=3).not_done)


@pytest.fixture
def ours(rig, monkeypatch):
    monkeypatch.setattr(picamera, "BLUE_GREEN_RED", "NV12")
    camera = picamera.PiCamera()
    yield camera
    camera.close()


def is_red(frame):
    return cv2.cvtColor(frame, cv2.COLOR_YUV2BGR_NV12)[540, 960] == pytest.approx([0, 0, 255], abs=20)


def test_our_camera_captures_locks_rests_and_wakes(ours):
    assert picamera.has_pi_camera()
    ours.open()
    assert ours.label == "Pi camera (imx708)"
    for step in ours.lock, ours.rest, ours.lock:
        assert is_red(ours.capture())
        step()
    assert is_red(ours.capture())


def test_our_camera_refuses_a_format_that_it_did_not_ask_for(ours, monkeypatch):
    monkeypatch.setattr(picamera, "BLUE_GREEN_RED", "RGB888")
    with pytest.raises(CameraError, match="NV12 pictures"):
        ours.open()


def test_our_camera_says_when_it_is_busy_and_opens_once_it_is_free(ours):
    with Picamera2(0), pytest.raises(CameraError, match="close any other program"):
        ours.open()
    ours.close()
    ours.open()
    assert is_red(ours.capture())


def test_our_camera_recovers_from_a_hang(rig, ours):
    rig.hung = True
    ours.open()
    with pytest.raises(CameraError, match="stopped sending pictures"):
        ours.capture()
    ours.close()
    rig.hung = False
    ours.open()
    assert is_red(ours.capture())


def test_opening_and_closing_leaves_no_descriptors_behind(ours):
    counts = []
    for _ in range(5):
        ours.open()
        ours.capture()
        ours.close()
        gc.collect()
        counts.append(len(list(Path("/proc/self/fd").iterdir())))
    assert counts[-1] <= counts[0]
