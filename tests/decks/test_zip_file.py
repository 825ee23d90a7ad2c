import io
import json
from dataclasses import replace
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from PIL import Image

from companion.decks import zip_file
from companion.decks.model import Card
from companion.decks.store import DeckStore, TaughtCard
from companion.decks.teaching import cache_of
from companion.decks.zip_file import export_deck, import_deck
from companion.errors import BadInput


def jpeg(size=(50, 70), colour="red"):
    file = io.BytesIO()
    Image.new("RGB", size, colour).save(file, "JPEG")
    return file.getvalue()


CARDS = [
    TaughtCard(
        Card(id="../wölf", name="Wolf", suit="beasts", number=1, role="infected"), jpeg(), jpeg((90, 90))
    ),
    TaughtCard(Card(id="owl", name="Owl"), jpeg(colour="blue")),
]


@pytest.fixture
def exported(tmp_path):
    store, file = DeckStore(tmp_path / "there"), io.BytesIO()
    store.put("ours", CARDS)
    export_deck(store, "ours", file)
    return file


@pytest.fixture
def store(tmp_path):
    return DeckStore(tmp_path / "here")


def altered(exported, changes):
    with ZipFile(exported) as archive:
        members = {name: archive.read(name) for name in archive.namelist()} | changes
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, data in members.items():
            if data is not None:
                archive.writestr(name, data)
    return file


def manifest(ids, name="ours", version=1):
    cards = [{"id": card, "name": card} for card in ids]
    return {"deck.json": json.dumps({"format": version, "name": name, "cards": cards})}


def test_a_deck_arrives_with_its_pictures_and_meanings(exported, store):
    assert import_deck(store, exported) == "ours"
    arrived = [store.taught("ours", card.id) for card in store.deck("ours").cards]
    assert arrived == [replace(taught, cache=cache_of(taught.face)) for taught in CARDS]


def test_importing_never_replaces_a_deck_but_may_take_another_name(exported, store):
    store.create("ours")
    with pytest.raises(BadInput, match="already a deck"):
        import_deck(store, exported)
    assert import_deck(store, exported, "theirs") == "theirs"
    assert [len(store.deck(name).cards) for name in store.names()] == [0, 2]


def test_no_name_in_a_zip_reaches_the_file_system(exported, store, tmp_path):
    import_deck(store, altered(exported, {"../escaped.jpg": jpeg()} | manifest("ab", name="../escaped")))
    assert {file.name for file in tmp_path.rglob("*") if file.is_file()} == {"decks.sqlite"}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"deck.json": None}, "no deck.json"),
        ({"deck.json": "{"}, "deck.json in that zip is wrong"),
        (manifest("ab", version=2), "newer"),
        (manifest("aa"), "same id"),
        (manifest("ab", name="standard"), "built-in"),
        (manifest(map(str, range(1001))), "at most 1000"),
        ({"faces/2.jpg": None}, "no faces/2.jpg"),
        ({"faces/2.jpg": jpeg()[:-30]}, "not a whole JPEG"),
        ({"faces/2.jpg": jpeg((3000, 20))}, "pixels each way"),
        ({"faces/2.jpg": bytes(6_000_000)}, "larger than 5 MB"),
    ],
)
def test_a_faulty_zip_is_refused_whole_with_its_cause(exported, store, changes, cause):
    with pytest.raises(BadInput, match=cause):
        import_deck(store, altered(exported, changes))
    assert store.names() == []


def test_a_zip_that_was_cut_short_is_refused(exported, store):
    with pytest.raises(BadInput, match="damaged"):
        import_deck(store, io.BytesIO(exported.getvalue()[:-40]))


def test_a_zip_that_unpacks_to_too_much_is_refused(exported, store, monkeypatch):
    monkeypatch.setattr(zip_file, "DECK_ZIP", replace(zip_file.DECK_ZIP, unpacked_megabytes=1))
    with pytest.raises(BadInput, match="unpacks to more"):
        import_deck(store, altered(exported, {"padding": bytes(2_000_000)}))
