import re
from datetime import date
from random import Random

from companion.cli import bootstrap
from companion.packs.loader import builtin_pack
from companion.rules import state
from tests.journeying import next_command


def do(gm, do, **fields):
    reply = gm.post("/api/commands", json={"do": do, **fields})
    assert reply.status_code == 200, reply.json
    return reply.json


def chapters(gm, path="/chronicle"):
    return re.findall(r"<h2>\d+\. (.*?)</h2>", gm.get(path).text)


def test_the_chronicle_tells_only_what_was_finished_and_not_undone(gm):
    do(gm, "encounter", name="windfall")
    do(gm, "void")
    do(gm, "encounter", name="low-door")
    do(gm, "result", result="failed")
    do(gm, "undo")
    do(gm, "result", result="passed", winner="Bo")
    do(gm, "start", game="assassin", role="AS")
    do(gm, "result", result="failed")
    do(gm, "close")
    do(gm, "rename", player="Bo", name="Bob")
    do(gm, "start", game="infected", role="QS", deal={"Ana": "QS", "Bob": "9D", "Cy": "8D"})
    page = gm.get("/chronicle").text
    assert chapters(gm) == ["The Low Door", "The Assassin"]
    assert "Bob gains a Blessing" in page
    assert page.count("takes a Curse") == 1
    assert "9 of diamonds" not in page


def test_an_earlier_table_keeps_its_chronicle_as_one_file(gm):
    do(gm, "encounter", name="low-door")
    do(gm, "result", result="failed")
    do(gm, "seat", players=["Di"])
    assert (chapters(gm), chapters(gm, "/chronicle/1")) == ([], ["The Low Door"])
    kept = gm.get("/chronicle/1?keep")
    assert "attachment" in kept.headers["Content-Disposition"]
    assert not re.search("href=|src=", kept.text)
    assert gm.get("/chronicle/9").status_code == 404


def test_older_tables_are_a_page_further_on(gm):
    for number in range(30):
        do(gm, "seat", players=[f"Guest {number}"])
    assert "Ana, Bo and Cy" not in gm.get("/saved").text
    assert "Ana, Bo and Cy" in gm.get("/saved?pages=2").text


def test_every_encounter_draws_on_both_screens_and_shows_no_outcome_early(gm, box):
    random = Random(0)
    for name, page in builtin_pack().encounters.items():
        endings = [
            step.text for steps in page.steps.values() for step in steps if getattr(step, "result", None)
        ]
        phrases = [max(re.findall(r"[\w ]+", text), key=len).strip() for text in (*endings, page.closing)]
        do(gm, "again")
        view = do(gm, "encounter", name=name)
        while view["game"]:
            next(one for one in box.broadcast.follow(1) if one and not one.unveiling)
            replies = gm.get("/"), gm.get("/table")
            assert {reply.status_code for reply in replies} == {200}
            shown = [sum(phrase in reply.text for phrase in phrases) for reply in replies]
            assert shown == [2 if view["game"]["result"] else 0, 0], (
                name
            )  # the display begins with the verdict
            view = do(gm, **next_command(view, random))


def test_the_page_says_why_a_card_opened_another_encounter(gm):
    do(gm, "seat", players=["Ana", "Bo", "Cy"])
    for command, fields in [("journey", {}), ("depart", {}), ("path", {"card": "7C"})]:
        do(gm, command, **fields)
    assert "This card leads to" not in gm.get("/").text
    for command, fields in [("result", {"result": "passed"}), ("close", {}), ("needs", {"deaf": True})]:
        do(gm, command, **fields)
    do(gm, "path", card="AD")
    assert "The Answering Well, which would leave one of you out" in gm.get("/").text


def test_a_slot_that_comes_back_paused_has_one_resume_button(gm):
    do(gm, "slots", play=[{"game": "assassin"}], practice=False)
    do(gm, "group", players=3)
    for command in "slot_next", "dealt", "pause", "slot_pause":
        do(gm, command)
    assert gm.get("/").text.count(">Resume") == 1


def test_the_chronicle_has_the_date_only_where_the_box_knew_it(start, tmp_path, monkeypatch):
    for today in date(2031, 3, 9), None:
        monkeypatch.setattr(bootstrap, "known_date", lambda today=today: today)
        with start(tmp_path / str(today)) as host:
            page = host.seat().page("/chronicle")
            assert ("9 March 2031" in page, "<time" in page) == (bool(today), bool(today))


def test_a_finished_slot_s_chronicle_names_those_who_played(start):
    with start() as host:
        host.do("slots", play=[{"game": "assassin"}], practice=False).do("group", players=3).do("slot_next")
        host.do("result", result="passed").do("slot_end").do("slot_count").do("counted", all_back=True)
        assert "what befell Red" in host.page("/chronicle")


def test_a_round_of_a_removed_game_costs_the_chronicle_no_other(start, monkeypatch):
    with start() as host:
        host.seat().do("start", game="assassin", role="AS").do("result", result="passed")
        host.do("start", game="infected", role="QS").do("void")
        monkeypatch.delitem(state.KINDS, "infected")
        assert "1. The Assassin" in host.page("/chronicle")
        assert "are left out" in host.page("/chronicle")
