"""Every page and command, at the usual size and at ten times that; and a refusal past each limit.

python -m tests.benchmarks.growth [usual] [large] [refusals]
"""

import io
import json
import os
import resource
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from companion.cli.bootstrap import open_box
from companion.packs.files import zipped
from companion.storage.saved_tables import read_table, write_table
from companion.storage.schema import JOURNAL
from companion.vision.pictures import encode_jpeg
from tests.hosting import Host
from tests.journeying import play_until, stage_is
from tests.made_up_decks import corners_at, illustrated, photo
from tests.packing import ABOUT, HEAD, PAGE, PASS, encounter, write_pack
from tests.playing import sitting
from tests.processes import COMPANION, ask, process

PLAYERS = ["Ana", "Bo", "Cy", "Dee", "Eli", "Fay"]
TABLES, GROUPS, MOVES, MOVES_IN_A_GAME, CARDS, PACKS = 70, 50, 2000, 200, 100, 5
"""The usual size."""
QUERY = "?deck=Many&card=Card+0&id=AS&name=full-0"
BLANKS = {"<int:day>": "1", "<int(max=1000000000):number>": "2"}
NOT_PAGES = ("/live/", "/api/events", ".jpg", "/camera/test", "hotspot-card", "card.pdf", "<")
DOWNLOADS = ("/download", "/export", ".pdf")
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], capture_output=True, check=True)
print(*resource.getrusage(resource.RUSAGE_CHILDREN)[:3])
"""
PAGE_SECONDS, TAP_SECONDS, MEGABYTES = 0.2, 0.05, 300


def store_games(data, scale):
    """Table 1 is a journey, 2 has many moves, and 3 is one long game."""
    data.mkdir()
    with sitting(players=None, path=data / JOURNAL) as table:
        table.table.listeners.clear()
        table.journal.connection.execute("PRAGMA synchronous = OFF")
        play_until(table.do("seat", players=PLAYERS).do("journey"), stage_is("epilogue"), Random(1))
        table.do("seat", players=PLAYERS)
        for _ in range(MOVES * scale // 2):
            table.do("start", game="assassin", role="AS").do("result", result="passed")
        before = (data / JOURNAL).stat().st_size
        table.do("seat", players=PLAYERS).do("start", game="infected", role="QS")
        table.do("lay", cards=["QS", "2H", "3H", "4H", "5H", "6H"]).do("expire").do("dealt")
        for _ in range(MOVES_IN_A_GAME * scale):
            table.do("ask", target=table.game["targets"][0], answer=False)
        table.journal.flush()
        grown = ((data / JOURNAL).stat().st_size - before) / 1e6
        print(f"  One game of {MOVES_IN_A_GAME * scale:,} moves: {grown:.1f} MB of journal")
        table.do("slots", programme=next(iter(table.table.snapshot.chosen_pack.programmes))).do(
            "group", players=5
        )
        journey, group = (read_table(table.journal, number) for number in (1, table.table.position.table))
        with table.journal.transaction():
            for copy, saved in enumerate([journey] * TABLES * scale + [group] * GROUPS * scale):
                write_table(table.journal, saved, seed=str(copy))
        table.do("seat", players=PLAYERS)


def store_packs(data, scale):
    head = HEAD.replace("A story.", "A long story goes on and on. " * 120)
    pages = {
        f"page{number}": encounter(PASS, head=head.replace("Trial", f"Trial {number}"))
        for number in range(498)
    }
    for number in range(PACKS * scale):
        write_pack(data / "packs" / f"full-{number}", **pages)


def photograph_cards(folder, scale):
    folder.mkdir()
    for number in range(CARDS * scale):
        picture = photo([(illustrated.__wrapped__(number), corners_at(640, 360, height=600))], seed=number)
        (folder / f"Card {number}.jpg").write_bytes(encode_jpeg(picture))


def command(*words):
    """In a process that starts small, since a child inherits its parent's peak of memory."""
    ran = subprocess.run(
        [sys.executable, "-c", MEASURE, *COMPANION, *map(str, words)], capture_output=True, check=True
    )
    user, system, kilobytes = map(float, ran.stdout.split())
    over = "  OVER" * (kilobytes > 1000 * MEGABYTES)
    print(f"  {' '.join(words[:2]):24} {user + system:6.2f} s of CPU {kilobytes / 1000:5.0f} MB{over}")


def pages_of_a_box(scratch):
    with open_box(scratch / "routes", "none", "mock") as box:
        rules = [rule.rule for rule in Host(box).app.url_map.iter_rules() if "GET" in rule.methods]
    for blank, value in BLANKS.items():
        rules = [rule.replace(blank, value) for rule in rules]
    return [rule for rule in rules if not any(part in rule for part in NOT_PAGES)] + ["/chronicle/3"]


@contextmanager
def tapping(box):
    """Yields the seconds that each tap took meanwhile."""
    seconds, done = [], threading.Event()

    def tap():
        while True:
            for do in "give", "take":
                began = time.perf_counter()
                box.send({"do": do, "player": "Ana", "item": "rope"})
                seconds.append(time.perf_counter() - began)
            if done.wait(0.05):
                return

    (thread := threading.Thread(target=tap)).start()
    try:
        yield seconds
    finally:
        done.set()
        thread.join()


