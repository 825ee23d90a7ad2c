"""A real table with a journal in memory and a clock that the test turns."""

import json
from contextlib import closing, contextmanager

import pytest

from companion.decks.builtin import builtin_deck
from companion.engine.command import Command
from companion.engine.table import Table
from companion.errors import Refused
from companion.rules.game import Viewer
from companion.storage.journal import Journal


class Sitting:
    def __init__(self, journal, secret="test"):
        self.journal = journal
        self.secret = secret
        self.time = 0.0
        self.snapshots = []
        self.glows = []
        self.restart()

    def restart(self):
        """Forget all but the journal, as a power cut does."""
        self.table = Table(self.journal, builtin_deck, lambda: self.time, lambda: self.secret, self._glow)
        self.table.listeners.append(self.snapshots.append)

    def _glow(self, on):
        if on != (self.glows[-1][1] if self.glows else False):
            self.glows.append((round(self.time, 2), on))

    @property
    def view(self):
        return self.table.snapshot.view_at(self.time, Viewer.GM)

    @property
    def game(self):
        return self.view["game"]

    @property
    def cues(self):
        played = {id(snapshot.cues): snapshot.cues for snapshot in self.snapshots}
        return [cue for cues in played.values() for cue in cues]

    def holdings(self, player):
        return self.view["players"][player]

    def do(self, do, **fields):
        """`as_` stands for the field `as`."""
        self.table.execute(
            Command(do=do, **{name.removesuffix("_"): value for name, value in fields.items()})
        )
        return self

    def refuses(self, do, **fields):
        """Check that the command is refused and tells nobody, and return the reason."""
        snapshot, state = self.table.snapshot, self.table.position.state.model_dump()
        with pytest.raises(Refused) as refusal:
            self.do(do, **fields)
        assert self.table.snapshot is snapshot
        assert self.table.position.state.model_dump() == state
        return str(refusal.value)

    def wait(self, seconds, step=0.05):
        for _ in range(round(seconds / step)):
            self.time = round(self.time + step, 6)
            self.table.tick()
        return self


@contextmanager
def sitting(players="ABCD", secret="test", path=None):
    with closing(Journal(path)) as journal:
        seated = Sitting(journal, secret)
        yield seated.do("seat", players=list(players)) if players else seated


def outcome_of_the_last_move(table):
    """The view, the referee's secrets, and what the box drew."""
    (draws,) = table.journal.connection.execute("SELECT draws FROM entries ORDER BY id DESC").fetchone()
    return {"view": table.table.snapshot.view, "secrets": table.table.secrets(), "draws": json.loads(draws)}


def listen(table):
    """Waits until the narrator has nothing more to say or do. Returns the sentences that it said."""
    first = len(table.snapshots) - 1
    while table.table.snapshot.narration or table.table.snapshot.unveiling or table.table.will_go_on:
        table.wait(0.5, step=0.5)
    said = {one.telling.number: one.narration.text for one in table.snapshots[first:] if one.narration}
    return list(said.values())
