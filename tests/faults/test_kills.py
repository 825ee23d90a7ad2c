"""A real process, killed at random moments while moves pour in."""

import sqlite3
import threading
import time
from contextlib import closing, suppress
from http.client import HTTPException
from itertools import count
from random import Random

import pytest

from tests.processes import launch, process

DEAL = {"Ana": "QS", "Bo": "2H", "Cy": "3H"}
TABLE = [
    {"do": "seat", "players": list(DEAL)},
    {"do": "start", "game": "assassin", "role": "QS", "deal": DEAL},
    {"do": "adjust", "seconds": 3000},
]
KILLS_AT_A_TABLE = 5


def grant(number):
    return {"do": "grant", "as": "blessing", "player": "Bo", "card": f"card {number}", "id": number}


def blessings(view):
    return [int(card.removeprefix("card ")) for card in view["players"]["Bo"]["blessings"]]


def play_until_killed(box, numbers, confirmed, rng):
    """The move that got no answer, if any, and the seconds that the clock had left at the kill."""
    left, since, killed = box.send({"do": "resume"})["clock"]["seconds_left"], time.monotonic(), []
    killer = threading.Timer(rng.uniform(0, 3), lambda: (box.popen.kill(), killed.append(time.monotonic())))
    killer.start()
    pause = rng.choice([0, 0, 0.05, 4])
    with suppress(OSError, HTTPException, ValueError):
        while True:
            box.send(grant(unanswered := next(numbers)))
            confirmed.append(unanswered)
            killer.join(pause)
    killer.join()
    return unanswered, left - (killed[0] - since)


@pytest.mark.soak
def test_no_confirmed_move_is_lost_or_doubled_and_the_clock_comes_back_paused(data, how_many):
    rng, numbers, tables, unanswered, left = Random(6), count(), [], None, None
    for kill in range(how_many(sample=3, whole=200) + 1):
        if kill % 4 == 0:  # and some more while it starts
            with launch(data) as starting:
                time.sleep(rng.uniform(0.3, 1))
                starting.kill()
        with process(data) as box:
            if tables:
                view, confirmed = box.get("/api/table"), tables[-1]
                assert blessings(view) in (confirmed, [*confirmed, unanswered])
                assert not view["clock"]["running"]
                assert abs(view["clock"]["seconds_left"] - left) <= 2
                confirmed.append(unanswered)
                for number in reversed(confirmed[-2:]):  # as a tablet would, to be sure
                    assert blessings(box.send(grant(number))) == confirmed
            if kill == how_many(sample=3, whole=200):
                break
            if kill % KILLS_AT_A_TABLE == 0:
                tables.append([])
                for command in TABLE:
                    box.send(command)
            unanswered, left = play_until_killed(box, numbers, tables[-1], rng)
    with closing(sqlite3.connect(data / "journal.sqlite")) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        (booked,) = db.execute("SELECT count(*) FROM entries WHERE command LIKE '%grant%'").fetchone()
    assert booked == sum(map(len, tables))
    assert not (data / "damaged").exists()
