"""The camera, its focus and a test read. Cards are counted, never named, and no picture leaves here."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from random import Random

from companion.camera.loop import CameraLoop
from companion.camera.reader_loader import ReaderLoader
from companion.camera.setup import CameraSetup
from companion.decks.catalogue import DeckCatalogue
from companion.decks.model import Deck
from companion.doctor.finding import Finding
from companion.errors import BadInput, Refused
from companion.text.translation import gettext
from companion.vision.advice import TestRead, try_reading
from companion.vision.detection import CardReader
from hardware.cameras.demo import DemoCamera

LOOKS = 2


@dataclass(frozen=True)
class CameraCheck:
    loop: CameraLoop
    setup: CameraSetup
    readers: ReaderLoader
    decks: DeckCatalogue
    is_demo: bool
    game_on: Callable[[], bool]

    def findings(self, deck_name: str | None = None) -> Iterator[Finding]:
        """The test read is with the table's deck, unless another is named."""
        deck = self.decks.in_use if deck_name is None else self.decks.named(deck_name)
        if deck.gone and deck_name is not None:
            raise BadInput(gettext("No deck is named %(name)r.", name=deck_name))
        if not self.loop.has_camera:
            yield Finding(
                gettext("Camera"), "note", gettext("There is none, so cards are entered by a photo or a tap.")
            )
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
            yield from self._with_a_look(deck)

    def _with_a_look(self, deck: Deck) -> Iterator[Finding]:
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
        try:
            reader = self.readers.reader_of(deck)
        except Refused as refusal:
            yield Finding(gettext("Reader"), "fault", str(refusal))
            return
        yield self._read_a_drawn_card(reader, deck)
        if tray is not None and not self.is_demo:
            yield from _findings_of(try_reading(tray, reader))

    def _read_a_drawn_card(self, reader: CardReader, deck: Deck) -> Finding:
        """Read a drawn picture, to tell a fault in the software from one in the camera."""
        cards, table = (
            [card.id for card in deck.cards[:3]],
            DemoCamera(partial(self.decks.paint, deck=deck), Random(0)),
        )
        try:
            table.lay(cards)
            if any(seen.card in cards for seen in reader.read(table.capture())):
                return Finding(
                    gettext("Reader"),
                    "ok",
                    gettext("It names cards of the deck %(name)r in a test picture.", name=deck.name),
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


def _findings_of(test: TestRead) -> Iterator[Finding]:
    # A bare black mat looks like darkness, so only with a card in view is that surely a fault.
    for advice, fix in zip(test.advice, test.fixes, strict=True):
        doubtful = (advice == "too dark" and not test.detections) or (
            advice == "unnamed" and bool(test.named)
        )
        yield Finding(gettext("Picture"), "note" if doubtful else "fault", fix)
    if test.all_is_well:
        yield Finding(gettext("Picture"), "ok", gettext("The focus, the light and the distance are good."))
    if not test.detections:
        text = gettext("No card is in sight: lay one or two in the tray, and check again.")
    else:
        text = gettext(
            "%(named)s of %(total)s cards in the tray can be named.",
            named=len(test.named),
            total=len(test.detections),
        )
    yield Finding(gettext("Test read"), "ok" if 0 < len(test.named) == len(test.detections) else "note", text)
