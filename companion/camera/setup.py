"""The camera as the GM uses it between games: to aim it, to try it, and to teach it."""

from dataclasses import dataclass

from companion.cli.running_box import Box
from companion.engine.table import Refused, Table
from companion.engine.views import Snapshot
from companion.errors import BadInput
from companion.storage.settings import change_settings
from companion.vision.advice import Advice, advise
from companion.vision.crop import Crop
from companion.vision.detection import Detection, Picture, Point

LOOKS_FOR_A_LOCK = 4
"""Focus may hunt for longer than one look waits."""

IN_PLAY = "A game is being played, and a secret card may lie in the tray. Finish or void the round first."
NO_CAMERA = "This box has no camera."
NO_PICTURE = "The camera has sent no picture: try again in a moment."


@dataclass(frozen=True)
class TestRead:
    detections: list[Detection] | None
    """None while the deck in use has no reader."""
    advice: list[Advice]


def is_in_play(snapshot: Snapshot) -> bool:
    games = snapshot.view["game"], snapshot.on_screen["game"]
    return any(game and not game["result"] for game in games)


class CameraSetup:
    def __init__(self, box: Box) -> None:
        self._box = box

    def look(self, whole: bool, tries: int = 1) -> Picture:
        camera_loop = self._box.camera_loop
        for _ in range(tries):
            self.require_free()
            frame = camera_loop.look(whole)
            self.require_free()  # a game may have begun meanwhile
            self._box.queue.post(Table.wait_for_lift)
            if frame is not None:
                return frame
        raise Refused(camera_loop.fault or NO_PICTURE)

    def test_read(self) -> TestRead:
        tray, reader = self.look(whole=False), self._box.reader_loader.reader
        detections = reader.read(tray) if reader else None
        return TestRead(detections, advise(tray, detections or []))

    def set_tray(self, corners: list[Point] | None) -> tuple[Point, ...]:
        """Returns the corners clockwise from the top left. None is the whole view."""
        self.require_free()
        crop = Crop.around(corners)
        self._save(tray=corners and [[round(x, 4), round(y, 4)] for x, y in crop.corners])
        self._box.camera_loop.set_tray(self._box.settings.tray)
        return crop.corners

    def lock(self) -> None:
        self.require_free()
        self._box.camera_loop.lock()
        self.look(whole=True, tries=LOOKS_FOR_A_LOCK)
        self._save(lock_camera=True)

    def require_free(self) -> None:
        if is_in_play(self._box.broadcast.latest):
            raise Refused(IN_PLAY)
        if not self._box.camera_loop.has_camera:
            raise Refused(NO_CAMERA)

    def _save(self, **changes: object) -> None:
        try:
            self._box.settings = change_settings(self._box.data, **changes)
        except OSError as error:
            raise BadInput(f"The settings cannot be saved: {error.strerror}.") from error
