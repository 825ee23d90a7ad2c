"""Keeps a small data folder from this version, which every later one must open whole.

    python -m tools.keep_data_folder

Run it at each release. It writes tests/faults/kept/VERSION.zip; never make that of a released version again.
"""

import json
import shutil
from importlib.metadata import version
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from companion.backup.download import download_backup
from companion.cli.bootstrap import open_box
from companion.decks.model import Card
from companion.decks.store import DeckStore
from companion.decks.teaching import from_face
from companion.engine.command import Command
from companion.packs.store import PackStore
from companion.storage.settings import change_settings, load_settings
from tests.journeying import next_command
from tests.made_up_decks import illustrated
from tests.packing import PASS, encounter, files_of
from tests.playing import outcome_of_the_last_move, sitting
from tests.random_play import accepts
from web.auth.pairing import FILE_NAME, Keys

KEPT = Path(__file__).resolve().parents[1] / "tests" / "faults" / "kept"
BIRDS = {"Owl": 1, "Rook": 2, "Wren": 3}
DEAL = {"Ana": "QS", "Bo": "2H", "Cy": "3H", "Zoë": "4H"}
VAMPIRE = {"abilities": ["fly", "sneak"], "d8": 5, "d6": 4}
SEAT = {"do": "seat", "players": list(DEAL)}

BOX_ROLLS = [{"do": "attempt", "player": "Ana", "using": ["mundane"]}, {"do": "roll"}, {"do": "withdraw"}]
NEXT_ROUND = [{"do": "void"}, {"do": "start", "game": "assassin", "role": "AS", "cardless": True}]
SLOT = [{"do": "slots", "programme": "cards", "minutes": 30}, {"do": "group", "players": 4}]

# Each table, and last the move that a later version must still accept there.
TABLES = [
    [
        SEAT,
        {"do": "give", "player": "Cy", "item": "mask"},
        {"do": "start", "game": "infected", "role": "QS", "deal": DEAL},
        {"do": "ask", "target": "Bo", "card": "3H", "answer": False},
        {"do": "ask", "target": "Zoë", "card": "4H", "answer": True},
    ],
    [
        SEAT,
        {"do": "start", "game": "assassin", "role": "QS", "deal": DEAL},
        {"do": "grant", "as": "curse"},
        {"do": "undo"},
        {"do": "fall", "player": "Bo"},
        {"do": "accuse", "player": "Cy", "target": "Ana"},
    ],
    [
        SEAT,
        {"do": "start", "game": "cells", "vampires": dict.fromkeys(DEAL, VAMPIRE), "mode": "hard"},
        {"do": "act", "player": "Bo", "using": ["fly"], "weakness": False, "roll": 3, "blood": 1},
        {"do": "escape", "player": "Cy"},
    ],
    [SEAT, {"do": "encounter", "name": "trial"}, {"do": "result", "result": "failed"}],
    [{"do": "slots", "play": [{"game": "infected"}]}, {"do": "group", "players": 4}, {"do": "slot_resume"}],
    [
        SEAT,
        *SLOT,
        *[{"do": "slot_next"}] * 2,
        {"do": "lay", "cards": list(DEAL.values())},
        {"do": "expire"},
        {"do": "ask", "target": "Blue ■", "answer": False},
        {"do": "ask", "target": "Yellow ★", "answer": True},
    ],
    [
        SEAT,
        {"do": "slots", "programme": "prison", "practice": False},
        {"do": "group", "players": 3},
        {"do": "slot_next"},
        {"do": "begin"},
        {"do": "meet"},
        {"do": "foreshadow"},
    ],
    [
        SEAT,
        {"do": "start", "game": "assassin", "role": "AS", "cardless": True},
        {"do": "expire"},
        {"do": "expire"},
    ],
    [SEAT, {"do": "encounter", "name": "windfall"}, {"do": "next"}, {"do": "result", "result": "passed"}],
    [
        SEAT,
        {"do": "deck", "name": "Birds"},
        {"do": "grant", "as": "blessing", "card": "Owl", "player": "Ana"},
        {"do": "discard", "card": "Owl", "player": "Ana"},
    ],
]


def furnish(data):
    DeckStore(data).put(
        "Birds", [from_face(Card(id=bird, name=bird), illustrated(n)) for bird, n in BIRDS.items()]
    )
    packs = PackStore(data)
    packs.choose(packs.add(files_of(trial=encounter(PASS))))
    hall = {"broker": "mqtt://127.0.0.1:1", "name": "Table 1"}
    corners = [[0.05, 0.05], [0.95, 0.05], [0.95, 0.95], [0.05, 0.95]]
    change_settings(data, pins={"buzzer": 12, "lantern": False}, tray=corners, lock_camera=True, hall=hall)
    (data / FILE_NAME).write_text(Keys(code="RAVEN7", secret="made up for a test").model_dump_json())


def play(table):
    """What a later version must find at each table."""

    def do(command):
        return table.execute(Command(**command)).view

    def as_it_stands(then):
        number = table.position.table
        return {"table": number, "view": table.snapshot.view, "secrets": table.secrets(), "then": then}

    expected = []
    for *commands, then in TABLES:
        for command in commands:
            do(command)
        expected.append(as_it_stands(then))
    rng, (*_, view) = Random(1), map(do, [SEAT, {"do": "deck", "name": "standard"}, {"do": "journey"}])
    while len(view["journey"]["path"]) < 2 or not view["game"]:
        view = do(next_command(view, rng))
    return [*expected, as_it_stands(next_command(view, rng))]


def play_on(data, tables):
    """Each table is opened, undone by a move, and played on. Every step's view and draws are noted."""
    with TemporaryDirectory() as scratch:
        copy = shutil.copytree(data, Path(scratch, "data"))
        for kept in tables:
            with sitting(players=None, path=copy / "journal.sqlite") as table:
                kept["play_on"] = list(_steps(table.do("open", table=kept["table"])))


def _steps(table):
    for command in _commands(table):
        if accepts(table, command):
            yield {"command": command, **outcome_of_the_last_move(table)}


def _commands(table):
    """Moves that make the box draw. Those that a table refuses are left out."""
    yield {"do": "undo"}
    if table.view["slot"]:
        yield from ({"do": do} for do in ("void", "slot_next", "slot_next", "begin", "meet", "meet"))
    rng = Random(2)
    if table.view["journey"]:
        while not table.view["journey"]["ending"]:
            yield next_command(table.view, rng)
    elif table.game and table.game["name"] == "tale":
        while not table.game["result"]:
            yield next_command(table.view, rng)
    yield from (*BOX_ROLLS, {"do": "meet"}, {"do": "accuse", "player": "Cy", "target": "Zoë"}, *NEXT_ROUND)


def main():
    with TemporaryDirectory() as scratch:
        kept, data = Path(scratch), Path(scratch, "data")
        furnish(data)
        with open_box(data, "none", "mock") as box:
            tables = box.queue.call(play)
            (kept / "backup.zip").write_bytes(
                b"".join(download_backup(box.data, box.decks, box.packs, with_secrets=True))
            )
        play_on(data, tables)
        expected = {"tables": tables, "settings": load_settings(data).model_dump(mode="json"), "birds": BIRDS}
        (kept / "expected.json").write_text(json.dumps(expected, indent=1))
        print(shutil.make_archive(str(KEPT / version("table-companion")), "zip", kept))


if __name__ == "__main__":
    main()
