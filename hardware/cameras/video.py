"""A video clip as a camera, so that a deal which was misread can be played again."""

from collections.abc import Iterator
from pathlib import Path
from typing import cast

import cv2

from companion.text.translation import gettext
from hardware.cameras import CameraError, Picture, StillCamera

ENDINGS = frozenset((".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".3gp", ".wmv"))


def frames_of(clip: Path, every: float) -> Iterator[tuple[float, Picture]]:
    """What a camera would take of the clip `every` so many seconds, with each frame's time."""
    if not clip.is_file():
        raise CameraError(gettext("There is no clip %(name)s.", name=clip.name))
    capture, taken = cv2.VideoCapture(str(clip.absolute()), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1]), 0
    try:
        while capture.grab():
            seconds, frame = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, None
            while taken * every <= seconds + 1e-6:
                frame = capture.retrieve()[1] if frame is None else frame
                yield taken * every, cast(Picture, frame)
                taken += 1
    finally:
        capture.release()
    if not taken:
        raise CameraError(
            gettext("%(name)s is not a clip that can be played: save it as MP4.", name=clip.name)
        )


class VideoCamera(StillCamera):
    """It plays only while the box is watching, and its last frame then stays in view."""

    def __init__(self, clip: Path, frame_seconds: float) -> None:
        self._clip, self._frame_seconds = clip, frame_seconds

    @property
    def label(self) -> str:
        return gettext("The clip %(name)s", name=self._clip.name)

    @property
    def public_label(self) -> str:
        return gettext("A video clip")

    def open(self) -> None:
        self._frames = frames_of(self._clip, self._frame_seconds)
        _, self._view = next(self._frames)

    def capture(self) -> Picture:
        view, (_, self._view) = self._view, next(self._frames, (0, self._view))
        return view
