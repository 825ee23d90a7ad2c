"""The prison as a story: scenes and their prices, the cast, secret jobs, and a run with no GM."""

import pytest

from companion.packs.builtin_words import builtin_prison
from companion.packs.loader import read_pack
from companion.packs.problems import BrokenPack
from companion.rules.games.cells.prices import PRICES
from tests.benchmarks.prison import odds
from tests.packing import files_of
from tests.playing import listen, sitting
from tests.rules.games.test_cells import act, run, vampire

BOOK = builtin_prison()
OWN = b"""
[obstacles.customs]
title = "Customs"
omens = ["Somebody is stamping something."]
text = "You must declare everything."
scene = "A long table."
person = "The officer"
wants = "The officer wants a quiet night."
charmed = "He waves."
bitten = "He sags."
ways = { fly = "Go over." }
twist = "There is a dog."
through = "Nothing to declare."

[vampires.tourist]
name = "The Tourist"
abilities = ["rush", "fly"]
crime = "overstaying"
bond = "They came with {other}."

[complications]
queue = "There is a queue."
"""


def told(table):
    return " ".join(caption.html for caption, _ in table.table.snapshot.script.sentences.values())


def stretch(table):
    return table.game["obstacles"]["stretch"]


def five_at_an_obstacle(table, **options):
    table.do("start", game="cells", prologue=True, **options).do("ready_made", players=[*"ABCDE"])
    return table.do("begin").do("meet")


@pytest.fixture
def table():
    with sitting("ABCDE") as table:
        yield table


def test_each_scene_has_three_ways_and_three_omens_and_every_ability_is_favoured_alike():
    ways = [way for obstacle in BOOK.obstacles.values() for way in obstacle.ways]
    assert {(len(one.ways), len(one.omens)) for one in BOOK.obstacles.values()} == {(3, 3)}
    assert {ways.count(way) for way in ways} <= {5, 6, 7}
    assert (len(BOOK.obstacles), len(BOOK.vampires)) == (12, 8)


@pytest.mark.soak
@pytest.mark.parametrize("size", PRICES)
def test_somebody_escapes_three_runs_in_four_and_the_alarm_sounds_in_half(size, how_many):
    escape, alarm, *_ = odds(size, PRICES[size], how_many(sample=200, whole=2000))
    assert (escape, alarm) == (pytest.approx(0.75, abs=0.1), pytest.approx(0.5, abs=0.15))


def test_a_way_through_spares_the_weakness_once_and_a_complication_brings_it_back(table):
    five_at_an_obstacle(table)
    assert table.do("attempt", player="B", using=["charm"]).game["attempt"]["advice"] is False
    assert table.do("attempt", player="B", using=["mundane"]).game["attempt"]["advice"] is True
    assert table.do("complicate").do("attempt", player="B", using=["charm"]).game["attempt"]["advice"] is True
    table.refuses("complicate")
    act(table, "B", roll=1, blood=1, using=["charm"])
    assert ("charm" in stretch(table)["ways"], stretch(table)["complication"]) == (False, None)
    assert BOOK.numbered(table.game["obstacles"]["met"][0])[1].charmed.split(".")[0][-12:] in told(table)


def test_the_price_refuses_nothing_and_biting_a_friend_pays_none_of_it(table):
    act(five_at_an_obstacle(table), "A", roll=1, blood=1, using=["bite"], victim="B")
    assert stretch(table)["paid"] == 0
    assert len(table.do("meet").do("escape", player="C").game["obstacles"]["met"]) == 2


def test_whoever_has_not_acted_lately_is_marked_and_called_on(table):
    five_at_an_obstacle(table)
    for player in "ABDEA":
        act(table, player, roll=1, blood=1)
    assert (table.do("meet").game["overdue"], table.game["longest_idle"]) == (["C"], [*"CBDEA"])
    assert "<strong>C</strong>, what do you do?" in told(table)


def test_the_plan_is_said_back_as_text_when_it_breaks(table):
    run(table, {"A": vampire(8, 1)}, plan="We <dig> *up*.")
    assert "“We &lt;dig&gt; *up*.” That was the Plan" in told(act(table, "A", roll=2, blood=1))


