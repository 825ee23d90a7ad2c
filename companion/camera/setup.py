"""Using the camera between games: to aim it, to test it, and to teach cards."""

from collections.abc import Callable
from pathlib import Path

from companion.camera.loop import CameraLoop
from companion.camera.reader_loader import ReaderLoader
from companion.decks.model import Deck
from companion.errors import BadInput, Refused
from companion.storage.settings import Settings, change_settings
from companion.text.translation import gettext
from companion.vision.advice import TestRead, try_reading
from companion.vision.crop import Crop
from companion.vision.detection import Picture, Point
from companion.vision.standard.letters import Indices

LOOKS_FOR_A_LOCK = 4
"""Focusing may take longer than one call of `look` waits."""


class CameraSetup:
    def __init__(
        self,
        loop: CameraLoop,
        readers: ReaderLoader,
        data: Path,
        settings: Settings,
        game_on: Callable[[], bool],
    ) -> None:
        self.settings = settings
        self._loop = loop
        self._readers = readers
        self._data = data
        self._game_on = game_on
        loop.set_tray(settings.tray)
        readers.indices = settings.indices
        if settings.lock_camera:
            loop.lock()

    def look(self, whole: bool, tries: int = 1) -> Picture:
        for _ in range(tries):
            self.require_free()
            frame = self._loop.look(whole)
            self.require_free()  # a game may have begun meanwhile
            if frame is not None:
                return frame
        raise Refused(self._loop.fault or gettext("The camera has sent no picture: try again in a moment."))

    def test_read(self, deck: Deck, photo: Picture | None = None) -> TestRead:
        """Of the tray, or else of a photo, with any deck."""
        reader = self._readers.reader_of(deck)
        return try_reading(self.look(whole=False) if photo is None else photo, reader)

    def set_indices(self, indices: Indices) -> None:
        self._save(indices=indices)
        self._readers.use_indices(indices)

    def set_tray(self, corners: list[Point] | None) -> tuple[Point, ...]:
        """Returns the corners clockwise from the top left. None is the whole view."""
        self.require_free()
        crop = Crop.around(corners)
        self._save(tray=corners and [[round(x, 4), round(y, 4)] for x, y in crop.corners])
        self._loop.set_tray(self.settings.tray)
        return crop.corners

    def lock(self) -> None:
        self.require_free()
        self._loop.lock()
        self.look(whole=True, tries=LOOKS_FOR_A_LOCK)
        self._save(lock_camera=True)

    def require_free(self) -> None:
        if self._game_on():
            raise Refused(
                gettext(
                    "A game is being played, and a secret card may lie in the tray. "
                    "Finish or void the round first."
                )
            )
        if not self._loop.has_camera:
            raise Refused(gettext("This box has no camera."))

    def _save(self, **changes: object) -> None:
        try:
            self.settings = change_settings(self._data, **changes)
        except OSError as error:
            raise BadInput(
                gettext("The settings cannot be saved: %(cause)s.", cause=error.strerror)
            ) from error
