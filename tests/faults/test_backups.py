import io
import json
import time
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from companion.decks.store import DeckStore
from companion.packs.store import PackStore
from companion.storage.settings import change_settings
from tests.packing import PASS, encounter, files_of
from tests.taught_decks import shelve

DEAL = {"Ana": "QS", "Bo": "2H", "Cy": "3H"}
VAMPIRES = {player: {"abilities": ["fly", "sneak"], "d8": 3, "d6": 4} for player in DEAL}
PACK = files_of(trial=encounter(PASS))


def members(backup):
    with ZipFile(io.BytesIO(backup)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files):
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def furnished(host):
    shelve(host.box.data, "Birds", Owl=1, Wren=2)
    PackStore(host.box.data).add(PACK)
    host.tablet.post("/packs/choose", json={"name": "trial"})
    host.seat("Dee", "Eli").do("deck", name="Birds").do("grant", as_="blessing", card="Owl", player="Dee")
    return host.seat().do("deck", name="standard").do("journey").do("depart")


def test_games_decks_and_packs_come_back_on_another_box(start, tmp_path):
    with start() as old, start(tmp_path / "new") as new:
        reply = new.restore(furnished(old).backup())
        assert reply.json["added"] == {"deck": 1, "pack": 1, "saved table": 2}
        assert new.view == old.view
        assert new.do("undo").view == old.do("undo").view
        assert new.do("open", table=1).view == old.do("open", table=1).view
        assert (
            DeckStore(new.box.data).taught("Birds", "Owl").face
            == DeckStore(old.box.data).taught("Birds", "Owl").face
        )
        assert (dict(PackStore(new.box.data).readable()), PackStore(new.box.data).chosen) == (
            {"trial": PACK},
            "trial",
        )


def test_a_restore_replaces_nothing_and_a_second_one_adds_nothing(start, tmp_path):
    with start() as old:
        backup = furnished(old).backup()
    with start(tmp_path / "new") as new:
        shelve(new.box.data, "Birds", Rook=3)
        PackStore(new.box.data).add(files_of())
        view = new.seat("Zed", "Yan").do("give", player="Zed", item="key").view
        assert "'Birds (2)'" in new.restore(backup).json["notes"][0]
        again = new.restore(backup).json
        assert (again["added"], again["already_here"], len(new.tables)) == ({}, 4, 3)
        assert "Already on this box: 4 saved tables, decks or packs." in again["html"]
        assert [card.id for card in new.box.decks.named("Birds").cards] == ["Rook"]
        assert dict(PackStore(new.box.data).readable()) == {"trial": files_of(), "trial-2": PACK}
        assert new.view == view
    with start(tmp_path / "new") as new:
        assert new.view == view


def test_two_evenings_that_went_alike_both_come_back(start, tmp_path):
    with start() as old, start(tmp_path / "new") as new:
        new.restore(old.seat().seat().backup())
        assert len(new.tables) == 2


def in_the_cells(host, betrayer):
    return host.do("start", game="cells", vampires=VAMPIRES, betrayers=[betrayer])


def at_the_unveiling(host, betrayer):
    for player in DEAL:
        in_play = host if host.view["game"] else in_the_cells(host, betrayer)
        in_play.do("escape", player=player)
    assert host.view["game"]["phase"] == "unveiling"
    return host


def dealt(host, killer):
    deal = dict(zip(sorted(DEAL, key=killer.__ne__), DEAL.values(), strict=True))
    return host.do("start", game="assassin", role="QS", deal=deal).do("pause")


@pytest.mark.parametrize(
    "play", [dealt, in_the_cells, at_the_unveiling, lambda host, who: in_the_cells(host, who).do("undo")]
)
def test_two_games_with_other_secrets_and_seeds_give_the_same_download(start, tmp_path, play):
    downloads = []
    for player in "Ana", "Bo":
        with start(tmp_path / player) as host:
            files = members(play(host.seat().do("give", player="Cy", item="rope"), player).backup())
            head, *moves = files["games/1.jsonl"].splitlines()
            downloads.append((files.keys(), json.loads(head) | {"clocks": None, "uid": None}, moves))
    assert downloads[0] == downloads[1]
    assert len(downloads[0][2]) == 2


def test_a_download_does_not_tell_the_lots_of_an_unfinished_journey(start, tmp_path):
    def lots(host):
        return host.box.queue.call(lambda table: table.position.state.journey.lots)

    with start() as old, start(tmp_path / "new") as new:
        backup = old.seat(*"ABCDEFGHIJ").do("journey").backup()
        new.restore(backup)
        assert lots(new) != lots(old)
        assert sorted(lots(new)) == sorted(lots(old))
        assert str(lots(old)).encode() not in members(backup)["games/1.jsonl"]
        assert old.restore(backup).json["added"] == {}