def test_a_typed_name_is_used_and_the_rest_is_ready_made(table):
    table.do("start", game="cells", prologue=True)
    table.do("make", player="A", abilities=["push", "rush"], character={"name": "Vlad"})
    assert "taken" in table.refuses(
        "make", player="B", abilities=["fly", "rush"], character={"persona": "ox"}
    )
    table.do("ready_made", players=["B"]).do("begin")
    assert "is Vlad, sent down for opening a door that was a wall. " in told(table).replace("</p> <p>", " ")
    assert "She would take a stake for B" in told(table)


def test_mist_may_call_one_complication_at_each_obstacle(table):
    act(five_at_an_obstacle(table), "A", roll=1, blood=1, using=["bite"], victim="B")

    def moves():
        return table.table.snapshot.public.game.moves_of(1)

    assert moves() == {"complicate": None}
    act(table.do("complicate"), "A", roll=1, blood=1)
    assert moves() == {}
    table.do("meet")
    assert moves() == {"complicate": None}


def test_a_job_is_secret_until_its_vampire_is_unveiled(table):
    run(table, betrayers=["B"])
    secrets = table.table.position.state.game.seat_secrets()
    assert [secret.words[1].key.rpartition(".")[2] for secret in secrets.values()] == [
        "faithful",
        "betrayer",
        "faithful",
    ]
    assert len({len(table.table.words.say(secret.words[0].key)) for secret in secrets.values()}) == 1
    assert table.do("break_out").game["jobs"] == {}
    assert table.do("unveil", player="B").game["jobs"] == {"B": secrets[1].words[1].key}


@pytest.mark.parametrize(("d6", "is_chased"), [(6, False), (1, True)])
def test_with_the_narrator_the_players_only_act_and_press_once(table, d6, is_chased):
    run(table.do("narrator", on=True), {player: vampire(8, d6) for player in "ABCDE"}, obstacles="auto")
    said = listen(table)
    while not table.game["at_the_last_door"]:
        table.do("attempt", player=table.game["longest_idle"][0], using=["fly"]).do("roll", roll=1)
        said += listen(table if table.game["alarm"] else table.do("split", blood=0))
    assert bool(stretch(table)["chase"]) == is_chased
    for number in table.game["obstacles"]["met"]:
        obstacle = BOOK.numbered(number)[1]
        for text in obstacle.twist, obstacle.through, obstacle.scene:
            assert " ".join(said).count(" ".join(text.replace("*", "").split()[-4:])) >= 1
    assert table.do(**table.table.snapshot.press.command).game["escaped"] == [*"ABCDE"]


def test_the_hour_is_counted_through_undo_and_a_restart_and_lights_nothing(table):
    run(table).wait(90, step=1)
    act(table, "A", roll=1, blood=1).do("undo").restart()
    snapshot = table.wait(10, step=1).table.snapshot
    assert snapshot.stopwatch.used(table.time) == pytest.approx(100, abs=5)
    assert (snapshot.beacon, table.view["clock"]) == ("dark", None)


class TestAPacksOwnPrison:
    def test_it_adds_obstacles_vampires_and_table_rows_and_the_run_keeps_its_copy(self, table):
        table.table.use_pack(read_pack(files_of() | {"prison.toml": OWN}))
        table.do("start", game="cells", prologue=True, tables="pack").do("ready_made", players=["A", "B"])
        assert "The Tourist" in told(table.do("begin"))
        assert len(table.table.pack_version.links.content.prison.complications) == 13
        table.restart()
        assert "A long table." in told(table.do("meet"))

    @pytest.mark.parametrize(
        ("old", "new", "fix"),
        [
            (b'fly = "Go', b'swim = "Go', "obstacles.customs.ways"),
            (b'["rush", "fly"]', b'["fly", "fly"]', "two different abilities"),
            (b"{other}", b"{friend}", "cannot fill in {friend}"),
            (
                b"[complications]",
                b'[jobs.a]\nbetrayer = "Do a lot of harm."\nfaithful = "Be good."\n[plans]',
                "length",
            ),
        ],
    )
    def test_a_mistake_is_named(self, old, new, fix):
        with pytest.raises(BrokenPack) as broken:
            read_pack(files_of() | {"prison.toml": OWN.replace(old, new)})
        assert fix in str(broken.value)
