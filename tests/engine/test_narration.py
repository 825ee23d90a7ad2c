"""What the narrator says, when it goes on by itself, and how it is steered."""

from random import Random

import pytest

from companion.engine.telling import PATIENCE
from companion.packs.loader import builtin_pack
from tests.journeying import next_command
from tests.packing import PASS, encounter, pack_of
from tests.playing import listen, sitting

CARDS = ["QS", "2H", "3H", "4H"]


@pytest.fixture
def table(table):
    return table.do("narrator", on=True)


def saying(table):
    return table.view["narration"] and table.view["narration"]["text"]


def press(table):
    table.wait(0.5).table.table_button()
    return table


def test_the_infected_is_explained_before_the_study_and_later_in_a_sentence(table):
    first = " ".join(listen(table.do("start", game="infected", role="QS")))
    assert (
        first.index("The ferry has not crossed")
        < first.index("Name the Infected wrongly")
        < first.index("Lay all 4")
    )
    assert "As before" not in first
    table.do("lay", cards=CARDS).do("expire").do("dealt").do("result", result="failed").do("close")
    again = " ".join(listen(table.do("start", game="infected", role="KS")))
    assert "As before" in again
    assert "Name the Infected wrongly" not in again


def test_it_goes_on_by_itself_until_something_needs_deciding(table):
    said = listen(table.do("encounter", name="night-judge"))
    assert said[0] == "The Night Judge."
    assert table.game["prompt"]["wants"] == "player"
    listen(table.do("void").do("start", game="assassin", role="AS", prologue=True))
    assert table.view["clock"]["running"]


def test_with_the_narrator_off_nothing_goes_on_but_the_displays_paragraphs(table):
    table.do("narrator", on=False).do("encounter", name="night-judge").wait(300, step=0.5)
    assert (table.game["prompt"]["wants"], saying(table)) == ("opening", None)
    assert len({snapshot.on_stage[0][-1].html for snapshot in table.snapshots if snapshot.on_stage[0]}) > 8
    table.refuses("narration", action="skip")


def test_a_step_that_says_wait_is_left_to_the_table(table):
    table.table.use_pack(pack_of(trial=encounter('{ say = "Hide a coin.", wait = true }', PASS)))
    assert listen(table.do("encounter", name="trial"))[-2:] == [
        "Hide a coin.",
        "When you are ready, tell the tablet.",
    ]
    assert press(table.wait(60, step=1)).game["result"] == "passed"


def test_skip_repeat_and_pause(table):
    table.do("encounter", name="night-judge").do("narration", action="skip")
    opening = saying(table)
    assert opening.startswith("Darkness falls")
    assert saying(table.wait(6)) != opening
    assert saying(table.do("narration", action="repeat")) == opening
    assert saying(table.do("narration", action="pause").wait(200, step=1)) is None
    assert table.game["prompt"]["wants"] == "opening"
    assert saying(table.do("narration", action="resume")) == opening


def test_the_button_skips_a_story_and_then_takes_the_step_that_the_page_names(table):
    table.do("encounter", name="night-judge")
    labels = []
    while table.game["prompt"]["wants"] == "opening":
        labels.append(table.wait(0.5).table.snapshot.press.label)
        table.table.table_button()
    assert (set(labels[:-1]), labels[-1]) == ({"Skip"}, "Begin")


@pytest.mark.parametrize("interruption", ["undo", "restart"])
def test_after_an_undo_or_a_restart_it_waits_for_the_table(table, interruption):
    table.do("encounter", name="night-judge")
    if interruption == "undo":
        table.do("next").do("undo")
    else:
        hosting = table.table.snapshot.hosting
        table.restart()
        table.table.use_hosting(hosting)
    assert (saying(table), table.wait(120, step=1).game["prompt"]["wants"]) == (None, "opening")
    assert listen(table.do("narration", action="repeat"))[0] == "The Night Judge."
    assert table.game["prompt"]["wants"] == "player"


def test_time_warnings_are_spoken_once_each(table):
    table.do("start", game="infected", role="QS", limit=130).do("lay", cards=CARDS).do("expire").do("dealt")
    first = len(table.snapshots)
    table.wait(129, step=0.5)
    said = {one.telling.number: one.narration.text for one in table.snapshots[first:] if one.narration}
    assert [*said.values()][-3:] == ["One minute left.", "Thirty seconds.", "Ten seconds."]
    assert table.table.snapshot.loops == ["ferry", "heartbeat"]