def test_asked_for_its_secrets_a_backup_moves_a_round_in_play(start, tmp_path):
    with start() as old, start(tmp_path / "new") as new:
        new.restore(dealt(old.seat(), "Bo").do("adjust", seconds=-7).backup("?secrets=yes"))
        assert (new.view, new.page("/secrets")) == (old.view, old.page("/secrets"))


def test_no_backup_holds_the_pairing_a_password_or_a_nickname(start, data):
    with start() as host:
        change_settings(
            data, hall={"broker": "mqtt://127.0.0.1:1", "name": "T", "user": "u", "password": "hunter2"}
        )
        (data / "pairing.json").write_text('{"code": "RAVEN7", "secret": "sesame"}')
        player = next(
            iter(host.do("slots", play=[{"game": "infected"}]).do("group", players=4).view["players"])
        )
        assert "Zanzibar" in host.do("nickname", player=player, name="Zanzibar").page()
        backups = [host.backup(), host.backup("?secrets=yes")]
    backups += [path.read_bytes() for path in data.glob("backups/*")]
    text = b"".join(content for backup in backups for content in members(backup).values())
    assert text.count(b'"names"') >= 6
    assert [word for word in (b"hunter2", b"sesame", b"RAVEN7", b"Zanzibar") if word in text] == []


def flipped(backup):
    place = backup.index(b"games/1.jsonl") + 40
    return backup[:place] + bytes([backup[place] ^ 1]) + backup[place + 1 :]


NOT_BACKUPS = {
    "not a backup": lambda backup: b"hello",
    "or it is damaged": lambda backup: backup[: len(backup) // 2],
    "damaged": flipped,
    "on its own page": lambda backup: zipped(PACK),
    "newer": lambda backup: zipped(members(backup) | {"backup.json": '{"format": 99, "games": []}'}),
    "backup.json": lambda backup: zipped(members(backup) | {"backup.json": "[]"}),
    "missing": lambda backup: zipped(
        members(backup) | {"backup.json": '{"format": 1, "games": 999999999999}'}
    ),
    "larger than the 11 MB": lambda backup: zipped(members(backup) | {"packs/1.zip": bytes(11_000_001)}),
}


def test_what_is_not_a_whole_backup_is_refused_in_a_sentence_and_changes_nothing(start, tmp_path):
    with start() as old, start(tmp_path / "new") as new:
        backup = furnished(old).backup()
        for cause, spoil in NOT_BACKUPS.items():
            reply = new.restore(spoil(backup))
            assert (reply.status_code, cause in reply.json["error"]) == (400, True), (cause, reply.json)
        assert (new.tables, new.box.decks.taught, PackStore(new.box.data).names()) == ([], {}, [])


def test_no_name_in_a_backup_reaches_the_disk_and_a_senseless_game_is_left_out(start, tmp_path):
    with start() as old, start(tmp_path / "deep/new") as new:
        files = members(old.seat().seat("Zed").backup())
        files["games/2.jsonl"] = files["games/2.jsonl"].replace(b'"0":"Zed"', b'"7":"Zed"')
        escapes = ("../escaped", "packs/../../escaped", f"{tmp_path}/escaped", "packs/escaped/pack.toml")
        report = new.restore(zipped(files | dict.fromkeys(escapes, b"!"))).json
        assert (report["added"], len(report["notes"])) == ({"saved table": 1}, 1)
    assert list(tmp_path.rglob("escaped")) == []


@pytest.mark.parametrize("jump", [-50 * 365 * 86400, -time.time(), 3600, 30 * 365 * 86400], ids=range(4))
def test_a_jump_of_the_wall_clock_moves_no_clock_and_spoils_no_order_or_backup(start, monkeypatch, jump):
    wall = time.time
    with start() as host:
        before = furnished(host).seat().do("start", game="assassin", role="QS", deal=DEAL).view["clock"]
        began = time.monotonic()
        monkeypatch.setattr(time, "time", lambda: wall() + jump)
        after = host.do("give", player="Ana", item="rope").view["clock"]
        assert after["running"]
        assert 0 <= before["seconds_left"] - after["seconds_left"] <= time.monotonic() - began + 2
        assert host.seat().tables == [4, 3, 2, 1]
        assert {"decks/1.zip", "packs/1.zip", "games/4.jsonl"} <= members(host.backup()).keys()


def test_a_restore_sets_a_damaged_shelf_of_decks_aside(start, data):
    with start() as host:
        backup = furnished(host).backup()
        (data / "decks/decks.sqlite").write_text("ruin" * 100)
        assert host.restore(backup).json["added"] == {"deck": 1}
        assert list(host.box.decks.taught) == ["Birds"]
    assert (data / "damaged/decks-1/decks/decks.sqlite").read_text() == "ruin" * 100
