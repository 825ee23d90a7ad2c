"""The decks that every box has."""

from companion.decks.model import Deck
from companion.decks.spirits import SPIRITS_DECK
from companion.decks.standard import STANDARD, STANDARD_32

BUILTIN_DECKS = {deck.name: deck for deck in (STANDARD, STANDARD_32, SPIRITS_DECK)}


def builtin_deck(name: str) -> Deck:
    """Any other name gives a deck with no cards."""
    return BUILTIN_DECKS.get(name) or Deck(name=name, cards=())