def test_a_voice_that_never_answers_holds_up_neither_the_story_nor_a_tap(table):
    class Hung:
        is_ready = True

        def seconds_of(self, speech):
            return None

    table.table.voice = Hung()
    table.do("encounter", name="night-judge").wait(PATIENCE + 3)
    assert saying(table).startswith("Darkness falls")
    assert table.do("next").game["prompt"]["wants"] == "player"


def test_a_sentence_lasts_as_long_as_its_recording(table):
    class Slow:
        is_ready = True

        def seconds_of(self, speech):
            return 20

    table.table.voice = Slow()
    assert saying(table.do("encounter", name="night-judge").wait(20)) == "The Night Judge."
    assert saying(table.wait(1)).startswith("Darkness falls")


def test_it_books_no_death_and_drops_no_bargain_by_itself(table):
    table.do("journey", short=True).do("depart").do("path", card="AS")
    listen(table)
    listen(table.do("lay_down", cards=["2H", "3H"]))
    assert table.wait(120, step=1).game["may_own_up"] == [*"ABCD"]
    listen(table.do("show", player="C", card="AS"))
    for player, card in zip("AB", ("9H", "10H"), strict=True):
        table.do("grant", as_="blessing", card=card, player=player)
    for card in "7C", "AD":
        listen(table.do("path", card=card).do("result", result="passed"))
    assert (table.holdings("C")["bargains"], table.wait(120, step=1).view["journey"]["stage"]) == (
        ["AS"],
        "heart",
    )


def test_a_name_is_said_whole_and_stays_text():
    name = "Dr. <b>{x}</b>"
    with sitting([name, "B", "C"]) as table:
        table.do("narrator", on=True).do("journey").do("briefed")
        assert listen(table)[-1] == f"{name}, what do you take from the chest?"
        assert "&lt;b&gt;{x}" in table.table.snapshot.on_stage[0][0].html


def test_the_plagues_trail_is_replayed_move_by_move_and_the_heart_weighs_each_traveller(table):
    def figures():
        first = len(table.snapshots)
        listen(table)
        shown = [snapshot.on_stage[1] for snapshot in table.snapshots[first:]]
        return [
            figure for last, figure in zip([None, *shown], shown, strict=False) if figure and figure != last
        ]

    table.do("start", game="infected", role="QS", deal=dict(zip("ABCD", CARDS, strict=True)))
    table.do("ask", target="B", card="3H", answer=False).do("ask", target="C", card="4H", answer=False)
    table.do("ask", target="D", card="4H", answer=True).do("ask", target="A", card="2H", answer=True)
    table.do("ask", target="B", card="3H", answer=True)
    assert [ring.marked for ring in figures() if ring.marked is not None][:3] == [0, 1, 2]

    table.do("again").do("narrator", on=False).do("journey", short=True).do("depart")
    for card in "7C", "AD", "4H":
        table.do("path", card=card).do("result", result="passed", winner="A").do("close")
    table.do("narrator", on=True)
    weighed = figures()
    assert [scales.seat for scales in weighed] == [0, 0, 1, 1, 2, 2, 3, 3]
    assert [(scales.blessings, scales.fate) for scales in weighed[:2]] == [(3, None), (3, "lives")]


@pytest.mark.parametrize("name", builtin_pack().encounters)
def test_every_encounter_is_told_to_its_end_with_no_blank_left(table, name):
    random, said = Random(name), listen(table.do("encounter", name=name))
    while not table.game["result"]:
        said += listen(table.do(**next_command(table.view, random)))
    assert len(said) > 10
    assert [text for text in said if set(text) & set("{}*<")] == []


@pytest.mark.parametrize(("blessed", "curses"), [("A", 0), ("B", 1)])
def test_the_table_is_told_whether_an_item_can_spare_the_curse_and_that_it_has(table, blessed, curses):
    table.do("give", player="A", item="rope").do("grant", as_="blessing", card="QS", player=blessed)
    opening = " ".join(listen(table.do("encounter", name="buried-sun")))
    assert ("A carries the ROPE, but has no Blessing" in opening) == bool(curses)
    table.do("next").do("stop")
    outcome = " ".join(listen(table.do("answer", option="few")))
    assert (table.view["curses"], "There is no Curse" in outcome) == (curses, not curses)
