import io
import re
from dataclasses import replace
from html import unescape

import pytest
from PIL import Image

from companion.decks import printing
from companion.decks.model import Card
from companion.vision.pictures import decode_picture, encode_jpeg
from tests.taught_decks import shelve, tray_of
from web.manage import decks

AS_A_PAGE = {"Accept": "text/html"}


@pytest.fixture
def store(box):
    shelve(box.data, "Birds", Owl=1, Rook=2, Wren=3)
    return box.decks.store


def do(gm, name, /, **fields):
    reply = gm.post("/api/commands", json={"do": name, **fields})
    assert reply.status_code == 200, reply.json


def upload(gm, url, body, **options):
    return gm.post(url, data=body, headers={"Origin": "http://localhost"}, **options)


def cut(gm, *numbers):
    reply = upload(gm, "/decks/cut/photo?several", encode_jpeg(tray_of(*numbers)))
    return [one["id"] for one in reply.json["cuts"]]


def test_a_stranger_reaches_no_page_of_decks_or_camera(app, stranger, store):
    rules = [
        rule for rule in app.url_map.iter_rules() if rule.endpoint.startswith(("decks.", "teach.", "camera."))
    ]
    assert len(rules) > 20
    for rule in rules:
        method, path = "GET" if "GET" in rule.methods else "POST", re.sub("<.*>", "tray", rule.rule)
        assert stranger.open(f"{path}?deck=Birds&card=Owl", method=method, json={}).status_code == 401, rule


def test_anyone_may_see_a_taught_card_only_while_the_display_shows_it(gm, stranger, store):
    assert stranger.get("/card.jpg?deck=Birds&id=Owl").status_code == 404
    do(gm, "deck", name="Birds")
    assert stranger.get("/card.jpg?deck=Birds&id=Owl").status_code == 404
    assert gm.get("/card.jpg?deck=Birds&id=Owl").status_code == 200
    do(gm, "start", game="infected", role="Owl")
    do(gm, "lay", cards=["Owl", "Wren", "Rook"])
    assert stranger.get("/card.jpg?deck=Birds&id=Owl").data == store.taught("Birds", "Owl").face
    assert stranger.get("/card.jpg?id=AS").status_code == 404


def test_a_card_taught_again_gets_a_new_address_so_no_browser_shows_the_old_picture(gm, store):
    def address():
        do(gm, "start", game="infected", role="Owl")
        do(gm, "lay", cards=["Owl", "Rook", "Wren"])
        found = re.search(r'/card\.jpg\?deck=Birds&amp;id=Owl[^"]*', gm.get("/table").text)[0]
        do(gm, "void")
        return unescape(found)

    do(gm, "deck", name="Birds")
    before = address()
    old = gm.get(before)
    assert gm.post("/decks/teach/again?deck=Birds&card=Owl", json={"cut": cut(gm, 7)[0]}).status_code == 200
    new = gm.get(address())
    assert old.data != new.data
    assert old.cache_control.max_age
    assert new.cache_control.max_age
    assert gm.get(before).cache_control.no_store


def test_the_deck_in_use_is_not_changed_from_under_the_table(gm, store):
    do(gm, "deck", name="Birds")
    do(gm, "grant", player="Bo", card="Wren", **{"as": "blessing"})
    before, spare = store.deck("Birds"), cut(gm, 7)[0]
    for url in "rename?deck=Birds", "delete?deck=Birds", "card/delete?deck=Birds&card=Wren":
        assert gm.post(f"/decks/{url}", json={"name": "Fowl"}).status_code == 409, url
    do(gm, "start", game="assassin", role="Wren")
    fields = {"name": "Jay", "cut": spare, "cards": [{"cut": spare, "name": "Jay"}]}
    for url in "card", "card/delete", "teach", "teach/again":
        assert gm.post(f"/decks/{url}?deck=Birds&card=Owl", json=fields).status_code == 409, url
    assert store.deck("Birds") == before


