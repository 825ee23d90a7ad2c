"""A restore knows tables and decks by their ids, and brings back whatever the box wrote."""

import json

import pytest

from companion.backup import restore_games
from companion.decks.store import DeckStore
from companion.storage.journal_reader import read_journal
from companion.storage.saved_tables import TableWriter, read_table
from tests.faults.test_backups import members, zipped
from tests.packing import write_pack
from tests.taught_decks import eventually, shelve


def open_slots(host, groups):
    host.do("slots", play=[{"game": "assassin"}])
    for _ in range(groups):
        host.do("group", players=3).do("slot_end")
    return host


def as_format_1(backup):
    files = members(backup)
    for name in (name for name in files if name.startswith("games/")):
        head, _, moves = files[name].partition(b"\n")
        files[name] = json.dumps(json.loads(head) | {"uid": None}).encode() + b"\n" + moves
    return zipped(files)


@pytest.mark.parametrize("saved", [bytes, as_format_1])
def test_a_box_s_own_backup_doubles_no_table_that_was_played_since(start, saved):
    with start() as host:
        backup = saved(host.seat().do("give", player="Ana", item="rope").backup())
        host.do("give", player="Bo", item="mask").do("give", player="Cy", item="key")
        assert (host.restore(backup).json["added"], host.tables) == ({}, [1])


def test_moves_that_were_undone_since_come_back_as_a_table_of_their_own_once(start):
    with start() as host:
        backup = host.seat().do("give", player="Ana", item="rope").backup()
        host.do("undo").do("give", player="Bo", item="mask").do("give", player="Cy", item="key")
        assert [host.restore(backup).json["added"] for _ in range(2)] == [{"saved table": 1}, {}]


def test_a_deck_that_was_edited_since_doubles_no_table(start, data):
    with start() as host:
        shelve(data, "Birds", Owl=1, Wren=2)
        backup = host.seat().do("deck", name="Birds").backup()
        shelve(data, "Birds", Rook=3)
        assert host.restore(backup).json["added"] == {}
        shelve(data, "Birds", Owl=4)
        assert host.restore(backup).json["added"] == {"deck": 1}


def test_after_a_clash_of_names_links_follow_their_deck_also_in_a_journey(start, tmp_path):
    def encounter_of_the_owl(host):
        links = host.box.broadcast.latest.pack_version.links
        return links.made_for(links.deck.card("Owl")).encounter

    with start() as old, start(tmp_path / "new") as new:
        shelve(old.box.data, "Birds", Owl=1, **{f"Card {number}": number for number in range(2, 30)})
        shelve(new.box.data, "Birds", Owl=31)
        old.seat().do("deck", name="Birds").tablet.post(
            "/packs/card", json={"card": "Owl", "encounter": "assassin"}
        )
        backup = old.do("journey", short=True).backup()
        new.restore(backup)
        assert (new.view["journey"] is not None, encounter_of_the_owl(new)) == (True, "assassin")
        assert encounter_of_the_owl(new.seat()) == "assassin"
        assert encounter_of_the_owl(new.do("deck", name="Birds")) is None
        assert new.restore(backup).json["added"] == {}


def test_a_table_is_known_after_a_rename_and_a_move_to_another_box(start, tmp_path):
    with start() as old, start(tmp_path / "new") as new:
        first = old.seat().backup()
        new.restore(first)
        new.do("rename", player="Ana", name="Anna").do("give", player="Bo", item="mask")
        assert new.restore(first).json["added"] == {}
        assert old.restore(new.do("undo").backup()).json["added"] == {}


def test_another_box_s_like_table_is_not_taken_for_this_one_s(start, tmp_path):
    with start() as one, start(tmp_path / "other") as other:
        assert one.seat().restore(other.seat().backup()).json["added"] == {"saved table": 1}


def test_after_a_clash_of_names_a_saved_game_plays_with_its_own_deck(start, tmp_path):
    with start() as old, start(tmp_path / "new") as new:
        shelve(old.box.data, "Birds", Owl=1, Wren=2)
        shelve(new.box.data, "Birds", Rook=3)
        backup = old.seat().do("deck", name="Birds").backup()
        new.restore(backup)
        assert (new.view["deck"], [card.id for card in new.box.table.deck.cards]) == (
            "Birds (2)",
            ["Owl", "Wren"],
        )
        assert new.restore(backup).json["added"] == {}


