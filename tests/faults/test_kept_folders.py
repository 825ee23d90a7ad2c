"""Every version's data folder and backup must open whole. tools/keep_data_folder.py makes them."""

import json
import shutil
from pathlib import Path

import pytest

from companion.decks.teaching import reader_for
from companion.engine.table import Table
from companion.packs.store import PackStore
from companion.vision.pictures import decode_picture
from tests.made_up_decks import corners_at, photo
from tests.playing import outcome_of_the_last_move, sitting
from tests.taught_decks import PLACES
from web.auth.pairing import keys_in


@pytest.fixture(params=sorted(Path(__file__).with_name("kept").glob("*.zip")), ids=lambda path: path.stem)
def expected(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path)
    return json.loads((tmp_path / "expected.json").read_text())


def as_far_as(kept, now):
    """A later version may add fields, and may accept a card where none was awaited."""
    if kept is None and isinstance(now, dict) and now.get("quiet"):
        return None
    if isinstance(kept, dict) and isinstance(now, dict):
        return {key: as_far_as(kept[key], now[key]) for key in kept if key in now}
    if isinstance(kept, list) and isinstance(now, list) and len(kept) == len(now):
        return list(map(as_far_as, kept, now))
    return now


def holds_everything(host, expected):
    in_play = expected["tables"][-1]["view"]
    assert as_far_as(in_play, host.view) == in_play
    for kept in expected["tables"]:
        view = host.do("open", table=kept["table"]).view
        assert as_far_as(kept["view"] | {"slot": None}, view | {"slot": None}) == kept["view"] | {
            "slot": None
        }
        assert bool(view["slot"]) == bool(kept["view"]["slot"])
        assert as_far_as(kept["secrets"], host.box.queue.call(Table.secrets)) == kept["secrets"]
        for path in "/", "/table", "/chronicle", "/saved", "/slots":
            host.page(path)
        host.do(**kept["then"])
        while host.box.broadcast.latest.undo:
            host.do("undo")
    packs, birds = PackStore(host.box.data), expected["birds"]
    assert "trial" in packs.read(packs.chosen).pack.encounters
    # The kept faces, since each OpenCV letters the made-up cards in its own way.
    faces = [decode_picture(host.box.decks.face("Birds", bird), bird) for bird in birds]
    tray = photo([(face, corners_at(*place, height=260)) for face, place in zip(faces, PLACES, strict=False)])
    seen = reader_for("Birds", host.box.data).read(tray)
    assert sorted(one.card for one in seen) == sorted(birds)


def test_a_kept_data_folder_opens_whole(start, data, expected):
    with start() as host:
        holds_everything(host, expected)
        assert (
            as_far_as(expected["settings"], host.box.settings.model_dump(mode="json")) == expected["settings"]
        )
        assert keys_in(data).code == "RAVEN7"
    assert not (data / "damaged").exists()


def test_a_kept_backup_is_restored_whole(start, tmp_path, expected):
    with start(tmp_path / "new") as host:
        assert host.restore((tmp_path / "backup.zip").read_bytes()).json["notes"] == []
        holds_everything(host, expected)


def plays_on_as_it_did(data, expected):
    steps = [step for kept in expected["tables"] for step in kept["play_on"]]
    assert sum(bool(step["draws"]) for step in steps) > 20
    for kept in expected["tables"]:
        with sitting(players=None, path=data / "journal.sqlite") as table:
            table.do("open", table=kept["table"])
            for step in kept["play_on"]:
                now = outcome_of_the_last_move(table.do(**step["command"])) | {"command": step["command"]}
                assert (as_far_as(step, now), now["draws"]) == (step, step["draws"])


def test_each_kept_table_is_undone_and_played_on_with_the_same_draws(data, expected):
    plays_on_as_it_did(data, expected)


def test_each_table_of_a_kept_backup_plays_on_with_the_same_draws(start, tmp_path, expected):
    with start(tmp_path / "new") as host:
        host.restore((tmp_path / "backup.zip").read_bytes())
    plays_on_as_it_did(tmp_path / "new", expected)
