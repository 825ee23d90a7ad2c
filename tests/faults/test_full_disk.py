import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.taught_decks import eventually

DEAL = {"Ana": "QS", "Bo": "2H", "Cy": "3H"}


def limit_pages(host, most):
    host.box.queue.call(lambda table: table.journal.connection.execute(f"PRAGMA max_page_count={most}"))


def grant_until_refused(host):
    """The view before the refusal, the refused command, and its reply."""
    for number in range(500):
        view, grant = host.view, {"as_": "blessing", "card": f"card {number}", "player": "Bo", "id": number}
        if (reply := host.send("grant", **grant)).status_code != 200:
            return view, grant, reply
    pytest.fail("the disk never filled")


def test_a_move_with_no_room_is_refused_whole_and_can_be_made_when_there_is_room(start):
    with start() as host:
        limit_pages(host.seat(), 1)
        view, grant, reply = grant_until_refused(host)
        assert (reply.status_code, host.view) == (507, view)
        assert "disk is full" in reply.json["error"]
        assert "disk is full" in host.page()
        assert not host.tablet.get("/api/health").json["storage"]["ok"]
        limit_pages(host, 10**6)
        after = host.do("grant", **grant).view
        assert after["players"]["Bo"]["blessings"] == [*view["players"]["Bo"]["blessings"], grant["card"]]
        assert "disk is full" not in host.page()
    with start() as host:
        assert host.view == after
        assert not host.box.backups.damaged


def test_on_a_real_small_disk_in_play_and_at_the_start(tmp_path):
    """Runs the one below in a mount namespace of its own."""
    mount = 'mount -t tmpfs -o size=8m small "$0" && SMALL_DISK="$0" exec "$@"'
    apart = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, tmp_path]
    if subprocess.run([*apart, "true"], capture_output=True).returncode:
        pytest.skip("this system lets no test mount a small disk")
    inner = [
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        "-o",
        "python_functions=on_a_small_disk",
        __file__,
    ]
    done = subprocess.run([*apart, sys.executable, *inner], capture_output=True, text=True, timeout=300)
    assert "1 passed" in done.stdout, done.stdout + done.stderr


def fill(disk):
    with (disk / "filler").open("ab", buffering=0) as filler, pytest.raises(OSError, match="No space"):
        any(not filler.write(bytes(4096)) for _ in range(10_000))


def on_a_small_disk(start, tmp_path):
    disk = Path(os.environ["SMALL_DISK"])
    data = disk / "data"
    with start(data) as host:
        host.seat().do("start", game="assassin", role="QS", deal=DEAL)
        fill(disk)
        view, grant, reply = grant_until_refused(host)
        assert (reply.status_code, host.view["players"]) == (507, view["players"])
        eventually(lambda: not host.view["clock"]["running"])
        backup = host.backup()
        (disk / "filler").unlink()
        view = host.do("grant", **grant).view
    fill(disk)
    with start(data) as host:
        assert (host.view["players"], host.view["game"]) == (view["players"], view["game"])
        assert host.send("grant", as_="curse").status_code == 507
        assert "No space left" in host.tablet.post("/box/unpair", json={}).json["error"]
        assert "MB is free" in host.page("/doctor")
        (disk / "filler").unlink()
        assert host.do("grant", as_="curse").view["curses"] == 1
        eventually(lambda: host.tablet.get("/api/health").json["storage"]["ok"])
        assert host.do("grant", as_="curse").backup().startswith(b"PK")
    with start(data) as host:
        assert (host.view["curses"], host.box.backups.damaged) == (2, [])
    with start(tmp_path / "elsewhere") as host:
        assert host.restore(backup).json["added"] == {"saved table": 1}