def test_a_game_follows_its_renamed_deck_and_never_takes_a_namesake(start, tmp_path):
    (tmp_path / "tray").mkdir()
    with start(camera=f"folder:{tmp_path / 'tray'}") as host:
        store = DeckStore(host.box.data)
        shelve(host.box.data, "Birds", Owl=1, Wren=2)
        host.seat().do("deck", name="Birds").seat("Dee").do("deck", name="standard")
        store.rename("Birds", "Fowl")
        assert host.send("deck", name="Birds").status_code == 409
        shelve(host.box.data, "Birds", Rook=3)
        assert host.do("open", table=1).view["deck"] == "Fowl"
        eventually(lambda: host.box.reader_loader.reader)
        store.delete("Fowl")
        shelve(host.box.data, "Fowl", Owl=4)
        eventually(lambda: "deck is gone" in (host.box.camera_loop.fault or ""))
        assert host.tablet.get("/card.jpg?id=Owl").status_code == 404
        shelve(host.box.data, "Back again", Owl=1, Wren=2)
        store.delete("Birds")
        store.rename("Back again", "Other")
        shelve(host.box.data, "Birds", Owl=1, Wren=2)
        eventually(lambda: host.view["deck"] == "Birds")


def test_another_box_s_groups_stay_out_of_this_box_s_day(start, tmp_path):
    with start() as here, start(tmp_path / "other") as other:
        open_slots(other, 1).do("slots", play=[{"game": "assassin"}], new_day=True).do("group", players=4)
        open_slots(here, 2).restore(other.backup())
        slot = here.do("group", players=3).view["slot"]
        assert (slot["setup"]["day"], slot["group"]) == (1, 3)
        own, theirs = (here.tablet.get(f"/slots/day-1.csv{query}") for query in ("", "?box=1"))
        assert (len(own.text.splitlines()), len(theirs.text.splitlines())) == (4, 2)
        assert own.headers["Content-Disposition"] != theirs.headers["Content-Disposition"]
        assert "Restored from another box" in here.page("/slots")


def test_a_pack_with_a_typo_comes_back(start, tmp_path):
    with start() as old, start(tmp_path / "new") as new:
        write_pack(old.box.data / "packs" / "trial", trial='title = "unclosed')
        assert "has mistakes" in new.restore(old.backup()).json["notes"][0]
        assert dict(new.box.packs.readable()) == dict(old.box.packs.readable())


def test_a_pack_in_a_backup_cannot_write_outside_its_folder(start):
    with start() as host:
        pack = zipped({"pack.toml": "", "../../settings.toml": "x"})
        reply = host.restore(zipped({"backup.json": '{"format": 1, "packs": 1}', "packs/1.zip": pack}))
        assert ("cannot hold a file" in reply.json["notes"][0], host.box.packs.names()) == (True, [])


def test_a_table_of_over_100_mb_is_restored(start, tmp_path):
    with start() as old, start(tmp_path / "new") as new:
        files = members(old.seat().backup())
        head, move = files["games/1.jsonl"].splitlines()
        command, draws, state = json.loads(move)
        padded = json.dumps([command, draws + " " * 900_000, state]).encode()
        reply = new.restore(zipped(files | {"games/1.jsonl": b"\n".join([head, *[padded] * 115])}))
        assert (reply.json["added"], list(new.view["players"])) == ({"saved table": 1}, ["Ana", "Bo", "Cy"])


def test_a_long_game_comes_back_whole_in_several_steps(start, tmp_path, monkeypatch):
    monkeypatch.setattr(restore_games, "BYTES_AT_ONCE", 10_000)
    with start() as old, start(tmp_path / "new") as new:
        old.seat().do("start", game="infected", role="QS").do("lay", cards=["QS", "2H", "3H"]).do(
            "expire"
        ).do("dealt")
        for _ in range(100):
            old.do("ask", target=old.view["game"]["targets"][0], answer=False)
        new.restore(old.backup("?secrets=yes"))
        assert new.do("undo").view == old.do("undo").view


def test_what_a_killed_restore_left_is_never_listed_and_is_cleared_away(start, data):
    def killed(table):
        with table.journal.transaction():
            saved = read_table(table.journal, 1)
            TableWriter(table.journal, saved.head, "half").add(saved.moves())

    with start() as host:
        host.seat().box.queue.call(killed)
        assert (host.tables, host.send("open", table=2).status_code) == ([1], 409)
    write_pack(data / "packs" / ".scratch-1" / "pack")
    write_pack(data / "packs" / ".replaced-trial")
    with start() as host:
        host.restore(host.backup())
        assert [path.name for path in (data / "packs").iterdir()] == ["trial"]
    with read_journal(data) as journal:
        assert journal.connection.execute("SELECT count(*) FROM entries").fetchone() == (1,)


def test_a_rename_reaches_the_automatic_backup(start, data):
    with start() as host:
        host.seat()
    with start() as host:
        host.do("rename", player="Ana", name="Anna")
    assert b"Anna" in members(max((data / "backups").iterdir()).read_bytes())["games/1.jsonl"]


def test_a_recovery_that_brings_nothing_back_says_why_and_keeps_its_offer(start, data):
    with start() as host:
        host.seat()
    for file in data / "journal.sqlite", *(data / "backups").iterdir():
        file.write_bytes(b"\0" * 5000)
    with start() as host:
        assert "was passed over" in host.tablet.post("/backups/recover", json={}).json["notes"][0]
        assert host.box.backups.damaged
