import json
from random import Random

import pytest

from companion.errors import Refused
from companion.storage import journal
from companion.storage.deltas import StateText, applied, is_delta
from tests.playing import sitting

PADDING = {"padding": "x" * 5000}


def anything(rng, depth=3):
    kind = rng.randrange(3 if depth else 1)
    if kind == 0:
        return rng.choice([0, 1, True, False, None, "", "~"])
    if kind == 1:
        return [anything(rng, depth - 1) for _ in range(rng.randrange(4))]
    return {
        key: anything(rng, depth - 1) for key in rng.sample(["a", "b", "~", "+", "=", "-"], rng.randrange(4))
    }


def test_a_delta_gives_back_the_very_state_with_its_keys_in_order():
    rng = Random(1)
    for _ in range(3000):
        shared = [anything(rng) for _ in range(rng.randrange(3))]
        before, after = (PADDING | {"any": anything(rng), "log": [*shared, anything(rng)]} for _ in range(2))
        stored, _ = StateText(json.dumps(before)).followed_by(json.dumps(after))
        assert is_delta(json.loads(stored))
        assert json.dumps(applied(before, json.loads(stored))) == json.dumps(after)


def ask_on(table, times):
    for _ in range(times):
        table.do("ask", target=table.game["targets"][0], answer=False)
    return table.journal.connection.execute("SELECT sum(length(state)) FROM entries").fetchone()[0]


def questioning(table):
    return (
        table.do("start", game="infected", role="QS")
        .do("lay", cards=["QS", "2H", "3H", "4H"])
        .do("expire")
        .do("dealt")
    )


def test_a_long_game_grows_evenly_and_can_be_resumed_and_undone(tmp_path):
    with sitting(path=tmp_path / "journal.sqlite") as table:
        first, second, third = (ask_on(table if times else questioning(table), 200) for times in range(3))
        assert third - second < first
        game = table.game
        table.restart()
        assert table.game == game
        assert table.do("undo").game["questions"] == game["questions"][:-1]
        ask_on(table, 1)
        table.restart()
        assert table.game == game


def test_a_round_too_long_to_keep_can_still_be_voided(table, monkeypatch):
    monkeypatch.setattr(journal, "MAX_STATE_CHARACTERS", 5000)
    with pytest.raises(Refused, match="more moves than"):
        ask_on(questioning(table), 200)
    assert table.do("void").game is None
