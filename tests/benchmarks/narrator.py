"""The narrator with Piper's default voice: how soon a line starts, and what it costs the taps.

It needs the extra `voice`, and fetches the voice. python -m tests.benchmarks.narrator
"""

import json
import re
import threading
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from companion.narrator import voices
from companion.packs.loader import builtin_pack
from tests.benchmarks.service import PLAYERS, SCREENS, TAPS, Screens, Tablet, keep_laying_cards
from tests.processes import ask, process


def seconds_to_the_voice(box, command):
    """From sending a command until a display has fetched the recording that it is then told of."""
    with closing(HTTPConnection("127.0.0.1", box.port)) as line:
        line.request("GET", "/live/table")
        updates = (json.loads(text[6:]) for text in line.getresponse() if text.startswith(b"data: {"))
        last, began = next(updates)["sound"]["speech"], time.perf_counter()
        box.send(command)
        speech = next(one for update in updates if (one := update["sound"]["speech"]) and one != last)
        assert ask(box.port, "GET", speech["url"])[0] == 200
        return time.perf_counter() - began


def report(what, seconds, target):
    print(f"{what}: median {median(seconds):.2f} s, worst {max(seconds):.2f} s; target {target} s")


def lines(box):
    """A question that begins with a name cannot have been made ahead."""
    new, cached = [], []
    for number in range(20):
        box.send({"do": "seat", "players": ["Ana", f"Bo {number}", "Cy"]})
        for command in {"do": "encounter", "name": "night-judge"}, {"do": "next"}:
            box.send(command)
        time.sleep(Random(number).uniform(1, 2))
        new.append(seconds_to_the_voice(box, {"do": "answer", "players": [f"Bo {number}"]}))
    for name in builtin_pack().encounters:
        box.send({"do": "again"})
        box.send({"do": "encounter", "name": name})
        time.sleep(2)
        cached.append(seconds_to_the_voice(box, {"do": "narration", "action": "skip"}))
    report("A new line starts", new, 1.5)
    report("A cached line starts", cached, 0.3)


def taps(box, data):
    rng = Random(3)
    with closing(Screens(box.port)) as screens:
        tablet = Tablet(box, screens)
        tablet.tap({"do": "seat", "players": PLAYERS})
        tablet.tap({"do": "start", "game": "infected", "role": "QS"})
        time.sleep(3)
        tablet.seconds, made = [], len(list(data.glob("speech/*")))
        for tap in range(TAPS):
            tablet.tap({"do": "take" if tap % 2 else "give", "player": "Ana", "item": "rope"})
            time.sleep(rng.uniform(0.05, 0.15))
        made = len(list(data.glob("speech/*"))) - made
        print(
            f"A tap shows on {SCREENS} screens while {made} lines are made: {tablet.latency()}; target 50 ms"
        )


def megabytes(box):
    """The peaks of the service and of the voice's process."""
    children = "".join(file.read_text() for file in Path(f"/proc/{box.popen.pid}/task").glob("*/children"))
    statuses = (Path(f"/proc/{pid}/status").read_text() for pid in (box.popen.pid, *children.split()))
    return [int(re.search(r"VmHWM:\s*(\d+)", status)[1]) // 1000 for status in statuses]


def main():
    with TemporaryDirectory() as scratch:
        data, camera, done = Path(scratch, "data"), Path(scratch, "camera"), threading.Event()
        voices.install(voices.DEFAULT, data)
        camera.mkdir()
        threading.Thread(target=keep_laying_cards, args=[camera, done], daemon=True).start()
        with process(data, f"folder:{camera}") as box:
            box.send({"do": "narrator", "on": True})
            taps(box, data)
            lines(box)
            print(f"Most memory: {megabytes(box)} MB; target 700 MB in all")
        done.set()


if __name__ == "__main__":
    main()
