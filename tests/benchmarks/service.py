"""The running service: its start, its idling, a long day, and how soon a tap shows.

python -m tests.benchmarks.service [start] [idle] [day] [taps]
"""

import json
import os
import re
import selectors
import shutil
import socket
import sys
import threading
import time
from contextlib import closing
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import numpy as np

from companion.cli.bootstrap import open_box
from companion.storage.saved_tables import read_table, write_table
from companion.storage.schema import JOURNAL
from companion.vision.pictures import encode_jpeg
from tests.journeying import play_until, stage_is
from tests.made_up_decks import in_two_rows, ordinary, photo
from tests.playing import sitting
from tests.processes import CODE, ask, process
from tests.random_play import random_players, send
from tests.taught_decks import eventually

PLAYERS = ["Ana", "Bo", "Cy", "Dee", "Eli", "Fay"]
EVENINGS, GAMES_AN_EVENING = 365, 4
STARTS, IDLE_SECONDS = 7, 30
GAMES, STRETCHES, SCREENS, TAPS = 500, 5, 20, 400
REVISION = re.compile(rb'"revision": (\d+)')


class Screens:
    """Displays that follow the table, all on one thread, so that they take little from the box."""

    def __init__(self, port, streams=(("/live/gm", CODE), *[("/live/table", None)] * SCREENS)):
        """Each stream is a path, with a code or a token."""
        self._port = port
        self._selector = selectors.DefaultSelector()
        self._shown = {}
        self._tails = {}
        for stream in streams:
            self._join(stream)

    def _join(self, stream):
        line, (path, code) = socket.create_connection(("127.0.0.1", self._port)), stream
        authorization = f"Authorization: Bearer {code}\r\n" * bool(code)
        line.sendall(f"GET {path} HTTP/1.1\r\nHost: box\r\n{authorization}\r\n".encode())
        self._selector.register(line, selectors.EVENT_READ, stream)
        self._shown[line], self._tails[line] = -1, b""

    def _rejoin(self, line):
        stream = self._selector.unregister(line).data
        del self._shown[line], self._tails[line]
        line.close()
        self._join(stream)

    def swap_one(self, rng):
        """A viewer leaves, and another loads the page."""
        ask(self._port, "GET", "/table", code=None)
        self._rejoin(rng.choice(list(self._shown)))

    def wait_for(self, revision):
        deadline = time.monotonic() + 10
        while min(self._shown.values()) < revision:
            assert time.monotonic() < deadline, "a screen never showed the tap"
            for key, _ in self._selector.select(1):
                line = key.fileobj
                text = self._tails[line] + (more := line.recv(2**20))
                self._shown[line] = max([self._shown[line], *map(int, REVISION.findall(text))])
                self._tails[line] = text[-40:]
                if not more or text.endswith(b"\r\n0\r\n\r\n") or text.startswith(b"HTTP/1.1 503"):
                    self._rejoin(line)

    def close(self):
        for line in self._shown:
            line.close()


class Tablet:
    def __init__(self, box, screens):
        self.seconds = []
        """From each tap to its showing on the last screen."""
        self._line, self._screens = HTTPConnection("127.0.0.1", box.port), screens

    def tap(self, command):
        began = time.perf_counter()
        self._line.request("POST", "/api/commands", json.dumps(command), {"Authorization": f"Bearer {CODE}"})
        reply = self._line.getresponse()
        view = json.load(reply)
        assert reply.status == 200, (command, view)
        self._screens.wait_for(int(reply.headers["Revision"]))
        self.seconds.append(time.perf_counter() - began)
        return view

    def latency(self):
        seconds, self.seconds = self.seconds, []
        return f"median {1000 * median(seconds):.0f} ms, 95th {1000 * quantiles(seconds, n=20)[-1]:.0f} ms"


def store_a_year(data):
    """A whole journey and four other games, every evening. Twenty are played, and the rest are copies."""
    data.mkdir()
    rng = Random(1)
    with sitting(players=None, path=data / JOURNAL) as table:
        table.table.listeners.clear()
        for evening in range(20):
            table.secret = str(evening)
            play_until(table.do("seat", players=PLAYERS).do("journey"), stage_is("epilogue"), rng)
            table.do("again")
            for _ in range(GAMES_AN_EVENING):
                players = random_players(rng, table.view)
                send(table, players.start)
                while command := players.move(table.view):
                    send(table, command)
        db = table.journal.connection
        played = [read_table(table.journal, number) for number in table.journal.table_numbers()]
        with table.journal.transaction():
            for copy in range(len(played), 2 * EVENINGS):
                write_table(table.journal, played[copy % len(played)], seed=str(copy))
        (moves,) = db.execute("SELECT count(*) FROM entries").fetchone()
    print(f"A year: {moves:,} moves, {(data / JOURNAL).stat().st_size / 1e6:.0f} MB")


def start(scratch):
    store_a_year(scratch / "a year")
    began = time.process_time()
    with open_box(scratch / "a year", "none", "mock"):
        pass
    (backup,) = (scratch / "a year").glob("backups/*")
    print(f"Its backup: {time.process_time() - began:.1f} s of CPU, {backup.stat().st_size / 1e6:.1f} MB")
    for stored in "nothing", "a year":
        times = []
        for _ in range(STARTS):
            with process(scratch / stored, "demo") as box:
                times.append(box.seconds_to_start)
        print(
            f"Ready with {stored} stored: median {median(times):.2f} s, worst {max(times):.2f} s; target 2 s"
        )
    tap_during_a_backup(scratch / "a year")


