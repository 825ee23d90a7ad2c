"""The manual's fourth game is added to a copy of the product, in which no file is changed."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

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


def test_the_manuals_game_is_offered_played_and_saved(tmp_path):
    for package in "companion", "hardware", "web":
        shutil.copytree(ROOT / package, tmp_path / package)
    listings = LISTING.findall((ROOT / "docs" / "adding-a-game.md").read_text("utf-8"))
    for name, text in listings:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        with (tmp_path / name).open("x", encoding="utf-8") as file:
            file.write(text)

    played = subprocess.run([sys.executable, "-c", PLAY], cwd=tmp_path, capture_output=True, text=True)

    assert played.returncode == 0, played.stderr
    for seen in "Play Short Straw", "No swapping.", "Ana draws", "2 straws are left", "has the short straw.":
        assert seen in played.stdout
    assert "long_straws" not in played.stdout
