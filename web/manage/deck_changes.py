"""Changes to taught decks from the page: refused while the table depends on them, and then published."""

from collections.abc import Iterator
from contextlib import contextmanager

from companion.decks.catalogue import DeckCatalogue
from companion.engine import deck_guard
from companion.engine.command_queue import CommandQueue
from companion.engine.table import Table
from companion.rules.state import State


class DeckChanges:
    def __init__(self, decks: DeckCatalogue, queue: CommandQueue) -> None:
        self._decks = decks
        self._queue = queue

    @contextmanager
    def changing(self, deck: str | None = None) -> Iterator[None]:
        """Give the deck whose cards will change. Afterwards the table has the new names and pictures."""
        if deck is not None:
            deck_guard.require_no_game_with(self._state(), self._decks.named(deck))
        try:
            yield
        finally:
            self._decks.reload()
            self._queue.call(Table.publish)

    def require_deck_unused(self, deck: str) -> None:
        if deck in self._decks.taught:
            deck_guard.require_not_chosen(self._state(), self._decks.named(deck))

    def require_card_unused(self, deck: str, card_id: str) -> None:
        deck_guard.require_card_unused(self._state(), self._decks.named(deck), card_id)

    def _state(self) -> State:
        return self._queue.call(lambda table: table.position.state)
