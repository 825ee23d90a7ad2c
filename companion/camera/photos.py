"""Photos from the tablet, for a box with no camera. They are read in memory, and never stored."""

import threading

from companion.errors import Refused
from companion.rules.scene import Awaited
from companion.text.translation import gettext
from companion.vision.detection import FACE_DOWN, CardReader, Picture
from companion.vision.pictures import decode_picture

MAX_MEGABYTES = 40
MAX_MEGAPIXELS = 65
"""A larger one would need more memory than a small Pi can spare during play."""
ENOUGH_PIXELS = 1800

one_at_a_time = threading.Lock()
"""Held while an uploaded picture is in memory."""


def picture_in(upload: bytes) -> Picture:
    return decode_picture(upload, gettext("That file"), MAX_MEGAPIXELS, ENOUGH_PIXELS)


def cards_in(upload: bytes, reader: CardReader, awaited: Awaited | None) -> list[str]:
    """From left to right, and at least one. A refusal tells nothing of a secret card."""
    with one_at_a_time:
        detections = sorted(reader.read(picture_in(upload)), key=lambda seen: sum(x for x, _ in seen.corners))
    if awaited is None:
        raise Refused(gettext("The table is not waiting for a card."))
    if cards := [seen.card for seen in detections if seen.card and seen.card != FACE_DOWN]:
        return cards
    if not awaited.secret and any(seen.needs_language for seen in detections):
        raise Refused(
            gettext("A card's letter is ambiguous, or not of the language that is set: see Menu, Decks.")
        )
    raise Refused(
        gettext("No card of this deck can be named in that photo. Take another from above, in good light.")
    )


def own_card_in(upload: bytes, reader: CardReader) -> str:
    cards = cards_in(upload, reader, Awaited(do="own_card", secret=True))
    if len(cards) > 1:
        raise Refused(gettext("That photo shows more than one card. Take another of your own alone."))
    return cards[0]
