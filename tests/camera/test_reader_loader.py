"""The reader, the names and the pictures follow the table's deck, whatever becomes of it."""

import json
import sqlite3
import threading
from contextlib import closing, contextmanager

import pytest
from click.testing import CliRunner

from companion.camera import reader_loader
from companion.camera.tray import Tray
from companion.cli.bootstrap import open_box
from companion.cli.main import main
from companion.decks.catalogue import DeckCatalogue
from companion.decks.store import DeckStore
from companion.decks.tablet_teaching import Teaching
from companion.engine.command import Command
from companion.errors import Refused
from companion.vision.detection import Detection
from companion.vision.taught.cutting import cut_out
from tests.taught_decks import eventually, shelve, show, tray_of

PLAYERS = ["Ana", "Bo", "Cy"]
BIRDS = ["Owl", "Rook", "Wren"]


def do(box, name, /, **fields):
    return box.queue.call(lambda table: table.execute(Command(do=name, **fields))).view


def latest(box):
    return box.broadcast.latest


@pytest.fixture
def data(tmp_path):
    """Two decks that give the same three pictures different names."""
    shelve(tmp_path / "data", "Birds", Owl=1, Rook=2, Wren=3)
    shelve(tmp_path / "data", "Fish", Eel=1, Pike=2, Roach=3)
    show(tmp_path / "tray", tray_of(1, 2, 3))
    return tmp_path / "data"


@contextmanager
def opened(data):
    with open_box(data, f"folder:{data.parent / 'tray'}", "mock") as box:
        yield box


def read_in_a_game(box, role):
    do(box, "start", game="infected", role=role)
    cards = eventually(lambda: latest(box).tray.leftovers and latest(box).tray.cards)
    do(box, "void")
    return sorted(cards)


def test_the_reader_follows_a_choice_an_undo_a_restart_and_an_opened_table(data):
    with opened(data) as box:
        do(box, "seat", players=PLAYERS)
        do(box, "deck", name="Birds")
        do(box, "deck", name="Fish")
        do(box, "undo")
        assert read_in_a_game(box, "Owl") == BIRDS
        do(box, "again")
        do(box, "deck", name="Fish")
    with opened(data) as box:
        assert read_in_a_game(box, "Eel") == ["Eel", "Pike", "Roach"]
        do(box, "open", table=1)
        assert read_in_a_game(box, "Owl") == BIRDS


class Shouting:
    """Names its own deck, three times over, and counts its readings."""

    def __init__(self, deck):
        self.deck, self.readings = deck, 0

    def read(self, picture, hint=None):
        self.readings += 1
        return [
            Detection(f"{self.deck} {x}", 1, ((x, 0), (x + 99, 0), (x + 99, 99), (x, 99)))
            for x in (0, 300, 600)
        ]


def test_while_a_reader_is_built_the_table_goes_on_and_the_old_one_names_nothing(data, monkeypatch):
    may_finish = threading.Event()

    def build(name, data, indices):
        assert name != "Fish" or may_finish.wait(30)
        return Shouting(name)

    monkeypatch.setattr(reader_loader, "reader_for", build)
    with opened(data) as box:
        do(box, "seat", players=PLAYERS)
        old = eventually(lambda: box.reader_loader.reader)
        do(box, "deck", name="Fish")
        do(box, "start", game="infected", role="Eel")
        eventually(box.camera_loop.preview)
        late = ("standard 0", "standard 300", "Fish 0")
        box.camera_loop._report_change(Tray("settled", late, placed=late, reader=old))
        assert box.queue.call(lambda table: table.snapshot).view["game"]["phase"] == "lay"
        assert old.reader.readings == 0
        may_finish.set()
        assert sorted(eventually(lambda: latest(box).tray.cards)) == ["Fish 0", "Fish 300", "Fish 600"]


def test_a_card_taught_again_by_another_process_is_read_anew(data):
    with opened(data) as box:
        do(box, "seat", players=PLAYERS)
        do(box, "deck", name="Birds")
        old = eventually(lambda: box.reader_loader.reader)
        shelve(data, "Birds", Rook=9, Lark=2)
        eventually(lambda: box.reader_loader.reader not in (old, None))
        assert read_in_a_game(box, "Owl") == ["Lark", "Owl", "Wren"]


def test_a_deck_taught_a_moment_ago_by_another_process_can_be_chosen(data):
    with open_box(data, "none", "mock") as box:
        do(box, "seat", players=PLAYERS)
        shelve(data, "Moths", Hawk=1)
        assert do(box, "deck", name="Moths")["deck"] == "Moths"


