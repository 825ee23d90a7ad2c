"""Which reader reads which deck."""

from pathlib import Path

from companion.errors import BadInput
from companion.vision.sighting import CardReader


def reader_for(deck_name: str, data: Path) -> CardReader:
    if deck_name == "standard":
        from companion.vision.standard import StandardReader

        return StandardReader()
    raise BadInput(f"There is no deck named {deck_name!r}; the decks here are: standard.")
