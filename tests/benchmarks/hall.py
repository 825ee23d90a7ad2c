"""The hall with 200 tables: real reporters, a real Mosquitto, and `companion hall` read over HTTP."""

import json
import re
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from random import Random
from statistics import median
from urllib.request import urlopen

from companion.convention.hall.messages import TableStatus
from companion.convention.hall.reporter import Reporter
from companion.storage.broker_settings import Membership
from tests.brokers import Wire, eventually, mosquitto

TABLES, CHANGES, POWER_CUTS = 200, 100, 10


class SimulatedTable:
    def __init__(self, name, url):
        self.name, self.players, self._ends = name, 3, time.monotonic() + 1200
        self.reporter = Reporter(self._doings, time.monotonic, redraw=lambda: None)
        self.reporter.report_to(Membership(broker=url, name=name))

    def _doings(self):
        left = int(self._ends - time.monotonic())
        return TableStatus(
            state="slot", game="infected", seconds_left=left, running=True, players=self.players
        )


@contextmanager
def board_for(url):
    command = [sys.executable, "-c", "from companion.cli.main import main; main()", "hall", "--port", "0"]
    with subprocess.Popen([*command, "--broker", url], stdout=subprocess.PIPE, text=True) as process:
        origin = re.search(r"http://\S+", next(line for line in process.stdout if "Open" in line))[0]

        def rows():
            with urlopen(f"{origin}/api/hall") as reply:
                return json.load(reply)["tables"]

        try:
            yield rows
        finally:
            process.terminate()


def seconds_until(check, since=None):
    since = since or time.monotonic()
    eventually(check, seconds=60)
    return time.monotonic() - since


def change(table, rows):
    table.players += 1
    return seconds_until(lambda: rows()[table.name]["players"] == table.players)


def power_cuts(tables, wires, rows):
    """A second apart, so that they fall at every point of the heartbeat and of the broker's rounds."""
    began, noticed = time.monotonic(), {}
    while len(noticed) < len(wires):
        now, seen = time.monotonic() - began, rows()
        for second, (table, wire) in enumerate(zip(tables, wires, strict=False)):
            wire.cut = now >= second
            if not seen[table.name]["online"]:
                noticed.setdefault(table.name, now - second)
        time.sleep(0.05)
    return list(noticed.values())


def report(what, times, target):
    print(f"{what}: median {median(times):.2f} s, worst {max(times):.2f} s of {len(times)}; target {target}")


def main():
    with ExitStack() as stack:
        broker = stack.enter_context(mosquitto(Path(stack.enter_context(tempfile.TemporaryDirectory()))))
        wires = [stack.enter_context(closing(Wire(broker))) for _ in range(POWER_CUTS)]
        urls = [wire.url for wire in wires] + [broker.url] * (TABLES - POWER_CUTS)
        tables = [SimulatedTable(f"Table {number}", url) for number, url in enumerate(urls)]
        eventually(lambda: all(table.reporter.connected for table in tables))
        began = time.monotonic()
        rows = stack.enter_context(board_for(broker.url))
        all_shown = seconds_until(lambda: sum(row["online"] for row in rows().values()) == TABLES, began)
        report("A board started later shows all", [all_shown], "10 s")
        report(
            "A change reaches the board",
            [change(one, rows) for one in Random(7).sample(tables, CHANGES)],
            "1 s",
        )
        report("A table without power shows offline", power_cuts(tables, wires, rows), "20 s")
        for table in tables:
            table.reporter.close()


if __name__ == "__main__":
    main()
