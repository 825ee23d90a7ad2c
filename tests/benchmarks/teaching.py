"""The box's share of teaching on the tablet, and the time to build each deck's reader.

Run it as `python -m tests.benchmarks.teaching`.
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2

from companion.cli.bootstrap import create_app, open_box
from companion.decks.model import Card
from companion.decks.teaching import from_face, reader_for
from tests.made_up_decks import illustrated
from tests.taught_decks import eventually, show, tray_of
from web.auth.pairing import Keys, Pairing

CARDS, IN_A_TRAY = 40, 8


def cpu_seconds(work, *arguments, **options):
    """Of this thread, and what the work returned."""
    began = time.thread_time()
    result = work(*arguments, **options)
    return time.thread_time() - began, result


def teach_forty(tablet, tray, deck):
    cutting = keeping = 0
    for first in range(1, CARDS, IN_A_TRAY):
        show(tray, tray_of(*range(first, first + IN_A_TRAY)))
        seconds, reply = cpu_seconds(tablet.post, "/decks/cut/tray", json={})
        cutting += seconds
        cards = [{"cut": cut["id"], "name": cut["id"]} for cut in reply.json["cuts"]]
        seconds, reply = cpu_seconds(tablet.post, f"/decks/teach?deck={deck}", json={"cards": cards})
        keeping += seconds
    print(f"40 cards, ending with {reply.json['count']}: {cutting:.1f} s to cut out, {keeping:.1f} s to keep")


def main():
    cv2.setNumThreads(1)
    with TemporaryDirectory() as folder:
        data, tray = Path(folder, "data"), Path(folder, "tray")
        show(tray, tray_of())
        with open_box(data, f"folder:{tray}", "mock") as box:
            tablet = create_app(box, Pairing(Keys(code="BENCH7"), box.table.now)).test_client()
            tablet.post("/pair", json={"code": "BENCH7"})
            eventually(lambda: box.reader_loader.reader)
            box.decks.store.create("small")
            teach_forty(tablet, tray, "small")
            others = (from_face(Card(id=str(n), name=str(n)), illustrated(n)) for n in range(100, 560))
            box.decks.store.create("large", others)
            teach_forty(tablet, tray, "large")
        for deck in "standard", "spirits", "small", "large":
            print(f"The reader of {deck}: {cpu_seconds(reader_for, deck, data)[0]:.2f} s to build")


if __name__ == "__main__":
    main()
