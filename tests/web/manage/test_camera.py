import pytest

from companion.cli.bootstrap import open_box
from companion.errors import BadInput
from companion.storage.settings import load_settings
from companion.vision.pictures import decode_picture
from tests.taught_decks import eventually, shelve, show, tray_of

LEFT_HALF = [[0, 0], [0.5, 0], [0.5, 1], [0, 1]]
DEAL = {"Ana": "Owl", "Bo": "Rook", "Cy": "Wren"}
LOOKS = ["GET /camera/whole.jpg", "GET /camera/tray.jpg", "GET /camera/test", "POST /decks/cut/tray"]


@pytest.fixture
def box(tmp_path):
    shelve(tmp_path / "data", "Birds", Owl=1, Rook=2, Wren=3)
    show(tmp_path / "tray", tray_of(1, 2, 3))
    with open_box(tmp_path / "data", f"folder:{tmp_path / 'tray'}", "mock") as box:
        yield box


def do(gm, name, /, **fields):
    reply = gm.post("/api/commands", json={"do": name, **fields})
    assert reply.status_code == 200, reply.json


def statuses(gm, requests):
    asked = (line.split() for line in requests)
    return {gm.open(path, method=method, json={"corners": None}).status_code for method, path in asked}


@pytest.mark.parametrize(
    "start",
    [{"game": "infected", "refereed": True}, {"game": "assassin"}, {"game": "assassin", "deal": DEAL}],
)
def test_nothing_shows_or_moves_the_camera_while_a_game_is_played(gm, start):
    do(gm, "deck", name="Birds")
    do(gm, "start", role="Owl", **start)
    assert statuses(gm, [*LOOKS, "POST /camera/tray", "POST /camera/lock"]) == {409}
    do(gm, "void")
    assert statuses(gm, LOOKS) == {200}


def test_a_frame_is_withheld_if_a_game_began_while_it_was_taken(app, gm, box, monkeypatch):
    look = box.camera_loop.look

    def start_a_game_and_look(whole):
        do(other_tablet, "start", game="assassin", role="AS")
        return look(whole)

    other_tablet = app.test_client()
    other_tablet.post("/pair", json={"code": "RAVEN7"})
    monkeypatch.setattr(box.camera_loop, "look", start_a_game_and_look)
    assert gm.get("/camera/whole.jpg").status_code == 409


def test_cards_left_in_the_tray_after_a_test_read_are_not_the_paths_next(gm, box, tmp_path, monkeypatch):
    monkeypatch.setattr("companion.camera.loop.LOOK_SECONDS", 1.0)
    shelve(box.data, "Birds", Lark=4, Jay=5, Tit=6)
    show(tmp_path / "tray", tray_of())
    do(gm, "deck", name="Birds")
    do(gm, "journey", short=True)
    do(gm, "depart")
    eventually(lambda: gm.get("/camera/test").status_code == 200)
    show(tmp_path / "tray", tray_of(2))
    eventually(lambda: "Rook" in gm.get("/camera/test").text)
    eventually(lambda: box.broadcast.latest.tray.leftovers)
    assert box.broadcast.latest.view["journey"]["path"] == []
    show(tmp_path / "tray", tray_of(3))
    assert eventually(lambda: box.broadcast.latest.view["journey"]["path"])[0]["card"] == "Wren"


def test_looking_stores_no_picture(gm, box):
    def files():
        return {path: path.stat().st_size for path in box.data.rglob("*")}

    before = files()
    assert statuses(gm, LOOKS) == {200}
    assert files() == before


def test_the_tray_and_the_lock_are_saved(gm, box):
    assert gm.post("/camera/tray", json={"corners": LEFT_HALF[::-1]}).json == {"corners": LEFT_HALF}
    assert gm.post("/camera/lock", json={}).status_code == 200
    assert decode_picture(gm.get("/camera/tray.jpg").data, "tray").shape == (720, 640, 3)
    settings = load_settings(box.data)
    assert (settings.tray, settings.lock_camera) == (LEFT_HALF, True)
    gm.post("/camera/tray", json={"corners": None})
    assert load_settings(box.data).tray is None


@pytest.mark.parametrize("corners", [[], LEFT_HALF[:3], [[0, 0]] * 4, [[2, 0], *LEFT_HALF[1:]], "wide"])
def test_corners_that_are_no_tray_change_nothing(gm, box, corners):
    assert gm.post("/camera/tray", json={"corners": corners}).status_code == 400
    assert not (box.data / "settings.toml").exists()


def test_the_saved_tray_holds_from_the_start(tmp_path):
    show(tmp_path / "tray", tray_of())
    (tmp_path / "settings.toml").write_text(f"tray = {LEFT_HALF}\nlock_camera = true\n")
    with open_box(tmp_path, f"folder:{tmp_path / 'tray'}", "mock") as box:
        eventually(lambda: box.camera_loop.look(whole=False) is not None)
        assert box.camera_loop.look(whole=False).shape == (720, 640, 3)


def test_a_mistyped_tray_in_the_settings_gets_a_sentence(tmp_path):
    (tmp_path / "settings.toml").write_text("tray = [[0, 0], [640, 0], [640, 480], [0, 480]]\n")
    with pytest.raises(BadInput, match="at tray: it takes four corners"):
        load_settings(tmp_path)
