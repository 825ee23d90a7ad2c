"""A folder as a camera: the newest picture in it is what the camera sees now."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, cast

import cv2
import numpy as np

from companion.errors import BadInput
from companion.text.translation import gettext
from hardware.cameras import CameraError, Picture, StillCamera

ENDINGS = {".jpg", ".jpeg", ".png", ".heic", ".heif", ".webp", ".bmp", ".tif", ".tiff"}
EMPTY_VIEW: Picture = np.full((480, 640, 3), 96, np.uint8)
MAX_SIDE = 2560
WRITING_SECONDS = 2.0
"""How long an unreadable picture is taken to be half written, before it is called a fault."""


class Version(NamedTuple):
    modified: int
    path: Path
    size: int
    inode: int


class FolderCamera(StillCamera):
    def __init__(
        self, folder: Path, load: Callable[[Path], Picture], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._folder = folder
        self._load = load
        self._clock = clock
        self._oldest_first: list[Version] = []
        self._shown: Version | None = None
        self._view = EMPTY_VIEW
        self._refusal: str | None = None
        self._refused_at = 0.0

    @property
    def label(self) -> str:
        return gettext("Pictures in the folder %(name)s", name=self._folder.name or self._folder)

    @property
    def public_label(self) -> str:
        return gettext("Pictures in a folder")

    def capture(self) -> Picture:
        newest = self._newest()
        if newest != self._shown:
            self._show(newest)
        if self._refusal and self._clock() - self._refused_at >= WRITING_SECONDS:
            reason = self._refusal.rstrip(".")
            raise CameraError(gettext("%(reason)s; remove it, or add a newer picture.", reason=reason))
        return self._view

    def _show(self, version: Version | None) -> None:
        self._shown, self._refusal = version, None
        if version is None:
            self._view = EMPTY_VIEW
            return
        try:
            self._view = _as_a_frame(self._load(version.path))
        except BadInput as error:
            # Anyone may read a fault, so it does not say where the folder is.
            self._refusal = str(error).replace(str(version.path), version.path.name)
            self._refused_at = self._clock()

    def _newest(self) -> Version | None:
        """The last to arrive, since a picture that is moved or copied in may keep an old date."""
        present = self._versions()
        stayed = [version for version in self._oldest_first if version in present]
        self._oldest_first = stayed + sorted(present.difference(stayed))
        return self._oldest_first[-1] if self._oldest_first else None

    def _versions(self) -> set[Version]:
        try:
            paths = list(self._folder.iterdir())
        except OSError as error:
            raise CameraError(
                gettext(
                    "The camera's folder cannot be read (%(cause)s): create it, or name another.",
                    cause=error.strerror,
                )
            ) from error
        versions = set()
        for path in paths:
            if path.suffix.lower() in ENDINGS and not path.name.startswith("."):
                with suppress(OSError):  # removed since it was listed
                    if path.is_file():
                        stat = path.stat()
                        versions.add(Version(stat.st_mtime_ns, path, stat.st_size, stat.st_ino))
        return versions


def _as_a_frame(photo: Picture) -> Picture:
    """Shrink a large photo, which would otherwise hold hundreds of megabytes for as long as it is in view."""
    scale = MAX_SIDE / max(photo.shape[:2])
    if scale >= 1:
        return photo
    height, width = (max(1, round(side * scale)) for side in photo.shape[:2])
    return cast(Picture, cv2.resize(photo, (width, height), interpolation=cv2.INTER_AREA))