def request(box, method, path, body=None, page_seconds=None):
    cpu = box.cpu_seconds
    with tapping(box) as taps:
        status, reply = ask(box.port, method, path, body, seconds=600)
    cpu = box.cpu_seconds - cpu
    assert status in (200, 303), (path, status, reply[:200])
    over = "  OVER" * (max(taps) > TAP_SECONDS or cpu > (page_seconds or cpu))
    print(f"  {path.partition('?')[0]:24} {cpu:6.2f} s of CPU, slowest tap {1000 * max(taps):4.0f} ms{over}")
    return reply


def at_size(scratch, scale):
    data, fresh, archive = (scratch / f"{name}-{scale}" for name in ("data", "fresh", "deck.zip"))
    store_games(data, scale)
    store_packs(data, scale)
    photograph_cards(photos := scratch / f"photos-{scale}", scale)
    (page := scratch / "page.txt").write_text(PAGE)
    command("deck", "teach", "Many", photos, "--data", data)
    command("deck", "list", "--data", data)
    command("deck", "export", "Many", archive, "--data", data)
    command("deck", "import", archive, "--data", scratch / f"imported-{scale}")
    command("read", "--deck", "Many", "--data", data, photos / "Card 0.jpg")
    command("pack", "check", data / "packs" / "full-0", "--data", data)
    command("pack", "import", page, "--pack", data / "packs" / "full-1")
    command("doctor", "--data", data, "--camera", "none", "--gpio", "mock")
    with open_box(data, "none", "mock"):
        pass  # so that the first automatic backup is out of the way
    with process(data) as box:
        time.sleep(2 * scale**0.5)  # the journal is checked in the background
        replies = {}
        for path in pages_of_a_box(scratch):
            is_a_page = scale == 1 and not path.endswith(DOWNLOADS)
            replies[path] = request(
                box, "GET", path + QUERY, page_seconds=PAGE_SECONDS if is_a_page else None
            )
        print(f"  The service's most memory: {box.status('VmHWM') / 1000:.0f} MB")
        box.send({"do": "open", "table": 3})
        with tapping(box) as taps:
            time.sleep(1)
        print(f"  A tap in that game: median {1000 * median(taps):.0f} ms, slowest {1000 * max(taps):.0f} ms")
    with process(fresh) as box:
        box.send({"do": "seat", "players": PLAYERS})
        request(box, "POST", "/backups/restore", replies["/backups/download"])
        request(box, "GET", "/decks/card" + QUERY)
        print(f"  Its most memory after the restore: {box.status('VmHWM') / 1000:.0f} MB")


def usual(scratch):
    at_size(scratch, 1)


def large(scratch):
    at_size(scratch, 10)


def zip_of(members):
    with ZipFile(buffer := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def past_the_limits():
    head = json.dumps({"number": 1, "opened": 1, "seed": None, "names": {}, "clocks": {}})
    backup, about = {"backup.json": '{"format": 1, "games": 1}'}, {"pack.toml": ABOUT.encode()}
    cards = [{"id": str(number), "name": "x"} for number in range(1001)]
    tables = "".join(f"[{number}{'.a' * 40}]\n" for number in range(20_000))
    yield (
        "millions of moves",
        "/backups/restore",
        zip_of(backup | {"games/1.jsonl": head + '\n["","",""]' * 9_000_000}),
    )
    yield (
        "one huge move",
        "/backups/restore",
        zip_of(backup | {"games/1.jsonl": head + "\n[" + "[]," * 30_000_000}),
    )
    yield "300,000 files", "/backups/restore", zip_of(backup | dict.fromkeys(map(str, range(300_000)), ""))
    yield (
        "a key of 30,000 parts",
        "/packs/upload",
        zipped(about | {"words/a.toml": b"a." * 30_000 + b"a = 1"}),
    )
    yield "800,000 tables", "/packs/upload", zipped(about | {"words/a.toml": tables.encode()})
    yield (
        "50,000 wrong keys",
        "/packs/upload",
        zipped(about | {"words/a.toml": b"".join(b"k%d=1\n" % n for n in range(50_000))}),
    )
    yield "a pack of 100 MB", "/packs/upload", zipped(about | {"words/a.toml": b" " * 10**8})
    yield (
        "1,001 cards",
        "/decks/import",
        zip_of({"deck.json": json.dumps({"format": 1, "name": "x", "cards": cards})}),
    )
    yield "a page of 1 MB", "/packs/import", b"word " * 200_000
    yield "a command of 1 MB", "/api/commands", b" " * 10**6


def refusals(scratch):
    with process(scratch / "refusals") as box:
        resource.prlimit(box.popen.pid, resource.RLIMIT_DATA, (10**9, 10**9))
        for what, path, body in past_the_limits():
            began = time.perf_counter()
            status, reply = ask(box.port, "POST", path, body)
            assert 400 <= status < 500 or b"was left out" in reply, (what, status, reply[:200])
            print(f"  {what:24} refused in {time.perf_counter() - began:.2f} s")
        print(f"  Most memory: {box.status('VmHWM') / 1000:.0f} MB")


def main():
    parts = {part.__name__: part for part in (usual, large, refusals)}
    with TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            print(name)
            parts[name](Path(scratch))
            print(f"  (the machine's load was {os.getloadavg()[0]:.1f})")


if __name__ == "__main__":
    main()
