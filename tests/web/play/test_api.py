import json

import pytest

BEARER = {"Authorization": "Bearer RAVEN7"}
CURSE = {"do": "grant", "as": "curse"}


def curses(client):
    return client.get("/api/table").json["curses"]


def test_a_command_with_the_code_answers_with_the_public_view(stranger):
    reply = stranger.post("/api/commands", json={"do": "seat", "players": ["Zed", "Ana"]}, headers=BEARER)
    assert (reply.status_code, list(reply.json["players"])) == (200, ["Zed", "Ana"])
    assert reply.json == stranger.get("/api/table").json


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ('{"do": "undo"}', 409),
        ('{"do": "give", "player": "Nobody", "item": "mask"}', 409),
        ('{"do": "ask", "target": "Bo", "answer": true}', 409),
        ('{"do": "ask", "target": "Bo", "answer": "yes"}', 400),
        ('{"do": "give", "player": 0, "item": "mask"}', 400),
        ('{"do": "give", "player": "Bo", "item": "spoon"}', 400),
        ('{"do": "give", "player": "Bo", "item": "mask", "colour": "red"}', 400),
        ('{"do": "grant", "as": "blessing", "card": "2H"}', 400),
        ('{"do": "start", "game": ["chess"]}', 400),
        ('{"do": "seat", "players": ["\\ud800"]}', 400),
        ('{"do": "dance"}', 400),
        ('{"do": 1}', 400),
        ("{}", 400),
        ("[]", 400),
        ("", 400),
        pytest.param("[" * 50_000, 400, id="deep"),
        pytest.param(" " * 100_000, 413, id="huge"),
    ],
)
def test_a_bad_command_gets_one_sentence_and_changes_nothing(gm, body, status):
    before = gm.get("/api/table").json
    reply = gm.post("/api/commands", data=body, content_type="application/json")
    assert (reply.status_code, list(reply.json)) == (status, ["error"])
    assert "\n" not in reply.json["error"]
    assert gm.get("/api/table").json == before


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer é"}])
def test_without_the_code_nothing_changes(gm, stranger, headers):
    assert stranger.post("/api/commands", json=CURSE, headers=headers).status_code == 401
    assert curses(gm) == 0


@pytest.mark.parametrize(
    "request_",
    [
        {"json": CURSE, "headers": {"Origin": "http://elsewhere.test"}},
        {"json": CURSE, "headers": {"Origin": "http://localhost:81"}},
        {"json": CURSE, "headers": {"Origin": "null"}},
        {"data": json.dumps(CURSE), "content_type": "text/plain"},
    ],
)
def test_another_site_cannot_borrow_the_gms_cookie(gm, request_):
    assert gm.post("/api/commands", **request_).status_code == 403
    assert curses(gm) == 0


def test_guessing_is_throttled_while_paired_tablets_and_viewers_go_on(gm, stranger):
    def guess(number):
        headers, sender = {"Authorization": f"Bearer {number}"}, {"REMOTE_ADDR": f"127.0.0.{number}"}
        return stranger.post("/api/commands", json=CURSE, headers=headers, environ_base=sender).status_code

    assert [guess(number) for number in range(20)] == [401] * 19 + [429]
    assert stranger.post("/api/commands", json=CURSE, headers=BEARER).status_code == 429
    assert gm.post("/api/commands", json=CURSE).status_code == 200
    assert curses(stranger) == 1


def test_an_unpaired_browser_is_asked_for_the_code(stranger):
    page = stranger.get("/", headers={"Accept": "text/html"}, follow_redirects=True)
    assert "Pair this tablet" in page.text


def test_the_event_stream_gives_the_view_and_then_each_change(gm, stranger):
    with stranger.get("/api/events") as stream:
        events = (json.loads(line.removeprefix(b"data:")) for line in stream.response if b"data" in line)
        assert next(events) == stranger.get("/api/table").json
        gm.post("/api/commands", json=CURSE)
        assert next(view for view in events if view["curses"])["curses"] == 1


def test_health_tells_of_camera_pins_storage_and_version(stranger):
    health = stranger.get("/api/health").json
    assert {"camera", "pins", "storage", "version"} <= set(health)
    assert (health["camera"]["kind"], health["pins"]["kind"]) == ("No camera", "mock")