def test_the_demo_table_paints_the_deck_in_use_and_is_cleared_when_it_changes(data):
    with open_box(data, "demo", "mock") as box:
        do(box, "seat", players=PLAYERS)
        box.demo.lay(["AS"])
        do(box, "deck", name="Birds")
        assert box.demo.cards == ()
        do(box, "start", game="infected", role="Owl")
        box.camera_loop.wait_for_first_frame()
        box.demo.lay(BIRDS)
        assert sorted(eventually(lambda: latest(box).view["game"].get("identities"))) == BIRDS


def test_cards_on_the_demo_table_can_be_cut_out_for_teaching(data):
    with open_box(data, "demo", "mock") as box:
        box.demo.lay(["AS", "QH", "7D", "2C"])
        cuts = Teaching(box.decks.store).hold(cut_out(box.camera_setup.look(whole=False)))
        assert [cut.flaw for cut in cuts] == [None] * 4


def test_another_deck_is_tested_before_anyone_is_seated_and_the_tables_own_stays(data):
    with opened(data) as box:
        own = eventually(lambda: box.reader_loader.reader)
        assert sorted(box.camera_setup.test_read(box.decks.named("Birds")).named) == BIRDS
        assert box.camera_setup.test_read(box.decks.named("standard")).named == []
        assert box.reader_loader.reader is own


def change(data, sql):
    with closing(sqlite3.connect(data / "decks/decks.sqlite")) as db, db:
        db.execute(sql)


MISHAPS = {
    "deleted": lambda data: DeckStore(data).delete("Birds"),
    "overwritten": lambda data: (data / "decks/decks.sqlite").write_bytes(b"rubbish" * 999),
    "newer": lambda data: change(data, "PRAGMA user_version = 99"),
    "a bad picture": lambda data: change(data, "UPDATE cards SET cache = NULL, face = x'00'"),
}


@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_game_goes_on_by_taps_when_its_deck_is_lost(data, mishap):
    with open_box(data, "none", "mock") as box:
        do(box, "seat", players=PLAYERS)
        do(box, "deck", name="Birds")
        do(box, "start", game="infected", role="Owl")
        eventually((data / "played-decks.json").exists)
    MISHAPS[mishap](data)
    with opened(data) as box:
        assert "enter the cards by tapping" in eventually(lambda: latest(box).tray.fault)
        assert [card.name for card in box.table.deck.cards] == BIRDS
        assert do(box, "lay", cards=BIRDS)["game"]["phase"] == "study"


def test_one_damaged_deck_is_named_and_costs_no_other(data):
    change(data, "UPDATE cards SET card = '{' WHERE id = 'Owl'")
    decks = DeckCatalogue(data)
    assert list(decks.taught) == ["Fish"]
    assert "'Birds' is damaged" in decks.faults[0]


def test_a_damaged_cache_is_made_again(data):
    change(data, "UPDATE cards SET cache = substr(cache, 1, 99)")
    with opened(data) as box:
        do(box, "seat", players=PLAYERS)
        do(box, "deck", name="Birds")
        assert read_in_a_game(box, "Owl") == BIRDS


@pytest.mark.parametrize("words", [["delete", "Birds", "--yes"], ["rename", "Birds", "Fowl"]])
def test_the_command_line_takes_no_deck_from_under_a_game(data, words):
    def run():
        return CliRunner().invoke(main, ["deck", *words, "--data", str(data)])

    with open_box(data, "none", "mock") as box:
        do(box, "seat", players=PLAYERS)
        do(box, "deck", name="Birds")
        do(box, "start", game="infected", role="Owl")
        assert "A game is being played" in run().output
        assert "Birds" in DeckStore(data).names()
        do(box, "void")
        assert run().exit_code == 0


def test_a_deleted_deck_cannot_be_chosen_though_its_cards_are_remembered(data):
    with open_box(data, "none", "mock") as box:
        do(box, "seat", players=PLAYERS)
        do(box, "deck", name="Birds")
        eventually((data / "played-decks.json").exists)
        do(box, "deck", name="standard")
        DeckStore(data).delete("Birds")
        eventually(lambda: box.decks.named("Birds").gone)
        with pytest.raises(Refused, match="no deck called Birds"):
            do(box, "deck", name="Birds")


def test_a_newer_record_of_played_decks_is_left_untouched(data):
    newer = json.dumps({"format": 2})
    (data / "played-decks.json").write_text(newer)
    with opened(data) as box:
        do(box, "seat", players=PLAYERS)
        do(box, "deck", name="Birds")
        assert read_in_a_game(box, "Owl") == BIRDS
    assert (data / "played-decks.json").read_text() == newer
