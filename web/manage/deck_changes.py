"""What may be done to a taught deck while a table depends on it."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from companion.cli.running_box import Box
from companion.engine.table import Refused, Table
from companion.errors import BadInput
from companion.rules.party import card_behind
from companion.rules.state import State
from companion.storage.saved_tables import reading, state_in_play


@contextmanager
def changing(box: Box, deck: str | None = None) -> Iterator[None]:
    """Afterwards the names, the pictures and the reader are those on the shelf."""
    state = _state(box)
    if state.deck == deck and state.playing:
        raise Refused("A game is being played with this deck. Finish or void the round first.")
    try:
        yield
    finally:
        box.decks.reload()
        box.queue.call(Table.publish)


def require_deck_unused(box: Box, deck: str) -> None:
    if _state(box).deck == deck and deck in box.decks.taught:
        raise Refused("The table is playing with this deck. Choose another deck first.")


def require_card_unused(box: Box, deck: str, card_id: str) -> None:
    state = _state(box)
    on_the_path = [stop.card for stop in state.journey.path] if state.journey else []
    if state.deck == deck and card_id in (*map(card_behind, state.party.held), *on_the_path):
        raise Refused("That card is in the ledger or on the Path of this table. Seat a new table first.")


def require_no_game_with(deck: str, journal_file: Path) -> None:
    """For the command line, which has no box and may run beside one."""
    if not journal_file.exists():
        return
    try:
        with reading(journal_file) as db:
            state = state_in_play(db)
    except sqlite3.Error:
        raise BadInput("The saved games cannot be read: `companion doctor` says why.") from None
    if state.deck == deck and (state.playing or (state.journey and not state.journey.ending)):
        raise BadInput(f"A game is being played with {deck!r}: finish it, or seat a new table first.")


def _state(box: Box) -> State:
    return box.queue.call(lambda table: table.handler.position.state)
