"""Saved tables on their way in and out of a backup: checked, compared, and with secrets left out."""

import hashlib
import json
import re
from collections.abc import Collection
from contextlib import suppress
from random import Random

from companion.engine.command import Command
from companion.engine.position import require_viewable
from companion.rules.fields import Names
from companion.rules.state import State
from companion.rules.versions import CannotOpen
from companion.storage.integrity import CorruptFile
from companion.storage.journal_reader import json_object, load_state
from companion.storage.saved_tables import SavedMove, SavedTable

LOTS = re.compile(r'"lots":\[[\d, ]*\]')


def fingerprint(saved: SavedTable) -> bytes:
    """A hash that is the same for a table and its copy without secrets, unless a round was left out."""
    digest = hashlib.sha256(repr(sorted(saved.names.items())).encode())
    for move in saved.moves:
        digest.update(LOTS.sub("", move.state).encode())
    return digest.digest()


def without_secrets(saved: SavedTable) -> SavedTable:
    """The table as it was before the round under way, and without the seed that decides its draws."""
    moves, state = _before_the_round(saved.moves)
    if state.journey and (lots := state.journey.secret_lots(state.party)):
        others = json.dumps(Random(f"{saved.seed}/backup").sample(sorted(lots), len(lots)))
        moves = [SavedMove(move.command, "{}", LOTS.sub(f'"lots":{others}', move.state)) for move in moves]
    return saved.model_copy(update={"moves": moves, "seed": None})


def require_valid(saved: SavedTable, editions: Collection[str]) -> None:
    """Raises ValueError for a damaged table, and CannotOpen for one that this version cannot play."""
    if not saved.moves:
        raise ValueError("it has no moves")
    try:
        for move in saved.moves:
            Command.model_validate_json(move.command)
            json_object(move.state)
    except CorruptFile as error:
        raise ValueError("a state is not a JSON object") from error
    for move in saved.moves:
        state = load_state(move.state)
        if state.edition not in (None, *editions) or not saved.names.keys() >= set(state.party.seats):
            raise ValueError("its pack or one of its players is missing")
    require_viewable(state, Names(saved.names))


def _before_the_round(moves: list[SavedMove]) -> tuple[list[SavedMove], State]:
    """The moves up to the last state with no game on. One that cannot be opened may hold a secret too."""
    for count in range(len(moves), 0, -1):
        with suppress(CannotOpen):
            if not (state := load_state(moves[count - 1].state)).game_on:
                return moves[:count], state
    return [], State()
