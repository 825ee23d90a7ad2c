"""The editor for encounters, and importing many pages at once."""

from io import BytesIO

import pytest

from companion.packs.drafts import Draft, starters
from companion.packs.loader import builtin_pack
from companion.packs.store import PackStore

FORM = {"headers": {"Origin": "http://localhost"}, "content_type": "multipart/form-data"}


def send(gm, then, source=None, **fields):
    return gm.post(
        "/packs/editor", data={"source": source or starters()["clock"].source, "then": then} | fields, **FORM
    )


def page(title, story="It stands there."):
    text = f"{title}\n\n{story}\n\nThe Challenge\n\nSing.\n\nIf the Challenge was passed, good.\n"
    return text.encode()


def test_every_starter_and_built_in_encounter_goes_through_the_form_unchanged():
    for draft in *starters().values(), *(Draft.of(name, {}) for name in builtin_pack().encounters):
        ticks = {f"excludes.{need}": "on" for need in draft.page["excludes"]}
        assert (draft.faults(), draft.fits_a_form(), draft.filled(ticks).page) == ([], True, draft.page)


def test_a_mistake_is_shown_beside_its_field_and_nothing_typed_is_lost(gm, box):
    reply = send(gm, "save", story="Mine <b>own</b>", **{"steps.start.0.clock": "Go, {redaer}!"})
    field = reply.text.partition("Go, {redaer}!</textarea>")[2].partition("</div>")[0]
    assert (reply.status_code, "write &#34;reader&#34;" in field) == (400, True)
    assert "Mine &lt;b&gt;own&lt;/b&gt;</textarea>" in reply.text
    assert PackStore(box.data).names() == []


@pytest.mark.parametrize(
    "source", ["title = ", "steps = 3", "[[steps.start]]\nx = 1", "title = 4\nsteps = {}"]
)
def test_a_file_that_fits_no_form_is_shown_as_text(gm, source):
    reply = gm.post("/packs/encounters", data={"file": (BytesIO(source.encode()), "a.toml")}, **FORM)
    assert ('name="as_text"' in reply.text, "not saved until" in reply.text) == (True, True)
    assert send(gm, "save", source).status_code == 400


def test_it_is_tried_at_once_and_its_card_leads_to_it(gm):
    reply = send(gm, "try", title="The Troll", card="7C", **{"steps.start.0.seconds": "25"})
    assert (reply.status_code, gm.get("/api/table").json["game"]["encounter"]) == (303, "troll")
    assert gm.post("/api/commands", json={"do": "next"}).json["game"]["prompt"]["seconds"] == 25
    assert "Saved, but it cannot be tried" in send(gm, "try", title="The Troll", name="troll", card="7C").text
    for command in {"do": "void"}, {"do": "seek"}, {"do": "path", "card": "7C"}:
        view = gm.post("/api/commands", json=command).json
    assert view["game"]["encounter"] == "troll"


def test_a_shared_file_opens_whole_and_replaces_nothing_unasked(gm, box):
    shared = send(gm, "share", title="The Low Door", story='One.\r\n\r\nTwo """ \\ three.')
    assert "the-low-door.toml" in shared.headers["Content-Disposition"]
    opened = gm.post("/packs/encounters", data={"file": (BytesIO(shared.data), "x.toml")}, **FORM)
    assert "One.\n\nTwo &#34;&#34;&#34; \\ three.</textarea>" in opened.text
    assert (send(gm, "save", shared.text).status_code, PackStore(box.data).names()) == (409, [])
    assert "Saved." in send(gm, "save", shared.text, replace="on").text
    assert box.broadcast.latest.chosen_pack.encounters["low-door"].story.startswith("One.")


def test_a_folder_of_pages_is_imported_and_their_titles_are_offered_while_teaching(gm, box):
    saved = {"a.txt": page("The Ferret"), "b.txt": page("The Ferret", "Other."), "c.md": page("Old Moss")}
    saved |= {"d.txt": b"Only a title", "cover.jpg": b"\xff\xd8"}
    files = [(BytesIO(content), f"book/{name}") for name, content in saved.items()]
    reply = gm.post("/packs/import/many", data={"pages": files}, **FORM).text
    assert [name in reply for name in ("2 pages are", "book/b.txt", "book/d.txt", "cover")] == [True] * 3 + [
        False
    ]
    assert box.broadcast.latest.chosen_pack.encounters["ferret"].story.strip() == "It stands there."
    gm.post("/decks/new", json={"name": "Mine"})
    teaching = gm.get("/decks/teach?deck=Mine").text
    assert [f'<option value="{title}">' in teaching for title in ("Old Moss", "The Low Door")] == [
        True,
        False,
    ]
