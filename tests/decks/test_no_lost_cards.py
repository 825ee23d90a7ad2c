"""Teaching never drops or overwrites a card without a word."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from unicodedata import normalize

import pytest
from click.testing import CliRunner

from companion.cli.main import main
from companion.decks import store as store_module
from companion.decks import tablet_teaching
from companion.decks.model import Card
from companion.decks.store import DeckStore, TaughtCard
from companion.decks.tablet_teaching import Naming, Teaching
from companion.errors import BadInput
from companion.vision.pictures import encode_jpeg
from companion.vision.taught.cutting import cut_out
from tests.made_up_decks import illustrated
from tests.taught_decks import shelve, tray_of


@pytest.fixture
def teaching(data):
    DeckStore(data).create("Mine")
    return Teaching(DeckStore(data))


def keep(teaching, cut, name):
    try:
        teaching.keep("Mine", [Naming(cut=cut.id, name=name)])
    except BadInput as error:
        return str(error)
    return None


def teach(data, folder, *names):
    folder.mkdir(exist_ok=True)
    for number, name in enumerate(names):
        (folder / name).write_bytes(encode_jpeg(illustrated(number)))
    return CliRunner().invoke(main, ["deck", "teach", "Mine", str(folder), "--data", str(data)])


@pytest.mark.parametrize(
    ("first", "second", "refusal"),
    [("face down", "Face down", "has a back already"), ("Fée", normalize("NFD", "Fée"), "is taken")],
)
def test_a_second_card_of_one_name_is_refused(teaching, first, second, refusal):
    one, other = teaching.hold(cut_out(tray_of(1, 2)))
    assert keep(teaching, one, first) is None
    assert refusal in keep(teaching, other, second)


def test_of_two_tablets_teaching_one_name_only_one_is_accepted(teaching):
    with ThreadPoolExecutor(4) as tablets:
        answers = tablets.map(
            lambda cut: keep(teaching, cut, "Owl"), teaching.hold(cut_out(tray_of(1, 2, 3, 4)))
        )
    assert list(answers).count(None) == 1


def test_too_many_cards_at_once_are_refused_and_not_cut_short(teaching, monkeypatch):
    monkeypatch.setattr(tablet_teaching, "MAX_AT_ONCE", 2)
    with pytest.raises(BadInput, match="More than 2 cards were found"):
        teaching.hold(cut_out(tray_of(1, 2, 3)))


def test_a_pdf_is_named_and_decomposed_accents_make_no_second_card(data, tmp_path):
    assert "sheet.pdf was passed over" in teach(data, tmp_path / "one", "Fée.jpg", "sheet.pdf").output
    assert "1 of them again" in teach(data, tmp_path / "mac", normalize("NFD", "Fée.jpg")).output
    assert [card.id for card in DeckStore(data).deck("Mine").cards] == ["Fée"]


def test_the_command_line_refuses_what_the_page_does(start, data, tmp_path):
    shelve(data, "Mine", Owl=1, Rook=2, Wren=3, Lark=4)
    with start() as host:
        host.seat().do("deck", name="Mine").do("grant", as_="blessing", card="Lark", player="Bo")
        deleting = ["deck", "delete", "Mine", "--card", "Lark", "--yes", "--data", str(data)]
        assert "in the ledger" in CliRunner().invoke(main, deleting).output
        host.do("start", game="infected", role="Owl")
        assert "A game is being played" in teach(data, tmp_path / "photos", "Owl.jpg").output


def test_a_deck_is_unseen_and_the_store_free_until_its_last_card_has_come(data, monkeypatch):
    monkeypatch.setattr(store_module, "BATCH", 1)
    store, seen = DeckStore(data), []

    def cards():
        for name in "ab":
            yield TaughtCard(Card(id=name, name=name), b"face")
            store.create(f"Meanwhile {name}")
            seen.append("Slow" in store)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store.create("Slow", cards())
    with closing(sqlite3.connect(store.folder / "decks.sqlite")) as db:
        assert (seen, db.execute("SELECT count(*) FROM cards").fetchone()) == ([False, False], (0,))
