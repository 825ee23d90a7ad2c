import sqlite3
from contextlib import closing

import pytest

from companion.decks.model import Card
from companion.decks.store import MAX_CARDS, DeckStore, TaughtCard
from companion.errors import BadInput


def taught(card_id, face=b"face", **details):
    return TaughtCard(Card(id=card_id, name=card_id, **details), face, b"photo", b"cache")


@pytest.fixture
def store(tmp_path):
    store = DeckStore(tmp_path)
    store.put("ours", [taught("wolf", role="infected"), taught("owl")])
    return store


def ids(store, name="ours"):
    return [card.id for card in store.deck(name).cards]


def test_a_deck_outlives_the_shelf_that_stored_it(store, tmp_path):
    assert ids(DeckStore(tmp_path)) == ["wolf", "owl"]
    assert DeckStore(tmp_path).taught("ours", "owl") == taught("owl")


def test_looking_at_an_empty_shelf_writes_nothing(tmp_path):
    assert DeckStore(tmp_path).names() == []
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "text", ["../../up", "a/b\\c", "'; DROP TABLE cards; --", " Füchs 🦊 ", "007", "OURS"]
)
def test_names_and_ids_are_any_text_exactly(store, tmp_path, text):
    store.put(text, [taught(text)])
    assert ids(store, text) == [text]
    assert [file.name for file in tmp_path.rglob("*")] == ["decks", "decks.sqlite"]


@pytest.mark.parametrize("name", ["standard", " Spirits", "", "  ", "two\nlines", "x" * 256, "bad\udcff"])
def test_reserved_and_unusable_names_are_refused(store, name):
    for attempt in (
        lambda: store.put(name, []),
        lambda: store.create(name),
        lambda: store.rename("ours", name),
    ):
        with pytest.raises(BadInput):
            attempt()
    assert store.names() == ["ours"]


def test_teaching_again_changes_the_pictures_and_keeps_the_meaning(store):
    store.edit("ours", Card(id="owl", name="Barn Owl", suit="birds", number=3, spirit="lacemaker"))
    store.put("ours", [taught("owl", b"new face")])
    owl = store.taught("ours", "owl")
    assert (owl.face, owl.card.name, owl.card.number, ids(store)) == (
        b"new face",
        "Barn Owl",
        3,
        ["wolf", "owl"],
    )


def test_a_role_moves_to_the_card_that_is_given_it(store):
    store.edit("ours", Card(id="owl", name="owl", role="infected"))
    assert [card.role for card in store.deck("ours").cards] == [None, "infected"]


def test_teaching_that_fails_half_way_changes_nothing(store):
    with pytest.raises(BadInput, match="card's id"):
        store.put("ours", [taught("wolf", b"new face"), taught("fox"), taught(" ")])
    assert (ids(store), store.taught("ours", "wolf").face) == (["wolf", "owl"], b"face")


def test_a_deck_has_a_limit(store):
    with pytest.raises(BadInput, match="at most"):
        store.put("big", map(taught, map(str, range(MAX_CARDS + 1))))
    assert store.names() == ["ours"]


def test_renaming_keeps_the_cards_and_never_replaces_a_deck(store):
    store.create("other")
    with pytest.raises(BadInput, match="already"):
        store.rename("ours", "other")
    store.rename("ours", "mine")
    assert (store.names(), ids(store, "mine")) == (["mine", "other"], ["wolf", "owl"])


def test_deleting_touches_only_what_is_named(store):
    store.put("other", [taught("wolf")])
    store.delete_card("ours", "wolf")
    assert (ids(store), ids(store, "other")) == (["owl"], ["wolf"])
    store.delete("ours")
    store.create("ours")
    assert (ids(store), ids(store, "other")) == ([], ["wolf"])


def test_a_missing_card_is_named_in_the_refusal(store):
    with pytest.raises(BadInput, match="no card 'fox'"):
        store.edit("ours", Card(id="fox", name="Fox"))


def test_a_newer_format_is_refused_and_left_untouched(store, tmp_path):
    file = tmp_path / "decks/decks.sqlite"
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA user_version = 99")
    before = file.read_bytes()
    with pytest.raises(BadInput, match="newer"):
        store.put("ours", [taught("fox")])
    assert file.read_bytes() == before


def test_a_damaged_file_is_reported_in_a_sentence(store, tmp_path):
    (tmp_path / "decks/decks.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(BadInput, match="cannot be used"):
        store.names()


@pytest.mark.parametrize(("name", "said"), [("nope", "No deck is named 'nope'"), ("standard", "is built in")])
def test_a_deck_that_is_not_on_the_shelf_is_told_from_a_built_in_one(store, name, said):
    with pytest.raises(BadInput, match=said):
        store.deck(name)
