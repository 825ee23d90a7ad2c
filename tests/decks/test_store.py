import sqlite3
from contextlib import closing

import pytest

from companion.decks.model import Card
from companion.decks.store import MAX_CARDS, Shelf, TaughtCard
from companion.errors import BadInput


def taught(card_id, face=b"face", **meaning):
    return TaughtCard(Card(id=card_id, name=card_id, **meaning), face, b"photo", b"cache")


@pytest.fixture
def shelf(tmp_path):
    shelf = Shelf(tmp_path)
    shelf.put("ours", [taught("wolf", role="infected"), taught("owl")])
    return shelf


def ids(shelf, name="ours"):
    return [card.id for card in shelf.deck(name).cards]


def test_a_deck_outlives_the_shelf_that_stored_it(shelf, tmp_path):
    assert ids(Shelf(tmp_path)) == ["wolf", "owl"]
    assert Shelf(tmp_path).taught("ours", "owl") == taught("owl")


def test_looking_at_an_empty_shelf_writes_nothing(tmp_path):
    assert Shelf(tmp_path).names() == []
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "text", ["../../up", "a/b\\c", "'; DROP TABLE cards; --", " Füchs 🦊 ", "007", "OURS"]
)
def test_names_and_ids_are_any_text_exactly(shelf, tmp_path, text):
    shelf.put(text, [taught(text)])
    assert ids(shelf, text) == [text]
    assert [file.name for file in tmp_path.rglob("*")] == ["decks", "decks.sqlite"]


@pytest.mark.parametrize("name", ["standard", " Spirits", "", "  ", "two\nlines", "x" * 256, "bad\udcff"])
def test_reserved_and_unusable_names_are_refused(shelf, name):
    for attempt in (
        lambda: shelf.put(name, []),
        lambda: shelf.create(name),
        lambda: shelf.rename("ours", name),
    ):
        with pytest.raises(BadInput):
            attempt()
    assert shelf.names() == ["ours"]


def test_teaching_again_changes_the_pictures_and_keeps_the_meaning(shelf):
    shelf.edit("ours", Card(id="owl", name="Barn Owl", suit="birds", number=3, spirit="lacemaker"))
    shelf.put("ours", [taught("owl", b"new face")])
    owl = shelf.taught("ours", "owl")
    assert (owl.face, owl.card.name, owl.card.number, ids(shelf)) == (
        b"new face",
        "Barn Owl",
        3,
        ["wolf", "owl"],
    )


def test_a_role_moves_to_the_card_that_is_given_it(shelf):
    shelf.edit("ours", Card(id="owl", name="owl", role="infected"))
    assert [card.role for card in shelf.deck("ours").cards] == [None, "infected"]


def test_teaching_that_fails_half_way_changes_nothing(shelf):
    with pytest.raises(BadInput, match="card's id"):
        shelf.put("ours", [taught("wolf", b"new face"), taught("fox"), taught(" ")])
    assert (ids(shelf), shelf.taught("ours", "wolf").face) == (["wolf", "owl"], b"face")


def test_a_deck_has_a_limit(shelf):
    with pytest.raises(BadInput, match="at most"):
        shelf.put("big", map(taught, map(str, range(MAX_CARDS + 1))))
    assert shelf.names() == ["ours"]


def test_renaming_keeps_the_cards_and_never_replaces_a_deck(shelf):
    shelf.create("other")
    with pytest.raises(BadInput, match="already"):
        shelf.rename("ours", "other")
    shelf.rename("ours", "mine")
    assert (shelf.names(), ids(shelf, "mine")) == (["mine", "other"], ["wolf", "owl"])


def test_deleting_touches_only_what_is_named(shelf):
    shelf.put("other", [taught("wolf")])
    shelf.delete_card("ours", "wolf")
    assert (ids(shelf), ids(shelf, "other")) == (["owl"], ["wolf"])
    shelf.delete("ours")
    shelf.create("ours")
    assert (ids(shelf), ids(shelf, "other")) == ([], ["wolf"])


def test_a_missing_card_is_named_in_the_refusal(shelf):
    with pytest.raises(BadInput, match="no card 'fox'"):
        shelf.edit("ours", Card(id="fox", name="Fox"))


def test_a_newer_format_is_refused_and_left_untouched(shelf, tmp_path):
    file = tmp_path / "decks/decks.sqlite"
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA user_version = 2")
    before = file.read_bytes()
    with pytest.raises(BadInput, match="newer"):
        shelf.put("ours", [taught("fox")])
    assert file.read_bytes() == before


def test_a_damaged_file_is_reported_in_a_sentence(shelf, tmp_path):
    (tmp_path / "decks/decks.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(BadInput, match="cannot be used"):
        shelf.names()


@pytest.mark.parametrize(("name", "said"), [("nope", "No deck is named 'nope'"), ("standard", "is built in")])
def test_a_deck_that_is_not_on_the_shelf_is_told_from_a_built_in_one(shelf, name, said):
    with pytest.raises(BadInput, match=said):
        shelf.deck(name)
