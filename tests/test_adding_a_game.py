"""The manual's fourth game is added to a copy of the product, in which no file is changed."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LISTING = re.compile(r"^`(\S+)`\n\n```\w+\n(.*?)^```", re.MULTILINE | re.DOTALL)

PLAY = """
from pathlib import Path

from companion.cli.bootstrap import open_box
from web.auth.pairing import Keys, Pairing
from companion.cli.bootstrap import create_app


def send(*commands):
    with open_box(Path("data"), "none", "mock") as box:
        client = create_app(box, Pairing(Keys(code="RAVEN7"), box.table.now)).test_client()
        client.post("/pair", json={"code": "RAVEN7"})
        for command in commands:
            print(client.post("/api/commands", json=command).text)
            print(client.get("/").text)
        print(client.get("/table").text)


send({"do": "seat", "players": ["Ana", "Bo"]}, {"do": "start", "game": "straws"})
send({"do": "draw_straw", "player": "Ana"}, {"do": "draw_straw", "player": "Bo"})
send()
"""


def add_the_game(folder, change=lambda text: text):
    for package in "companion", "hardware", "web", "tests":
        shutil.copytree(ROOT / package, folder / package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", folder)
    for name, text in LISTING.findall((ROOT / "docs" / "adding-a-game.md").read_text("utf-8")):
        path = folder / change(name)
        path.parent.mkdir(exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(change(text))


def python(folder, *arguments):
    return subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)


def test_the_manuals_game_is_offered_played_and_saved(tmp_path):
    add_the_game(tmp_path)

    played = python(tmp_path, "-c", PLAY)

    assert played.returncode == 0, played.stderr
    for seen in "Play Short Straw", "No swapping.", "Ana draws", "2 straws are left", "has the short straw.":
        assert seen in played.stdout
    assert "long_straws" not in played.stdout


@pytest.mark.parametrize("name", ["straws", "short_straw_2"])
def test_the_manuals_game_passes_the_conformance_test(tmp_path, name):
    add_the_game(tmp_path, lambda text: re.sub(r"\bstraws\b(?! are)", name, text))
    tested = python(tmp_path, "-m", "pytest", "-q", "tests/test_conformance.py", "-k", name)
    assert (tested.returncode, "8 passed" in tested.stdout) == (0, True), tested.stdout


def test_the_conformance_test_catches_a_secret_in_the_view(tmp_path):
    add_the_game(
        tmp_path,
        lambda text: text.replace("to_draw=self.to_draw", "to_draw=self.to_draw[self.long_straws :]"),
    )
    tested = python(
        tmp_path, "-m", "pytest", "-q", "tests/test_conformance.py", "-k", "straws and other_secrets"
    )
    assert "1 failed" in tested.stdout


@pytest.mark.parametrize("clash", ['"count"', '"undo"', '"give"', '"start"'])
def test_a_command_that_the_box_has_already_fails_at_import(tmp_path, clash):
    add_the_game(tmp_path, lambda text: text.replace('"draw_straw"', clash))
    assert (
        f"CommandClash: Straws declares {clash}"
        in python(tmp_path, "-c", "import companion.engine.table").stderr
    )


@pytest.mark.parametrize("game", ["infected", "assassin", "cells"])
def test_the_box_plays_on_without_a_built_in_game(tmp_path, game):
    add_the_game(tmp_path)
    shutil.unpack_archive(ROOT / "tests/faults/kept/0.1.0.zip", tmp_path)
    shutil.rmtree(tmp_path / "companion/rules/games" / game)
    played = python(tmp_path, "-c", PLAY.replace('"/table"', '"/saved"'))
    assert played.returncode == 0, played.stderr
    assert "is not installed" in played.stdout
    assert '"result":"short"' in played.stdout
    assert not (tmp_path / "data" / "damaged").exists()
