"""The camera, its focus and a test read. Cards are counted, never named, and no picture leaves here."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

from companion.camera.loop import CameraLoop
from companion.camera.reader_loader import ReaderLoader
from companion.camera.setup import CameraSetup
from companion.decks.catalogue import DeckCatalogue
from companion.doctor.finding import Finding
from companion.errors import BadInput, Refused
from companion.vision.advice import Advice, advise
from companion.vision.detection import CardReader, Picture
from hardware.cameras.demo import DemoCamera

READER_SECONDS = 20
LOOKS = 2

DEMO = Finding("Camera", "note", "No real camera is in use, so the demo table stands in for one.")
MENDS: dict[Advice, str] = {
    "too dark": "The picture is too dark: uncover the lens, or add light from the side.",
    "blurred": "The picture is blurred: wipe the lens, and lock it again under Set up the camera.",
    "glare": "There is glare: move or shade the lamp, so that it is not mirrored in the cards or the tray.",
    "too far": "The cards look too small: bring the camera closer.",
}


@dataclass(frozen=True)
class CameraCheck:
    loop: CameraLoop
    setup: CameraSetup
    readers: ReaderLoader
    decks: DeckCatalogue
    is_demo: bool
    game_on: Callable[[], bool]

    def findings(self) -> Iterator[Finding]:
        if not self.loop.has_camera:
            yield Finding("Camera", "note", "There is none, so cards are entered by a tap.")
        elif self.game_on():
            unseen = f"{self.loop.label}: not checked during a game. Check again after the round."
            yield Finding("Camera", "fault" if self.loop.fault else "note", self.loop.fault or unseen)
            yield Finding(
                "Test read", "note", "A game is being played, so the doctor does not look in the tray."
            )
        else:
            yield from self._with_a_look()

    def _with_a_look(self) -> Iterator[Finding]:
        tray = None
        try:
            tray = self.setup.look(whole=False, tries=LOOKS)
            size = f"{tray.shape[1]} × {tray.shape[0]} pixels of tray"
            yield DEMO if self.is_demo else Finding("Camera", "ok", f"{self.loop.label}: {size}.")
        except Refused as refusal:
            yield Finding("Camera", "fault", str(refusal))
        if reader := self._reader():
            yield self._read_a_drawn_card(reader)
            if tray is not None and not self.is_demo:
                yield from _read_the_tray(tray, reader)
        else:
            yield Finding(
                "Reader", "fault", self.loop.fault or "It is still getting ready: check again soon."
            )

    def _reader(self) -> CardReader | None:
        deadline = time.monotonic() + READER_SECONDS
        while not (self.readers.reader or self.readers.failed) and time.monotonic() < deadline:
            time.sleep(0.05)
        return self.readers.reader

    def _read_a_drawn_card(self, reader: CardReader) -> Finding:
        """Tells a fault in the software from one in the camera."""
        cards, table = (
            [card.id for card in self.decks.named(self.decks.in_use).cards[:3]],
            DemoCamera(self.decks.paint, Random(0)),
        )
        try:
            table.lay(cards)
            if any(seen.card in cards for seen in reader.read(table.capture())):
                return Finding("Reader", "ok", "It names cards of the table's deck in a test picture.")
        except BadInput as error:
            return Finding("Reader", "fault", f"{error} Import the deck again.")
        mend = "teach the deck again, or for a built-in one run the installer again"
        return Finding("Reader", "fault", f"It names no card in a test picture: {mend}.")


def _read_the_tray(tray: Picture, reader: CardReader) -> Iterator[Finding]:
    detections = reader.read(tray)
    advice, named = advise(tray, detections), sum(seen.card is not None for seen in detections)
    # A bare black mat looks like darkness, so only with a card in view is it surely a fault.
    yield from (Finding("Focus, light", "fault" if detections else "note", MENDS[one]) for one in advice)
    if not detections:
        yield Finding(
            "Test read", "note", "No card is in sight: lay one or two in the tray, and check again."
        )
        return
    if not advice:
        yield Finding("Focus, light", "ok", "The focus, the light and the distance are good.")
    counted = f"{named} of {len(detections)} cards in the tray can be named"
    if named == len(detections):
        yield Finding("Test read", "ok", f"{counted}.")
    else:
        mend = "lay them apart and face up, and check that they are of the table's deck"
        yield Finding("Test read", "note" if named else "fault", f"{counted}: {mend}.")
