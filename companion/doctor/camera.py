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
from companion.text.translation import N_, gettext
from companion.vision.advice import Advice, advise
from companion.vision.detection import CardReader, Picture
from hardware.cameras.demo import DemoCamera

READER_SECONDS = 20
LOOKS = 2

FIXES: dict[Advice, str] = {
    "too dark": N_("The picture is too dark: uncover the lens, or add light from the side."),
    "blurred": N_("The picture is blurred: wipe the lens, and lock it again under Set up the camera."),
    "glare": N_(
        "There is glare: move or shade the lamp, so that it is not mirrored in the cards or the tray."
    ),
    "too far": N_("The cards look too small: bring the camera closer."),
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
            yield Finding(gettext("Camera"), "note", gettext("There is none, so cards are entered by a tap."))
        elif self.game_on():
            unseen = gettext(
                "%(camera)s: not checked during a game. Check again after the round.", camera=self.loop.label
            )
            yield Finding(
                gettext("Camera"), "fault" if self.loop.fault else "note", self.loop.fault or unseen
            )
            yield Finding(
                gettext("Test read"),
                "note",
                gettext("A game is being played, so the doctor does not look in the tray."),
            )
        else:
            yield from self._with_a_look()

    def _with_a_look(self) -> Iterator[Finding]:
        tray = None
        try:
            tray = self.setup.look(whole=False, tries=LOOKS)
            height, width = tray.shape[:2]
            if self.is_demo:
                yield Finding(
                    gettext("Camera"),
                    "note",
                    gettext("No real camera is in use, so the demo table stands in for one."),
                )
            else:
                yield Finding(
                    gettext("Camera"),
                    "ok",
                    gettext(
                        "%(camera)s: %(width)s × %(height)s pixels of tray.",
                        camera=self.loop.label,
                        width=width,
                        height=height,
                    ),
                )
        except Refused as refusal:
            yield Finding(gettext("Camera"), "fault", str(refusal))
        if reader := self._reader():
            yield self._read_a_drawn_card(reader)
            if tray is not None and not self.is_demo:
                yield from _read_the_tray(tray, reader)
        else:
            yield Finding(
                gettext("Reader"),
                "fault",
                self.loop.fault or gettext("It is still getting ready: check again soon."),
            )

    def _reader(self) -> CardReader | None:
        deadline = time.monotonic() + READER_SECONDS
        while not (self.readers.reader or self.readers.failed) and time.monotonic() < deadline:
            time.sleep(0.05)
        return self.readers.reader

    def _read_a_drawn_card(self, reader: CardReader) -> Finding:
        """Read a drawn picture, to tell a fault in the software from one in the camera."""
        cards, table = (
            [card.id for card in self.decks.in_use.cards[:3]],
            DemoCamera(self.decks.paint, Random(0)),
        )
        try:
            table.lay(cards)
            if any(seen.card in cards for seen in reader.read(table.capture())):
                return Finding(
                    gettext("Reader"), "ok", gettext("It names cards of the table's deck in a test picture.")
                )
        except BadInput as error:
            return Finding(
                gettext("Reader"), "fault", gettext("%(cause)s Import the deck again.", cause=error)
            )
        text = gettext(
            "It names no card in a test picture: teach the deck again, "
            "or for a built-in one run the installer again."
        )
        return Finding(gettext("Reader"), "fault", text)


def _read_the_tray(tray: Picture, reader: CardReader) -> Iterator[Finding]:
    detections = reader.read(tray)
    advice, named = advise(tray, detections), sum(seen.card is not None for seen in detections)
    # A bare black mat looks like darkness, so only with a card in view is it surely a fault.
    for one in advice:
        yield Finding(gettext("Focus, light"), "fault" if detections else "note", gettext(FIXES[one]))
    if not detections:
        yield Finding(
            gettext("Test read"),
            "note",
            gettext("No card is in sight: lay one or two in the tray, and check again."),
        )
        return
    if not advice:
        yield Finding(
            gettext("Focus, light"), "ok", gettext("The focus, the light and the distance are good.")
        )
    total = len(detections)
    if named == total:
        yield Finding(
            gettext("Test read"),
            "ok",
            gettext("%(named)s of %(total)s cards in the tray can be named.", named=named, total=total),
        )
    else:
        text = gettext(
            "%(named)s of %(total)s cards in the tray can be named: lay them apart and face up, "
            "and check that they are of the table's deck.",
            named=named,
            total=total,
        )
        yield Finding(gettext("Test read"), "note" if named else "fault", text)
