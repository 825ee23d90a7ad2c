"""With no camera, a photo does what the tray does."""

import io

import pytest
from PIL import Image

from companion.cli.bootstrap import open_box
from companion.storage.settings import load_settings
from companion.vision.pictures import encode_jpeg
from tests.made_up_decks import in_two_rows, ordinary, photo
from tests.taught_decks import shelve, tray_of

HERE = {"Origin": "http://localhost"}


def do(gm, name, /, **fields):
    reply = gm.post("/api/commands", json={"do": name, **fields})
    assert reply.status_code == 200, reply.json
    return reply


def of(*cards):
    return encode_jpeg(photo(in_two_rows([ordinary(card) for card in cards])))


def send(gm, body, query="", **options):
    return gm.post("/api/photo" + query, data=body, headers=HERE, **options)


@pytest.fixture
def laying(gm):
    do(gm, "start", game="infected", role="QS")
    return gm


@pytest.mark.parametrize(
    "kind", ["image/jpeg", "application/x-www-form-urlencoded", "application/json", None]
)
def test_a_photo_lays_the_cards_whatever_its_content_type(laying, kind):
    game = send(laying, of("2H", "QS", "9C"), content_type=kind).json["game"]
    assert (game["phase"], game["identities"]) == ("study", ["2H", "QS", "9C"])


def test_a_phones_heic_is_read(laying):
    Image.open(io.BytesIO(of("2H", "QS", "9C"))).save(heic := io.BytesIO(), "HEIF")
    assert send(laying, heic.getvalue()).json["game"]["phase"] == "study"


def test_a_photo_of_the_rest_adds_to_the_first(laying):
    assert send(laying, of("2H", "QS")).json["game"]["phase"] == "lay"
    assert "2 of 3 found" in laying.get("/").text
    assert send(laying, of("9C")).json["game"]["identities"] == ["2H", "QS", "9C"]


def test_a_photo_taken_again_or_refused_costs_no_other(laying):
    for cards in ["2H"], ["QS"], ["QS"], ["3C", "4C", "5C", "6C"]:
        send(laying, of(*cards))
    assert send(laying, of("9C")).json["game"]["identities"] == ["2H", "QS", "9C"]


def test_a_secret_card_that_is_sent_twice_is_dealt_once(gm):
    do(gm, "start", game="assassin", role="AS", refereed=True)
    assert [send(gm, of("9C")).status_code for _ in range(2)] == [200, 409]


def test_a_photo_that_comes_during_an_unveiling_waits_for_it(gm):
    do(gm, "seat", players=["Ana", "Bo", "Cy", "Di", "Ed"])
    do(gm, "start", game="assassin", role="AS")
    for accuser, target, card in ("Ana", "Cy", "9C"), ("Bo", "Di", "AS"):
        do(gm, "accuse", player=accuser, target=target)
        reply = send(gm, of(card))
    assert reply.json["game"]["result"] == "passed"


def test_a_photo_taken_again_replaces_the_first(laying):
    send(laying, of("2H", "QS"))
    assert send(laying, of("QS", "9C")).json["game"]["phase"] == "lay"


@pytest.mark.parametrize(
    ("body", "status", "why"),
    [
        (lambda: of(), 409, "No card of this deck"),
        (lambda: of("2H", "3H", "9C"), 409, "Queen of spades"),
        (lambda: b"Dear diary", 400, "not a readable"),
        (lambda: bytes(41 * 10**6), 413, "40 MB"),
    ],
)
def test_a_photo_that_will_not_do_is_refused_and_the_next_is_taken(laying, body, status, why):
    refusal = send(laying, body())
    assert (refusal.status_code, why in refusal.json["error"]) == (status, True)
    assert send(laying, of("2H", "QS", "9C")).json["game"]["phase"] == "study"


def test_a_photo_is_refused_from_a_stranger_when_none_is_awaited_and_once_the_table_has_moved_on(
    gm, stranger
):
    picture = of("2H", "QS", "9C")
    assert "not waiting" in send(gm, picture).json["error"]
    asked_at = do(gm, "start", game="infected", role="QS").headers["Revision"]
    assert send(stranger, picture).status_code == 401
    do(gm, "void")
    do(gm, "start", game="infected", role="QS")
    assert "moved on" in send(gm, picture, f"?at={asked_at}").json["error"]


def test_a_secret_deal_by_photo_names_no_card_and_can_be_undone(gm, box, stranger):
    do(gm, "start", game="assassin", role="AS", refereed=True)
    replies = [send(gm, of(*cards)) for cards in (["9C"], ["2H", "7D"], ["2H"])]
    assert [reply.status_code for reply in replies] == [200, 409, 200]
    shown = "".join(each.text for each in (*replies, stranger.get("/table")))
    assert not any(text in shown for text in ('"9C"', '"2H"', "9 of clubs", "2 of hearts", "7 of diamonds"))
    do(gm, "undo")
    assert box.queue.call(lambda table: table.secrets())["hands"] == {"Ana": "9C"}


def test_a_photo_is_read_with_the_tables_own_deck_and_never_reaches_the_disk(gm, box, monkeypatch):
    shelve(box.data, "Birds", Owl=1, Rook=2, Wren=3)
    do(gm, "deck", name="Birds")
    do(gm, "start", game="infected", role="Owl")
    monkeypatch.delattr("web.server.bodies.TemporaryFile")
    picture = encode_jpeg(tray_of(1, 2, 3))
    assert send(gm, picture).json["game"]["identities"] == ["Owl", "Rook", "Wren"]
    assert not any(picture[2000:2100] in file.read_bytes() for file in box.data.rglob("*") if file.is_file())


def test_the_language_of_the_letters_is_used_at_once_and_after_a_restart(laying, box, tmp_path):
    assert laying.post("/camera/indices", json={"indices": "xx"}).status_code == 400
    laying.post("/camera/indices", json={"indices": "fr"})
    assert "language" in send(laying, of("QS")).json["error"]
    assert load_settings(box.data).indices == "fr"
    (tmp_path / "again").mkdir()
    (tmp_path / "again/settings.toml").write_bytes((box.data / "settings.toml").read_bytes())
    with open_box(tmp_path / "again", "none", "mock") as again:
        assert again.reader_loader.indices == "fr"
