"""Using the camera between games: to aim it, to test it, and to teach cards."""

from collections.abc import Callable
from pathlib import Path

from companion.camera.loop import CameraLoop
from companion.camera.reader_loader import ReaderLoader
from companion.decks.model import Deck
from companion.errors import Refused
from companion.storage.settings import Settings, change_settings
from companion.text.translation import N_, gettext
from companion.vision.advice import TestRead, advise, try_reading
from companion.vision.crop import ENOUGH_TO_READ, Crop
from companion.vision.detection import Picture, Point
from companion.vision.metering import paper_level
from companion.vision.standard.letters import Indices
from companion.vision.window import size_of
from hardware.cameras import Lock, NoFocus

NO_FOCUS = N_(
    "The camera found no focus, so nothing has changed. "
    "Lay a few cards face up, one in the middle of the view, and try again."
)
NO_PICTURE = N_("The camera has sent no picture: try again in a moment.")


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
        loop.window = settings.window
        readers.indices = settings.indices_in_use
        self._hold_the_saved_lock()

    def look(self, whole: bool, tries: int = 1) -> Picture:
        for _ in range(tries):
            self.require_free()
            frame = self._loop.look(whole)
            self.require_free()  # a game may have begun meanwhile
            if frame is not None:
                return frame
        raise Refused(self._loop.fault or gettext(NO_PICTURE))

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

    def set_window(self, deck: Deck, on: bool) -> None:
        """Measures the one card that rests on it."""
        self.require_free()
        size = None
        if on:
            frame, crop = self.look(whole=True), Crop.around(self.settings.tray)
            tray = crop.cut(frame, ENOUGH_TO_READ)
            named = [seen for seen in self._readers.reader_of(deck).read(tray) if seen.card]
            if len(named) != 1:
                raise Refused(
                    gettext("Rest just one card of the deck in use on the window, face down, and try again.")
                )
            size = round(size_of(named[0], tray, crop, frame), 3)
        self._save(window=size)
        self._loop.window = size

    def lock(self) -> None:
        self.require_free()
        try:
            lock = self._loop.lock()
            tray = self.look(whole=False)
            # A webcam does not say whether it found its focus, so the picture must show it.
            if lock and (
                paper_level(tray, Crop()) is None
                or (lock.focus is not None and "blurred" in advise(tray, []))
            ):
                raise NoFocus
            self._save(lock_camera=lock.model_dump(exclude_none=True) if lock else True)
        except NoFocus:
            raise Refused(gettext(NO_FOCUS)) from None
        except TimeoutError:
            raise Refused(self._loop.fault or gettext(NO_PICTURE)) from None
        finally:
            self._hold_the_saved_lock()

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

    def _hold_the_saved_lock(self) -> None:
        lock = self.settings.lock_camera
        self._loop.hold(lock if isinstance(lock, Lock) else None)

    def _save(self, **changes: object) -> None:
        self.settings = change_settings(self._data, **changes)
