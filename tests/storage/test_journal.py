import json
import sqlite3
from contextlib import closing

import pytest

from companion.errors import BadInput
from companion.rules.chance import Chance
from companion.rules.games.infected import Infected
from companion.storage.journal import Journal
from tests.playing import sitting

DEAL = {"Ana": "QS", "Bo": "2H", "Cy": "3H"}


def test_a_game_is_there_when_the_file_is_opened_again(tmp_path):
    with sitting(DEAL, path=tmp_path / "journal") as table:
        table.do("start", game="infected", role="QS", deal=DEAL).do(
            "ask", target="Bo", card="3H", answer=False
        )
        view, secrets = table.view, table.table.secrets()
    with sitting(players="", path=tmp_path / "journal") as table:
        assert (table.view, table.table.secrets()) == (view, secrets)


def test_undo_goes_back_a_command_at_a_time_as_far_as_the_seating(table):
    views = [table.view]
    for item in "mask", "knife", "rope":
        views.append(table.do("give", player="A", item=item).view)
    assert table.do("undo").view == views[2]
    table.do("give", player="B", item="key").restart()
    assert [table.do("undo").view for _ in range(3)] == [views[2], views[1], views[0]]
    table.refuses("undo")


def test_resume_and_undo_never_run_the_rules_again(monkeypatch):
    with sitting(DEAL) as table:
        view = table.do("start", game="infected", role="QS", deal=DEAL).view
        table.do("ask", target="Bo", card="2H", answer=True)
        monkeypatch.delattr(Infected, "start")
        table.restart()
        assert table.do("undo").view == view


def test_a_command_sent_again_counts_once_even_after_a_restart(table):
    table.do("grant", as_="curse", id="tap-1").restart()
    assert table.do("grant", as_="curse", id="tap-1").view["curses"] == 1


def test_a_refused_command_leaves_its_id_free(table):
    table.refuses("undo", id="tap-1")
    assert table.do("grant", as_="curse", id="tap-1").view["curses"] == 1


def test_a_tap_on_an_old_screen_is_refused(table):
    seen = table.table.snapshot.revision
    table.do("grant", as_="curse", at=seen)
    assert "moved on" in table.refuses("grant", as_="curse", at=seen)


def test_the_old_table_stays_saved_when_a_new_one_is_seated(table):
    first, view = table.table.position.table, table.do("give", player="A", item="mask").view
    table.do("seat", players=["Zed"]).do("open", table=first).restart()
    assert table.view == view


def test_entries_hold_seats_and_never_names(tmp_path):
    with sitting(DEAL, path=tmp_path / "journal") as table:
        table.do("start", game="infected", role="QS", deal=DEAL).do(
            "ask", target="Bo", card="2H", answer=True
        )
    with closing(sqlite3.connect(tmp_path / "journal")) as db:
        entries = db.execute("SELECT command, state FROM entries").fetchall()
    assert json.loads(entries[-1][0])["target"] == 1
    assert not any(f'"{name}"' in str(entries) for name in DEAL)


def test_a_journal_from_a_later_version_is_refused_untouched(tmp_path):
    path = tmp_path / "journal"
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(BadInput, match="newer"):
        Journal(path)
    assert path.read_bytes() == before


def test_a_draw_comes_again_in_its_round_and_differs_in_the_next():
    def draw(secret="s", round=1, purpose="deal"):
        return Chance(secret, round).shuffled(purpose, range(20))

    assert draw() == draw()
    assert draw() not in (draw(secret="t"), draw(round=2), draw(purpose="other"))
