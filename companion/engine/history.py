"""What the journal remembers of a table: its line in the list of saved ones, and its chronicle."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from companion.engine.handler import CommandHandler
from companion.engine.pack_versions import PackVersion
from companion.engine.position import Position
from companion.engine.views import Json, saved_view
from companion.rules.changes import changes_between
from companion.rules.encounter import Encounter
from companion.rules.state import State
from companion.rules.versions import CannotOpen
from companion.storage.journal import Journal


@dataclass(frozen=True)
class Chapter:
    """A game that was played to its end, told from its public view alone."""

    game: Json
    card: str | None
    reader: str | None
    terrain: str | None
    changes: list[Json]
    edition: PackVersion


@dataclass(frozen=True)
class Saved:
    table: int
    players: list[str]
    view: Json | None = None
    rounds: int = 0
    cannot_open: str | None = None
    """The reason, for a table that has no view."""


@dataclass(frozen=True)
class Chronicle:
    view: Json
    chapters: list[Chapter]
    edition: PackVersion


def saved_tables(journal: Journal, most: int) -> list[Saved]:
    """The table in play comes first. One that was only set up for slots has nothing to go back to."""
    set_ups = set(journal.tables_begun_by("slots"))
    tables = journal.tables(most + len(set_ups))
    worth_listing = tables[:1] + [table for table in tables[1:] if table not in set_ups]
    return [_saved(journal, table) for table in worth_listing[:most]]


def _saved(journal: Journal, table: int) -> Saved:
    try:
        position = Position.saved(journal, table)
        view = saved_view(position)
        return Saved(table, list(view["players"]), view, position.state.rounds)
    except CannotOpen as reason:
        return Saved(table, list(journal.names_at(table).by_seat.values()), cannot_open=str(reason))


def chronicle_of(handler: CommandHandler, table: int) -> Chronicle:
    position = Position.saved(handler.journal, table)
    chapters = [
        _chapter(handler, position, state) for state in _last_of_each_round(handler.journal, position)
    ]
    return Chronicle(
        saved_view(position), list(filter(None, chapters))[::-1], handler.pack_version_for(position.state)
    )


def _last_of_each_round(journal: Journal, position: Position) -> Iterator[State]:
    """Newest first. What was undone is not on this trail."""
    entries = [position.entry]
    while (follows := entries[-1].follows) is not None:
        entries.append(journal.entry(follows))
    yield position.state
    for later, earlier in pairwise(entry.state for entry in entries):
        if later.game is None or later.rounds != earlier.rounds:
            yield earlier


def _chapter(handler: CommandHandler, position: Position, state: State) -> Chapter | None:
    game, names = state.game, position.names
    if game is None or not game.over:
        return None
    before = game.party_before_rewards if isinstance(game, Encounter) else None
    changes = changes_between(before or state.party, state.party)
    return Chapter(
        game=game.public(state.party).model_dump(mode="json", context=names),
        card=game.role if isinstance(game, Encounter) else None,
        reader=names.by_seat[before.reader] if before and before.reader is not None else None,
        terrain=state.journey.terrain if state.journey else None,
        changes=[change.model_dump(mode="json", context=names) for change in changes],
        edition=handler.pack_version_for(state),
    )