def tap_during_a_backup(data):
    shutil.rmtree(data / "backups")
    with process(data) as box, closing(Screens(box.port)) as screens:
        tablet = Tablet(box, screens)
        tablet.tap({"do": "seat", "players": PLAYERS})
        while not (data / "backups").exists():
            tablet.tap(
                {"do": "take" if len(tablet.seconds) % 2 == 0 else "give", "player": "Ana", "item": "rope"}
            )
            time.sleep(0.02)
        most = box.status("VmHWM") / 1000
        print(f"Taps while the year is checked and backed up: {tablet.latency()}; most memory {most:.0f} MB")


def idle(scratch):
    with process(scratch / "idle", "demo") as box:
        box.send({"do": "seat", "players": PLAYERS})
        with closing(Screens(box.port)):
            time.sleep(5)
            before = box.cpu_seconds
            time.sleep(IDLE_SECONDS)
            share = (box.cpu_seconds - before) / IDLE_SECONDS
        print(f"Idle with {SCREENS} viewers: {share:.1%} of a core; target 2%")


def read_a_deal(box, tablet):
    """The random players are too quick for the camera, so now and then it is given time."""
    tablet.tap({"do": "seat", "players": PLAYERS})
    tablet.tap({"do": "start", "game": "infected", "role": "QS"})
    eventually(lambda: b"Waiting for 6 cards" in ask(box.port, "GET", "/")[1])  # an unveiling may linger
    ask(box.port, "POST", "/demo", json.dumps({"cards": ["QS", "2H", "9C", "AD", "7S", "KH"]}))
    eventually(lambda: box.get("/api/table")["game"]["phase"] == "study")


def day(scratch):
    rng = Random(2)
    with process(scratch / "day", "demo") as box, closing(Screens(box.port)) as screens:
        tablet, cpu = Tablet(box, screens), box.cpu_seconds
        for game in range(GAMES):
            if game % 25 == 0:
                read_a_deal(box, tablet)
            if game % 5 == 0:
                view = tablet.tap({"do": "seat", "players": PLAYERS})
            players = random_players(rng, view)
            view = tablet.tap(players.start)
            while command := players.move(view):
                view = tablet.tap(command)
            screens.swap_one(rng)
            if (game + 1) % (GAMES // STRETCHES) == 0:
                each, cpu = (box.cpu_seconds - cpu) / len(tablet.seconds), box.cpu_seconds
                taps = f"{tablet.latency()}, {1000 * each:.1f} ms of CPU"
                time.sleep(5)  # until those who left have been missed
                held = f"{box.status('VmRSS') / 1000:.0f} MB, {box.status('Threads')} threads"
                files = len(list(Path(f"/proc/{box.popen.pid}/fd").iterdir()))
                print(f"After {game + 1} games: {held}, {files} open files; {taps}")
        print(f"Most memory: {box.status('VmHWM') / 1000:.0f} MB; target 250 MB")


def keep_laying_cards(folder, done):
    """Other cards as soon as the last have been read, too few to be taken as the move."""
    hands = [["QS", "2H", "9C"], ["AD", "7S", "KH"], ["3C", "10D", "JS"]]
    pictures = [photo(in_two_rows(map(ordinary, hand), seed)) for seed, hand in enumerate(hands)]
    jpegs = [encode_jpeg(np.ascontiguousarray(picture)) for picture in pictures]
    for turn in count():
        (folder / ".next").write_bytes(jpegs[turn % len(jpegs)])
        (folder / ".next").replace(folder / "tray.jpg")
        if done.wait(0.7):
            return


def taps(scratch):
    (folder := scratch / "camera").mkdir()
    done, rng = threading.Event(), Random(3)
    threading.Thread(target=keep_laying_cards, args=[folder, done], daemon=True).start()
    with process(scratch / "taps", f"folder:{folder}") as box, closing(Screens(box.port)) as screens:
        tablet = Tablet(box, screens)
        tablet.tap({"do": "seat", "players": PLAYERS})
        tablet.tap({"do": "start", "game": "infected", "role": "QS"})
        time.sleep(3)
        cpu = box.cpu_seconds
        time.sleep(5)
        print(f"The camera alone, reading: {(box.cpu_seconds - cpu) / 5:.0%} of a core")
        tablet.seconds, found = [], 0
        for tap in range(TAPS):
            tablet.tap({"do": "take" if tap % 2 else "give", "player": "Ana", "item": "rope"})
            found += b"3 of 6 found" in ask(box.port, "GET", "/table")[1]
            time.sleep(rng.uniform(0.05, 0.15))
        assert found, "the camera read no cards"
        print(f"A tap shows on {SCREENS} screens and the GM's: {tablet.latency()}; target 50 ms")
        print(f"Most memory: {box.status('VmHWM') / 1000:.0f} MB; target 250 MB")
    done.set()


def main():
    parts = {part.__name__: part for part in (start, idle, day, taps)}
    with TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            parts[name](Path(scratch))
            print(f"  (the machine's load was {os.getloadavg()[0]:.1f})")


if __name__ == "__main__":
    main()
