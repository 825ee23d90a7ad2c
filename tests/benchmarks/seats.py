"""Phones at the table: how soon a move reaches them all, and how soon a photo is answered."""

import json
import time
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from companion.vision.pictures import encode_jpeg
from tests.benchmarks.service import TAPS, Screens, Tablet
from tests.made_up_decks import in_two_rows, ordinary, photo
from tests.processes import CODE, ask, process

PLAYERS = [f"Player {number}" for number in range(10)]
PHONES = 16
"""A table seats ten, so six seats have two pages open."""
CARDS = ["AS", *(f"{rank}H" for rank in range(2, 11))]


def twelve_megapixels_of(card, seed):
    picture = cv2.resize(
        photo(in_two_rows([ordinary(card)], seed)), (4032, 3024), interpolation=cv2.INTER_CUBIC
    )
    grain = np.random.default_rng(seed).integers(-6, 7, picture.shape, np.int8)
    return encode_jpeg(cv2.add(picture, grain, dtype=cv2.CV_8U))


def main():
    rng = Random(0)
    with TemporaryDirectory() as scratch, process(Path(scratch)) as box:
        box.send({"do": "seat", "players": PLAYERS})
        tokens = [
            json.loads(ask(box.port, "POST", "/api/seats", json.dumps({"player": one}))[1])["token"]
            for one in PLAYERS
        ]
        streams = [
            ("/live/gm", CODE),
            ("/live/table", None),
            *(("/live/seat", token) for token in (tokens * 2)[:PHONES]),
        ]
        with closing(Screens(box.port, streams)) as screens:
            tablet, seconds = Tablet(box, screens), []
            tablet.tap({"do": "start", "game": "assassin", "role": "AS", "secret": True, "limit": 3600})
            for seed, (token, card) in enumerate(zip(tokens, CARDS, strict=True)):
                jpeg, began = twelve_megapixels_of(card, seed), time.perf_counter()
                reply = json.loads(ask(box.port, "POST", "/api/seat/photo", jpeg, token)[1])
                seconds.append(time.perf_counter() - began)
                assert reply.get("card") == card, reply
            print(f"A photo: median {median(seconds):.2f} s, worst {max(seconds):.2f} s; target 0.5 s")
            tablet.seconds = []
            for tap in range(TAPS):
                tablet.tap({"do": "take" if tap % 2 else "give", "player": PLAYERS[0], "item": "rope"})
                time.sleep(rng.uniform(0.02, 0.06))
            print(f"A move reaches {PHONES} phones, a display and the GM: {tablet.latency()}; target 50 ms")


if __name__ == "__main__":
    main()
