"""What the deck commands look up before they change a deck."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

from companion.decks.model import Card
from companion.errors import BadInput
from companion.rules.state import State
from companion.storage.journal_reader import read_journal
from companion.storage.schema import JOURNAL
from companion.text.names import composed
from companion.text.translation import gettext


def state_in_play(data: Path) -> State:
    """The state of the table in play, from the journal, since a table may be running beside this command."""
    if not (data / JOURNAL).exists():
        return State()
    try:
        with read_journal(data) as journal:
            return journal.state_in_play()
    except sqlite3.Error:
        raise BadInput(gettext("The saved games cannot be read: `companion doctor` says why.")) from None


def id_among(cards: Sequence[Card], wanted: str) -> str:
    """The id that a card has already, if only the encoding of its accents differs."""
    return next((card.id for card in cards if composed(card.id) == composed(wanted)), wanted)