def test_a_renamed_card_is_renamed_in_the_ledger_and_frees_its_name(gm, store):
    do(gm, "deck", name="Birds")
    do(gm, "grant", player="Bo", card="Wren", **{"as": "blessing"})
    gm.post("/decks/card?deck=Birds&card=Wren", json={"name": "<i>Jenny</i>"})
    gm.post("/decks/teach?deck=Birds", json={"cards": [{"cut": cut(gm, 7)[0], "name": "Wren"}]})
    assert "Blessing: &lt;i&gt;Jenny&lt;/i&gt;" in gm.get("/table").text
    assert store.deck("Birds").cards[-1] == Card(id="Wren 2", name="Wren")


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        ({"name": "Jay"}, {"name": " owl "}, "“owl” is taken"),
        ({"name": "Jay"}, {"name": "Jay"}, "“Jay” is taken"),
        ({"name": "Jay"}, {"name": " "}, "needs a name"),
        ({"name": "Jay"}, {"name": "Tit\n2"}, "on one line"),
        ({"name": "Jay"}, {"name": "Tit", "number": 10**30}, "must be between"),
        ({"name": "Jay"}, {"name": "Tit", "role": "king"}, '"cards.1.role" is wrong'),
        ({"name": "Jay"}, {"name": "Tit", "cut": "gone"}, "cut the cards out again"),
        ({"name": "Face down"}, {"back": True}, "Only one card can be the back"),
        ({"name": "Jay", "role": "assassin"}, {"name": "Tit", "role": "assassin"}, "be the Assassin"),
    ],
)
def test_a_tray_with_one_bad_card_is_refused_whole_and_can_be_sent_again(gm, store, first, second, cause):
    one, other = cut(gm, 7, 8)
    reply = gm.post(
        "/decks/teach?deck=Birds", json={"cards": [{"cut": one} | first, {"cut": other} | second]}
    )
    assert (reply.status_code, len(store.deck("Birds").cards)) == (400, 3)
    assert cause in reply.json["error"]
    assert (
        gm.post("/decks/teach?deck=Birds", json={"cards": [{"cut": one, "name": "Jay"}]}).json["count"] == 4
    )


def test_a_turned_card_is_kept_the_other_way_up_and_no_name_passes_for_a_token(gm, store):
    (one,) = cut(gm, 7)
    as_cut = decode_picture(gm.get(f"/decks/cut/{one}.jpg").data, "cut").astype(int)
    gm.post("/decks/teach?deck=Birds", json={"cards": [{"cut": one, "name": "token-1", "turned": True}]})
    kept = decode_picture(store.taught("Birds", "card token-1").face, "kept")
    assert abs(kept - as_cut[::-1, ::-1]).mean() < 3 < abs(kept - as_cut).mean()


def test_a_photo_with_no_card_or_too_many_pixels_gets_a_sentence(gm):
    assert "No card was found" in upload(gm, "/decks/cut/photo?several", encode_jpeg(tray_of())).json["error"]
    huge = io.BytesIO()
    Image.new("1", (9000, 9000)).save(huge, "PNG")
    assert "more than 65 megapixels" in upload(gm, "/decks/cut/photo", huge.getvalue()).json["error"]


@pytest.mark.parametrize(("url", "megabytes"), [("/decks/import", 1000), ("/decks/cut/photo", 40)])
def test_an_upload_past_its_limit_is_refused_by_its_stated_length(gm, url, megabytes):
    reply = upload(gm, url, b"", environ_overrides={"CONTENT_LENGTH": str(megabytes * 10**6 + 1)})
    assert (reply.status_code, reply.json["error"]) == (413, f"That file is larger than {megabytes} MB.")


def test_an_export_imports_beside_its_deck_and_never_over_it(gm, store, box):
    with gm.get("/decks/export?deck=Birds") as reply:
        archive = reply.data
    assert len(archive) > 64_000
    assert "already a deck named 'Birds'" in upload(gm, "/decks/import", archive).json["error"]
    assert "not a zip" in upload(gm, "/decks/import?name=Cut", archive[:-999]).json["error"]
    assert upload(gm, "/decks/import?name=../Copy", archive).status_code == 200
    assert box.decks.named("../Copy").cards == store.deck("Birds").cards
    assert upload(gm, "/decks/new", archive).status_code == 413


def test_a_page_for_a_deck_that_is_gone_says_so(gm):
    for page in "deck", "card", "teach", "export":
        reply = gm.get(f"/decks/{page}?deck=Birds&card=Owl", headers=AS_A_PAGE)
        assert (reply.status_code, reply.mimetype) == (404, "text/html")
        assert "No deck is named" in reply.text


def test_the_pdf_is_drawn_once_for_each_paper(gm, monkeypatch):
    drawn = []
    monkeypatch.setattr(printing, "deck_pdf", lambda paper: drawn.append(paper) or f"%PDF {paper}".encode())
    replies = [gm.get(f"/decks/spirits.pdf{query}") for query in ("", "?paper=a4", "", "?paper=a3")]
    decks._deck_pdf.cache_clear()
    assert [reply.status_code for reply in replies] == [200, 200, 200, 400]
    assert (drawn, replies[1].data, replies[1].mimetype) == ([None, "a4"], b"%PDF a4", "application/pdf")


def test_with_500_cards_the_panel_leaves_room_for_its_fonts_and_scripts(gm, store):
    owl, names = store.taught("Birds", "Owl"), [f"Wandering bird {number}" for number in range(497)]
    store.put("Birds", [replace(owl, card=Card(id=name, name=name)) for name in names])
    do(gm, "deck", name="Birds")
    sizes = [len(gm.get("/").data), len(gm.get("/decks/deck?deck=Birds").data)]
    do(gm, "start", game="infected", role="Owl")
    sizes.append(len(gm.get("/").data))
    assert max(sizes) < 120_000, sizes
