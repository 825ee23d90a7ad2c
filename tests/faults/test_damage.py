import shutil
import sqlite3
from contextlib import closing
from random import Random

import pytest

from companion.backup import scheduler
from companion.backup.scheduler import backups_in
from companion.errors import BadInput
from tests.taught_decks import eventually

PAGE = 4096
DEAL = {"Dee": "QS", "Eli": "2H", "Fay": "3H"}


def two_evenings(host):
    host.seat().do("give", player="Ana", item="mask")
    for number in range(30):
        host.do("grant", as_="blessing", card=f"card {number}", player="Bo")
    host.seat(*DEAL).do("start", game="infected", role="QS", deal=DEAL)
    return host.do("ask", target="Eli", card="2H", answer=True).view


def with_a_bad_page(content, text=b"card 12"):
    start = content.index(text) // PAGE * PAGE
    return content[:start] + Random(1).randbytes(PAGE) + content[start + PAGE :]


HARMS = {
    "garbage": lambda content: Random(1).randbytes(len(content)),
    "truncated": lambda content: content[: len(content) // 2],
    "cut to a few bytes": lambda content: content[:40],
    "emptied": lambda content: b"",
    "zeroed": lambda content: bytes(len(content)),
    "a bad page in an old game": with_a_bad_page,
    "a bad page in the game in play": lambda content: with_a_bad_page(content, b'"do": "ask"'),
    "garbled text": lambda content: content.replace(b'"card 12"', b"\xff" * 9),
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_damaged_journal_is_set_aside_and_the_last_good_backup_brings_all_back(start, data, harm):
    with start() as host:
        view = two_evenings(host)
    damaged = HARMS[harm]((data / "journal.sqlite").read_bytes())
    (data / "journal.sqlite").write_bytes(damaged)
    with start() as host:
        eventually(lambda: "See what can be restored" in host.page())
        assert (data / "damaged/1/journal.sqlite").read_bytes() == damaged
        assert not host.tablet.get("/api/health").json["storage"]["ok"]
    with start() as host:
        assert "Restore the last good backup" in host.page("/backups")
        assert host.tablet.post("/backups/recover", json={}).status_code == 200
        assert host.view == view
        assert host.do("undo").view["game"]["questions"] == []
        ledgers = [host.do("open", table=table).view["players"] for table in host.tables]
        assert max(len(ledger["Bo"]["blessings"]) for ledger in ledgers if "Bo" in ledger) == 30
        assert "set aside" not in host.page()
    assert (data / "damaged/1/journal.sqlite").read_bytes() == damaged


@pytest.mark.parametrize("harm", ["garbage", "emptied", "truncated", "cut to a few bytes"])
def test_after_a_power_cut_the_log_is_set_aside_too_and_untouched(start, data, tmp_path, harm):
    with start(tmp_path / "live") as host:
        two_evenings(host)
    with start(tmp_path / "live") as host:
        host.do("give", player="Dee", item="rope")
        shutil.copytree(tmp_path / "live", data)
    log = (data / "journal.sqlite-wal").read_bytes()
    (data / "journal.sqlite").write_bytes(HARMS[harm]((data / "journal.sqlite").read_bytes()))
    with start() as host:
        eventually(lambda: host.box.backups.damaged)
        host.seat()
    assert len(log) > PAGE
    assert (data / "damaged/1/journal.sqlite-wal").read_bytes() == log


@pytest.mark.parametrize("harm", ["garbage", "emptied"])
def test_damage_in_play_costs_the_table_in_play_nothing(start, data, harm):
    with start() as host:
        two_evenings(host)
    with start() as host:
        host.box.backups.step()
        view, secrets = host.do("give", player="Dee", item="rope").view, host.page("/secrets")
        host.box.queue.call(lambda table: table.journal.connection.execute("PRAGMA shrink_memory"))
        (data / "journal.sqlite").write_bytes(HARMS[harm]((data / "journal.sqlite").read_bytes()))
        assert host.send("open", table=1).status_code == 507
        eventually(lambda: "See what can be restored" in host.page())
        assert (host.view, host.page("/secrets")) == (view, secrets)
        view = host.do("give", player="Eli", item="key").view
        assert host.tablet.post("/backups/recover", json={}).json["added"]["saved table"] >= 1
        assert host.view == view
    with start() as host:
        assert host.view == view
        assert host.do("open", table=1).view["players"]["Ana"]["items"] == ["mask"]


def test_games_newer_than_any_backup_are_read_out_of_the_damaged_file(start, data):
    with start() as host:
        host.seat("Gus", "Hal").do("give", player="Gus", item="key")
        two_evenings(host)
    shutil.rmtree(data / "backups")
    (data / "journal.sqlite").write_bytes(with_a_bad_page((data / "journal.sqlite").read_bytes()))
    with start() as host:
        eventually(lambda: "No backup had been made yet" in host.page("/backups"))
        host.tablet.post("/backups/recover", json={})
        assert host.do("open", table=1).view["players"]["Gus"]["items"] == ["key"]


def test_a_damaged_backup_is_passed_over_for_the_one_before(start, data):
    for item in "mask", "rope":
        with start() as host:
            (host if host.view["players"] else host.seat()).do("give", player="Ana", item=item)
    backups_in(data)[0].write_bytes(b"PK")
    (data / "journal.sqlite").write_bytes(b"")
    with start() as host:
        host.tablet.post("/backups/recover", json={})
        assert host.view["players"]["Ana"]["items"] == ["mask"]


def test_the_offer_can_be_turned_down_and_nothing_is_ever_written_over(start, data):
    for number in 1, 2:
        with start() as host:
            host.seat()
        (data / "journal.sqlite").write_text(f"ruin {number}")
        with start() as host:
            host.tablet.post("/backups/decline", json={})
            assert "set aside" not in host.page()
    assert [(data / f"damaged/{n}/journal.sqlite").read_text() for n in (1, 2)] == ["ruin 1", "ruin 2"]


def test_a_journal_from_a_newer_version_is_not_taken_for_damage(start, data):
    with start() as host:
        host.seat()
    with closing(sqlite3.connect(data / "journal.sqlite")) as db:
        db.executescript("PRAGMA user_version = 99; DROP TABLE entries")
    before = (data / "journal.sqlite").read_bytes()
    with pytest.raises(BadInput, match="newer"), start():
        pass
    assert (data / "journal.sqlite").read_bytes() == before
    assert not (data / "damaged").exists()


def test_automatic_backups_stay_few_and_a_restart_pushes_none_out(start, data):
    with start() as host:
        for _ in range(8):
            host.seat().box.backups.step(hurry=True)
    kept = backups_in(data)
    with start():
        pass
    assert (len(kept), backups_in(data)) == (scheduler.KEPT, kept)


def test_a_backup_waits_for_a_lull_but_not_for_ever(start, data, monkeypatch):
    now = [0]
    monkeypatch.setattr("companion.cli.bootstrap.time", type("Time", (), {"monotonic": lambda: now[0]}))

    def backups_at(seconds, moving):
        host.box.backups.step()
        with host.box.backups._stepping:
            now[0] = seconds
            if moving:
                host.seat()
        host.box.backups.step()
        return len(backups_in(data))

    with start() as host:
        assert [backups_at(0, True), backups_at(60, True), backups_at(290, False)] == [1, 1, 1]
        assert [backups_at(300, True), backups_at(311, False)] == [1, 2]
        assert [backups_at(1200, True), backups_at(1215, True)] == [2, 3]


def test_a_tap_does_not_wait_for_a_backup(start, monkeypatch):
    def tap_meanwhile(db):
        db.execute("SELECT count(*) FROM entries").fetchone()
        replies.append(host.send("grant", as_="curse").status_code)

    replies = []
    with start() as host, monkeypatch.context() as patch:
        host.box.backups.step()
        patch.setattr(scheduler, "require_sound_journal", tap_meanwhile)
        host.seat().box.backups.step(hurry=True)
        assert replies[0] == 200
