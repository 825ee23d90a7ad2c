"""Saved tables on their way in and out of a backup: checked, compared, and with secrets left out."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from random import Random

from pydantic_core import to_json

from companion.engine.command import Command
from companion.engine.position import require_viewable
from companion.rules.fields import Names
from companion.rules.state import State
from companion.rules.versions import CannotOpen
from companion.storage.deltas import Stored, applied, is_delta
from companion.storage.integrity import CorruptFile
from companion.storage.journal_reader import JournalReader, json_object, load_state
from companion.storage.saved_tables import SavedMove, SavedTable, read_table

LOTS = re.compile(r'"lots":\[[\d, ]*\]')


def whole_states(moves: Iterable[SavedMove]) -> Iterator[str]:
    """Each move's state, with the deltas worked in. Raises ValueError for a damaged one."""
    state: Stored | None = None
    for move in moves:
        try:
            stored = json_object(move.state)
        except CorruptFile as error:
            raise ValueError("a state is not a JSON object") from error
        state = applied(state, stored) if is_delta(stored) else stored
        yield move.state if state is stored else to_json(state).decode()


def likeness(move: SavedMove) -> int:
    """A hash that is the same for a move and its copy in a backup without secrets."""
    return hash(LOTS.sub("", move.state))


def without_secrets(journal: JournalReader, number: int) -> SavedTable | None:
    """The table as it was before the round under way, and without the seed that decides its draws."""
    saved = read_table(journal, number)
    count, state = _before_the_round(journal, saved)
    if state is None:
        return None
    lots = state.journey.secret_lots(state.party) if state.journey else None
    others = json.dumps(Random(f"{saved.head.seed}/backup").sample(sorted(lots), len(lots))) if lots else None

    def hidden(move: SavedMove) -> SavedMove:
        return SavedMove(move.command, "{}", LOTS.sub(f'"lots":{others}', move.state)) if others else move

    return SavedTable(
        saved.head.model_copy(update={"seed": None}), lambda: map(hidden, islice(saved.moves(), count))
    )


def require_valid(saved: SavedTable, editions: Collection[str]) -> None:
    """Raises ValueError for a damaged table, and else CannotOpen if this version cannot resume it."""
    last = None
    for move in saved.moves():
        Command.model_validate_json(move.command)
    for last in whole_states(saved.moves()):
        with suppress(CannotOpen):  # an earlier round of a game that has been removed
            state = load_state(last)
            if state.edition not in (None, *editions) or not saved.head.names.keys() >= {*state.party.seats}:
                raise ValueError("its pack or one of its players is missing")
    if last is None:
        raise ValueError("it has no moves")
    require_viewable(load_state(last), Names(saved.head.names))


def _before_the_round(journal: JournalReader, saved: SavedTable) -> tuple[int | None, State | None]:
    """How many moves lead to the last state with no game on. One that cannot be opened may hold a secret."""
    with suppress(CannotOpen):
        if not (state := journal.head(saved.head.number)[1].state).game_on:
            return None, state
    found: tuple[int | None, State | None] = 0, None
    for count, text in enumerate(whole_states(saved.moves()), start=1):
        with suppress(CannotOpen):
            if not (state := load_state(text)).game_on:
                found = count, state
    return found
