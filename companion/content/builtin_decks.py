"""The decks that every box has."""

from companion.content.deck import Deck
from companion.content.spirits import SPIRITS_DECK
from companion.content.standard import STANDARD

BUILTIN_DECKS = {deck.name: deck for deck in (STANDARD, SPIRITS_DECK)}


def builtin_deck(name: str) -> Deck:
    """Any other name gives a deck with no cards."""
    return BUILTIN_DECKS.get(name) or Deck(name=name, cards=())
