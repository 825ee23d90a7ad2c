"""Whoever lacks the GM's code learns a result when the table does, by every route."""

from contextlib import closing

import pytest

from tests.packing import HEAD, PASS, encounter, pack_of
from tests.twins import GM, twin_boxes

PUBLIC = "/api/table", "/table", "/api/events", "/live/table"
VAMPIRE = {"abilities": ["fly", "rush"], "d8": 1, "d6": 1}


@pytest.fixture
def twins(tmp_path, caplog):
    with twin_boxes(tmp_path, caplog) as twins:
        twins.send({"do": "seat", "players": [*"ABCD"]})
        yield twins


def seen_by_the_room(witness):
    seen = {"chronicle": witness.client.get("/chronicle", headers=GM).text, "pins": witness.pins.buzzer}
    for url in PUBLIC:
        with closing(witness.client.get(url)) as reply:
            seen[url] = next(reply.iter_encoded())
    return seen


def differences(twins):
    one, other = map(seen_by_the_room, twins.both)
    return [channel for channel in one if one[channel] != other[channel]]


def accuse_the_killer_of_one(twins):
    start, deal = (
        {"do": "start", "game": "assassin", "role": "AS"},
        dict(zip("ABCD", ["2H", "AS", "3H", "4H"], strict=True)),
    )
    twins.send(start | {"deal": deal}, start | {"deal": deal | {"B": "3H", "C": "AS"}})
    for witness in twins.both:
        witness.send({"do": "accuse", "player": "A", "target": "B"})
        witness.wait(1.5)


def test_a_verdict_reaches_no_one_during_the_build_up(twins):
    accuse_the_killer_of_one(twins)
    assert differences(twins) == []
    assert twins.both[0].client.get("/api/table", headers=GM).json["game"]["result"] == "passed"
    assert (
        twins.both[0].client.get("/api/table", headers={"Authorization": "Bearer X"}).json["game"]["result"]
        is None
    )
    for witness in twins.both:
        witness.wait(1)
    assert set(differences(twins)) == {*PUBLIC, "chronicle", "pins"}


def test_an_accusation_that_is_undone_in_the_build_up_is_never_answered(twins):
    accuse_the_killer_of_one(twins)
    for witness in twins.both:
        witness.send({"do": "undo"})
        witness.wait(3)
    assert differences(twins) == []


def test_who_won_a_prison_break_is_held_back_until_all_are_unveiled(twins):
    start = {"do": "start", "game": "cells", "vampires": {"A": VAMPIRE}}
    twins.send(start | {"betrayers": []}, start | {"betrayers": ["A"]})
    for witness in twins.both:
        witness.send({"do": "escape", "player": "A"})
    assert differences(twins) == []


def test_a_hidden_clock_cannot_be_read_even_when_paused(twins):
    for witness, seconds in zip(twins.both, (31, 47), strict=True):
        hidden = f'{{ clock = "Wait.", seconds = {seconds}, hidden = true }}'
        witness.box.queue.call(
            lambda table, step=hidden: table.use_pack(
                pack_of(trial=encounter(step, PASS, head=HEAD + 'terrains = ["mire"]\n'))
            )
        )
    for command in {"do": "encounter", "name": "trial"}, {"do": "next"}, {"do": "next"}, {"do": "pause"}:
        for witness in twins.both:
            witness.send(command)
        one, other = (witness.client.get("/api/table").json for witness in twins.both)
        assert (one["clock"], one["game"]["prompt"]) == (other["clock"], other["game"]["prompt"])
        assert not {"/table", "/live/table"} & {*differences(twins)}
    assert one["clock"]["seconds_left"] is None
