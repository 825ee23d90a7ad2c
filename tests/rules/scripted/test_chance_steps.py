"""Lots, and an encounter's one secret."""

import pytest

from tests.playing import sitting


def marked_in(table):
    return [seat for seat, dark in table.table.position.state.game.lantern_roles().items() if dark]


def test_nothing_that_is_shown_depends_on_who_is_marked_until_the_reveal():
    by_marked = {}
    for secret in map(str, range(200)):
        with sitting("ABC", secret=secret) as table:
            table.do("encounter", name="hand-below").do("next")
            if (marked := marked_in(table)[0]) in by_marked or table.game["answers"]["words"] != {
                "terrain": "journey.terrains.mire"
            }:
                continue
            seen = [table.view]
            for do in "lantern_away", "next", "stop", "next", "stop":
                seen += [table.do(do).view, table.table.snapshot.script, table.table.snapshot.cues]
            by_marked[marked] = seen
            assert table.do("answer", players=["A"]).game["answers"]["players"]["hand"] == ["ABC"[marked]]
        if len(by_marked) == 3:
            break
    assert by_marked[0] == by_marked[1] == by_marked[2]


def test_undo_draws_the_same_lots_and_the_same_secret_again(table):
    table.do("encounter", name="false-lantern").do("next")
    before = table.game["answers"], marked_in(table)
    assert table.view["lantern"]["to_come"] == 4
    assert (table.do("undo").do("next").game["answers"], marked_in(table)) == before


@pytest.mark.parametrize("secret", "abc")
def test_a_drawn_clock_is_within_its_bounds_and_hidden(secret):
    with sitting("ABC", secret=secret) as table:
        table.do("encounter", name="early-cockerel").do("next")
        assert 15 <= table.game["prompt"]["seconds"] <= 45
        assert table.table.snapshot.public.game.prompt.seconds == 0
