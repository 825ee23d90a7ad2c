import re

import pytest

from companion.rules.games import GAMES

ANSWERS = {name: kind.practice_round.answers for name, kind in GAMES.items() if kind.practice_round}


def do(gm, do, **fields):
    reply = gm.post("/api/commands", json={"do": do, **fields})
    assert reply.status_code == 200, reply.json
    return reply.json


def stages(gm):
    return [gm.get(path).text.partition("</h1>")[2].partition("</main>")[0] for path in ("/", "/table")]


@pytest.mark.parametrize(("game", "players"), [("infected", 3), ("assassin", 3), ("cells", 1)])
def test_every_step_of_a_practice_has_its_words_with_the_blanks_filled(gm, game, players):
    do(gm, "slots", play=[{"game": game}])
    do(gm, "group", players=players)
    do(gm, "slot_next")
    seen = [stages(gm)[0].partition("<main")[2]]
    for answer in ANSWERS[game]:
        do(gm, "practise", answer=answer)
        seen.append(stages(gm)[0].partition("<main")[2])
    assert len(set(seen)) == len(ANSWERS[game]) + 1
    assert not re.search(r"{\w", "".join(seen))


def test_an_encounter_plays_in_a_slot_and_the_group_keeps_its_chronicle(gm):
    do(gm, "slots", play=[{"game": "windfall"}])
    do(gm, "group", players=3)
    assert do(gm, "slot_next")["game"]["encounter"] == "windfall"
    assert all("slot-time" in stage for stage in stages(gm))
    do(gm, "result", result="failed")
    do(gm, "close")
    assert all("Failed" in stage for stage in stages(gm))
    do(gm, "slot_count")
    assert "Windfall" in gm.get("/chronicle").text
    assert "Convention slots, group 1" in gm.get("/saved").text


def test_the_figures_are_the_gms_alone(gm, stranger):
    assert gm.get("/slots/day-1.csv").status_code == 404
    do(gm, "slots", programme="cards")
    do(gm, "group", players=3)
    assert [client.get("/slots/day-1.csv").status_code for client in (gm, stranger)] == [200, 401]
