"""A change to the code is never taken for damage: the table that it breaks is marked, and the rest go on."""

import json
import sqlite3
from contextlib import closing

import pytest

from companion.backup.scheduler import backups_in
from companion.errors import BadInput
from companion.rules.games.infected import Infected
from companion.rules.state import KINDS, State

DEAL = {"Dee": "QS", "Eli": "2H", "Fay": "3H"}


@pytest.fixture
def view(start):
    """Table 1 has a mask in its ledger, and table 2, whose view this is, is in mid-game."""
    with start() as host:
        host.seat().do("give", player="Ana", item="mask")
        host.seat(*DEAL).do("start", game="infected", role="QS", deal=DEAL)
        return host.do("ask", target="Eli", card="3H", answer=False).view


def rewrite_states(data, old, new):
    with closing(sqlite3.connect(data / "journal.sqlite")) as db, db:
        db.execute("UPDATE entries SET state = replace(state, ?, ?) WHERE table_id = 2", [old, new])


def states_in(data):
    with closing(sqlite3.connect(data / "journal.sqlite")) as db:
        return db.execute("SELECT state FROM entries WHERE table_id = 2").fetchall()


CHANGES = {
    "is not installed": lambda data, patch: patch.delitem(KINDS, "infected"),
    "does not fit this version": lambda data, patch: rewrite_states(data, '"asker"', '"questioner"'),
    "a newer Table Companion": lambda data, patch: rewrite_states(data, '_version":', '_version":9'),
    "could not be migrated": lambda data, patch: patch.setattr(
        Infected, "migrations", (*Infected.migrations, lambda game: game.pop("no such field"))
    ),
    "its players or its game": lambda data, patch: rewrite_states(data, '"asker":1', '"asker":7'),
}


@pytest.mark.parametrize("reason", CHANGES)
def test_a_table_that_cannot_be_opened_is_marked_and_the_rest_go_on(start, data, view, monkeypatch, reason):
    CHANGES[reason](data, monkeypatch)
    states, backups = states_in(data), backups_in(data)
    with start() as host:
        assert (reason in host.page(), reason in host.page("/saved")) == (True, True)
        refusal = host.send("open", table=2)
        assert (refusal.status_code, reason in refusal.json["error"]) == (409, True)
        assert reason in host.tablet.get("/chronicle/2").text
        assert host.do("open", table=1).do("give", player="Bo", item="key").view["players"]["Ana"]["items"]
        assert reason not in host.page()
        assert host.tablet.get("/api/health").json["storage"]["ok"]
        assert "QS" not in host.page("/saved") + refusal.text
    assert not (data / "damaged").exists()
    assert states_in(data) == states
    assert {*backups_in(data)} > {*backups}


def test_a_table_opens_again_once_its_game_is_back_even_from_a_backup(start, tmp_path, view, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delitem(KINDS, "infected")
        with start() as old, start(tmp_path / "new") as new:
            assert "cannot be opened" in new.restore(old.backup("?secrets=yes")).json["notes"][0]
            assert new.restore(old.backup()).json["notes"] == []
    with start() as old, start(tmp_path / "new") as new:
        assert old.view == new.do("open", table=2).view == view


def test_a_move_that_cannot_be_loaded_is_not_undone_to(start, data, view):
    rewrite_states(data, '"questions":[]', '"asked":[]')
    with start() as host:
        assert (host.send("undo").status_code, host.view) == (409, view)


def test_stored_states_are_migrated_as_they_are_loaded(start, data, view, monkeypatch):
    def rename(old, new):
        return lambda stored: stored.update({new: stored.pop(old)})

    rewrite_states(data, '"must_show"', '"showing"')
    rewrite_states(data, '"rounds"', '"games_begun"')
    monkeypatch.setattr(Infected, "migrations", (*Infected.migrations, rename("showing", "must_show")))
    monkeypatch.setattr(State, "migrations", (*State.migrations, rename("games_begun", "rounds")))
    with start() as host:
        assert host.view == view
        assert host.do("undo").view["game"]["questions"] == []
        host.do("give", player=host.view["reader"], item="rope")
    newest = json.loads(states_in(data)[-1][0])
    assert newest["state_version"] == len(State.migrations) + 1
    assert newest["game"]["state_version"] == len(Infected.migrations) + 1
    with start() as host:
        assert host.view["game"]["asker"] == "Dee"


def test_a_bug_while_resuming_sets_nothing_aside(start, data, view, monkeypatch):
    def bad_query(journal, table):
        journal.connection.execute("SELECT no_such_column FROM names")

    monkeypatch.setattr("companion.storage.journal.Journal.names_at", bad_query)
    with pytest.raises(BadInput, match="no_such_column"), start():
        pass
    assert not (data / "damaged").exists()
