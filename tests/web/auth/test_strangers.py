"""Every route there is, tried without the code. A new one is the GM's until it is listed here."""

import re

import pytest

from companion.cli.bootstrap import create_app, open_box
from companion.storage.settings import change_settings
from tests.taught_decks import eventually, shelve, show, tray_of
from tests.web.conftest import CODE
from web.auth.pairing import Keys, Pairing
from web.manage.host_info import HostInfo

PUBLIC = {
    "GET /table",
    "GET /live/table",
    "GET /screen",
    "GET /welcome",
    "POST /welcome",
    "GET /api/table",
    "GET /api/events",
    "GET /api/health",
    "GET /card.jpg",
    "GET /art/<name>.jpg",
    "GET /sounds/<name>.wav",
    "GET /speech/<int:number>.wav",
    "GET /table-qr.svg",
    "GET /fonts/<any(book, italic):face>.ttf",
    "GET /static/<path:filename>",
    "GET /seat",
    "GET /live/seat",
    "POST /seat/ask",
    "POST /seat/enter",
    "GET /pair",
}
QUERY = "?deck=Birds&card=Owl&id=Owl&name=Birds&player=Ana&secrets=yes"
BODY = {"do": "void", "name": "Birds", "code": "WRONG", "calling": True, "cards": [], "corners": None}
DISGUISES = [
    {},
    {"Accept": "text/html"},
    {"Origin": "http://localhost", "X-Forwarded-For": "127.0.0.1", "Doctors-Pass": ""},
    {"Authorization": "Bearer WRONG", "Doctors-Pass": "guess", "Cookie": "companion-0000=guess"},
]


@pytest.fixture
def box(tmp_path):
    """With everything to hide: a taught deck, a password, and a camera that sees cards."""
    data, folder = tmp_path / "private-data", tmp_path / "private-pictures"
    shelve(data, "Birds", Owl=1, Rook=2, Wren=3, Tit=4)
    change_settings(
        data, hall={"broker": "mqtt://127.0.0.1:1", "name": "T", "user": "u", "password": "hunter2"}
    )
    show(folder, tray_of(2))
    with open_box(data, f"folder:{folder}", "mock") as box:
        yield box


@pytest.fixture
def app(box):
    return create_app(box, Pairing(Keys(code=CODE), box.table.now), HostInfo(None, list, "the-pass"))


def do(gm, name, /, **fields):
    assert gm.post("/api/commands", json={"do": name, **fields}).status_code == 200


def every_route(app):
    for rule in app.url_map.iter_rules():
        path = re.sub(r"<any\((\w+).*?>", r"\1", rule.rule).replace("<path:filename>", "base.css")
        for method in rule.methods - {"OPTIONS"}:
            yield f"{method.replace('HEAD', 'GET')} {rule.rule}", method, re.sub("<.*?>", "1", path)


def kept(box):
    files = (path for path in box.data.rglob("*") if path.is_file())
    untended = (path for path in files if "backup" not in str(path.relative_to(box.data)))
    return {path: path.read_bytes() for path in untended if not path.name.endswith("-shm")}


def test_every_route_but_the_public_ones_turns_a_stranger_away_and_nothing_changes(app, box, gm, stranger):
    do(gm, "deck", name="Birds")
    do(gm, "start", game="infected", role="Owl")
    eventually(lambda: gm.get("/camera.jpg").status_code == 200 and box.reader_loader.reader)
    before, routes = (box.broadcast.latest.view, kept(box)), list(every_route(app))
    assert {name for name, _, _ in routes} > PUBLIC
    for name, method, path in routes:
        for headers in DISGUISES if name not in PUBLIC else ():
            reply = stranger.open(path + QUERY, method=method, json=BODY, headers=headers)
            turned_away = reply.status_code in (401, 429) or reply.location == "/pair"
            assert turned_away, (name, headers, reply.status_code)
            assert "Set-Cookie" not in reply.headers, name
    assert (box.broadcast.latest.view, kept(box)) == before


def test_the_public_routes_tell_no_path_setting_or_code_even_of_a_fault(app, box, gm, stranger, tmp_path):
    do(gm, "deck", name="Birds")
    do(gm, "start", game="infected", role="Rook")
    (tmp_path / "private-pictures" / "private.jpg").write_text("no picture")
    eventually(lambda: "private.jpg" in gm.get("/").text)
    for name, method, path in every_route(app):
        if name in PUBLIC and method == "GET":
            with stranger.get(path + QUERY) as reply:
                told = str(reply.headers).encode() + next(reply.iter_encoded())
            hidden = (
                b"private",
                b"hunter2",
                b"mqtt",
                b"the-pass",
                CODE.encode(),
                b"camera.jpg",
                b"\xff\xd8\xff",
            )
            assert [word for word in hidden if word in told] == [], name


def test_a_stranger_gets_just_the_taught_pictures_that_the_display_shows(gm, stranger):
    def seen():
        cards = "Owl", "Rook", "Wren", "Tit"
        return [card for card in cards if stranger.get(f"/card.jpg?id={card}").status_code == 200]

    do(gm, "deck", name="Birds")
    do(gm, "start", game="infected", role="Owl")
    do(gm, "lay", cards=["Owl", "Rook", "Wren"])
    assert seen() == ["Owl", "Rook", "Wren"]
    do(gm, "expire")
    assert set(seen()) <= {"Owl"}
    assert stranger.get("/card.jpg?id=Tit").json == stranger.get("/card.jpg?id=Dodo").json


def test_the_doctors_pass_opens_only_the_doctors_routes(app, stranger):
    opened = {
        name
        for name, method, path in every_route(app)
        if name not in PUBLIC
        and stranger.open(path, method=method, json={}, headers={"Doctors-Pass": "the-pass"}).status_code
        not in (401, 429)
    }
    assert {name.split("/<")[0] for name in opened} == {
        "GET /api/doctor",
        "GET /api/doctor/report",
        "POST /api/doctor",
    }


def test_a_huge_upload_is_refused_by_its_stated_length(app, gm):
    headers = {"Origin": "http://localhost", "Content-Type": "application/json"}
    huge = {"CONTENT_LENGTH": str(10**10)}
    for path in (
        "/api/commands",
        "/pair",
        "/decks/import",
        "/decks/cut/photo",
        "/backups/restore",
        "/packs/pages",
    ):
        assert gm.post(path, data=b"{}", headers=headers, environ_overrides=huge).status_code == 413, path
    for name, method, path in every_route(app):
        if method == "POST" and name != "POST /box/unpair":
            assert gm.post(path, data=b"{}", headers=headers, environ_overrides=huge).status_code != 500, name


@pytest.mark.parametrize(
    ("body", "origin"),
    [("[" * 60_000, "http://localhost"), ('{"code": "\\ud800"}', "http://localhost"), ("{}", "http://[")],
    ids=["nested", "half a letter", "odd origin"],
)
def test_nonsense_at_the_door_gets_a_sentence(stranger, body, origin):
    reply = stranger.post("/pair", data=body, content_type="application/json", headers={"Origin": origin})
    assert (reply.status_code in (400, 403), list(reply.json)) == (True, ["error"])
