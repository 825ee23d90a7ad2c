from io import BytesIO

from companion.cli.bootstrap import open_box
from companion.engine.command import Command
from companion.packs.files import MAX_BYTES, unzipped, zipped
from tests.packing import HEAD, PASS, encounter, files_of

FRENCH = files_of(words='journey.title = "Le Voyage"', trial=encounter(PASS, head=HEAD + 'cards = ["2S"]\n'))


def upload(gm, content):
    return gm.post(
        "/packs/upload", data={"file": (BytesIO(content), "a.zip")}, headers={"Origin": "http://localhost"}
    )


def do(gm, do, **fields):
    assert gm.post("/api/commands", json={"do": do, **fields}).status_code == 200


def test_an_uploaded_pack_is_chosen_and_exported_as_it_came(gm):
    assert upload(gm, zipped(FRENCH)).status_code == 303
    assert "Le Voyage" in gm.get("/").text
    assert unzipped(gm.get("/packs/export?name=trial").data) == FRENCH
    gm.post("/packs/choose", json={"name": None})
    assert "Le Voyage" not in gm.get("/").text


def test_a_second_upload_never_replaces_the_first(gm, box):
    upload(gm, zipped(FRENCH))
    upload(gm, zipped(files_of()))
    assert sorted(path.name for path in (box.data / "packs").iterdir()) == ["trial", "trial-2"]


def test_a_bad_upload_is_explained_and_leaves_nothing(gm, box):
    for content, cause in [
        (b"Hello", "not a zip"),
        (zipped(files_of(trial=encounter('{ say = "Hi" }'))), "a dead end"),
        (zipped(files_of() | {"../../escaped.toml": b""}), "never be read"),
    ]:
        reply = upload(gm, content)
        assert (reply.status_code, cause in reply.text) == (400, True), cause
    assert not list(box.data.parent.rglob("*.toml"))


def test_an_upload_past_the_limit_is_refused_unread(gm):
    headers = {"Origin": "http://localhost", "Content-Type": "multipart/form-data; boundary=x"}
    assert "the limit is 10 MB" in gm.post("/packs/upload", data=b"0" * 6 * MAX_BYTES, headers=headers).text


def test_only_a_pack_on_the_shelf_can_be_named(gm, box):
    upload(gm, zipped(FRENCH))
    assert gm.get("/packs/export?name=..").status_code == 400
    assert {gm.post(f"/packs/{verb}", json={"name": ".."}).status_code for verb in ("choose", "remove")} == {
        400
    }
    assert (box.data / "packs" / "trial" / "pack.toml").exists()


def test_a_stranger_can_neither_read_nor_change_packs(stranger):
    assert {
        stranger.get(path).status_code for path in ("/packs", "/packs/export", "/saved", "/chronicle")
    } == {401}
    assert upload(stranger, zipped(FRENCH)).status_code == 401


def test_a_packs_text_stays_text(gm):
    markup = "<script>x</script> ![a](//elsewhere/a.png) {{ 7 * 7 }}"
    head = "".join(f'{field} = "{markup}"\n' for field in ("title", "story", "challenge", "help", "blurb"))
    ask = f'{{ ask = "{markup}", for = "option", options = {{ a = "{markup}", b = "B" }}, keep = "it" }}'
    upload(gm, zipped(files_of(trial=encounter(ask, '{ say = "{it}", result = "passed" }', head=head))))
    for command in {"do": "encounter", "name": "trial"}, {"do": "next"}, {"do": "answer", "option": "a"}:
        do(gm, **command)
        for page in gm.get("/").text, gm.get("/table").text:
            assert "&lt;script&gt;x" in page
            assert "{{ 7 * 7 }}" in page
            assert "<script>x" not in page
            assert 'src="//elsewhere' not in page
    assert "<script>x" not in gm.get("/chronicle?keep").text


def test_a_journey_goes_on_when_its_pack_is_removed(gm):
    upload(gm, zipped(FRENCH))
    do(gm, "journey")
    assert gm.post("/packs/remove", json={"name": "trial"}).status_code == 200
    do(gm, "depart")
    do(gm, "path", card="2S")
    assert "A challenge." in gm.get("/").text


def test_a_pack_broken_on_disk_stops_neither_the_box_nor_a_saved_journey(tmp_path):
    folder = tmp_path / "packs" / "mine"
    (folder / "words").mkdir(parents=True)
    (folder / "pack.toml").write_bytes(FRENCH["pack.toml"])
    (folder / "words" / "mine.toml").write_bytes(FRENCH["words/mine.toml"])
    (tmp_path / "settings.toml").write_text('pack = "mine"')
    with open_box(tmp_path, "none", "mock") as box:
        box.queue.call(lambda table: table.execute(Command(do="seat", players=["A", "B", "C"])))
        box.queue.call(lambda table: table.execute(Command(do="journey")))
    (folder / "words" / "mine.toml").write_text("[[[")
    with open_box(tmp_path, "none", "mock") as box:
        assert box.table.words.say("journey.title") == "Le Voyage"
        box.queue.call(lambda table: table.execute(Command(do="again")))
        assert box.table.words.say("journey.title") == "The Journey"


def test_the_lobby_and_the_shelf_say_when_the_chosen_pack_is_broken(gm, box):
    upload(gm, zipped(FRENCH))
    (box.data / "packs" / "trial" / "words" / "mine.toml").write_text("[[[")
    assert gm.post("/packs/choose", json={"name": "trial"}).status_code == 400
    assert "words/mine.toml: line 1" in gm.get("/packs").text
    box.queue.call(lambda table: table.use_pack(None))
    assert "Your pack cannot be read" in gm.get("/").text


def test_a_card_linked_on_the_page_leads_there_and_shows_its_bargain(gm):
    assert gm.post("/packs/card", json={"card": "2S", "encounter": "nowhere"}).status_code == 400
    gm.post("/packs/card", json={"card": "2S", "encounter": "low-door", "bargain": "Stoop."})
    do(gm, "journey")
    do(gm, "depart")
    do(gm, "path", card="2S")
    assert "A wall crosses the Wood" in gm.get("/").text
    do(gm, "void")
    do(gm, "grant", card="2S", player="Bo", **{"as": "bargain"})
    assert "Stoop." in gm.get("/table").text
