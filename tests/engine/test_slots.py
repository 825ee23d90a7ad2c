import csv
import io
import logging

import pytest

from companion.camera.tray import Tray
from companion.convention.slot_report import as_csv, groups_by_day
from companion.convention.table_status import status_of
from companion.engine.history import saved_tables
from companion.packs.loader import builtin_pack, read_pack
from companion.packs.problems import BrokenPack
from companion.rules.modes.slot.programme import ENDING, PRACTICE, Act, fitted
from companion.rules.refusal import Malformed
from companion.rules.scene import Cue
from tests.playing import sitting

RED, BLUE, YELLOW, GREEN, PURPLE = "Red ●", "Blue ■", "Yellow ★", "Green ▲", "Purple ◆"
OTHERS = ["2H", "3H", "4H"]
PACK = """
["{name}"]
title = "Quick"
invitation = "Come."
welcome = "Hello."
ending = "Goodbye."
play = [{{ game = "{game}" }}]
"""


@pytest.fixture
def table():
    with sitting(players=None) as table:
        yield table


def group(table, players=4, **setup):
    setup = setup if "play" in setup else {"programme": "cards"} | setup
    return table.do("slots", **{"practice": False} | setup).do("group", players=players)


def slot(table):
    return table.view["slot"]


def results(table):
    return [(record["game"], record["result"]) for record in slot(table)["records"]]


def to_the_questions(table):
    table.do("slot_next").do("lay", cards=[table.game["role"], *OTHERS])
    return table.do("expire").do("dealt")


def both_games(table):
    """Returns the two role cards."""
    infected = to_the_questions(table).game["role"]
    table.wait(60, step=1).do("result", result="passed", winner=RED).do("close")
    assassin = table.do("slot_next").game["role"]
    table.do("dealt").wait(30, step=1).do("result", result="failed").do("close")
    return infected, assassin


def lay(table, *cards):
    table.table.see(Tray("settled", cards, 0, cards))


def pack_with(name, game):
    programmes = PACK.format(name=name, game=game).encode()
    return read_pack({"pack.toml": b'format = 1\ntitle = "Ours"', "programmes.toml": programmes})


@pytest.mark.parametrize(
    ("minutes", "plan"),
    [
        (20, [("infected", True, 300), ("assassin", False, 240)]),
        (14, [("infected", True, 240), ("assassin", False, 180)]),
        (9, [("infected", True, 240)]),
        (6, [("infected", False, 120)]),
        (4, [("assassin", False, 60)]),
        (3, []),
    ],
)
def test_games_are_shortened_and_then_dropped_as_time_shrinks(minutes, plan):
    fits = fitted(dict(enumerate(builtin_pack().programmes["cards"].play)), 60 * minutes)
    assert [(fit.game, fit.practice, fit.seconds) for fit in fits] == plan


def test_no_plan_overruns_its_time():
    acts = dict(
        enumerate(Act(game=game, practice=True) for game in ("cells", "windfall", "assassin", "infected"))
    )
    for seconds in range(ENDING, 3000, 7):
        fits = fitted(acts, seconds)
        spent = sum(fit.seconds + acts[fit.place].needs.setting_up + PRACTICE * fit.practice for fit in fits)
        assert spent + ENDING <= seconds


def test_one_command_seats_colours_and_starts_the_clock(table):
    group(table).wait(10)
    assert list(table.view["players"]) == [RED, BLUE, YELLOW, GREEN]
    assert table.view["slot_clock"] == {"seconds_left": 1190, "running": True}
    assert "still playing" in table.refuses("group", players=3)
    assert "next free colour" in table.refuses("join", player="Ana")
    assert "programme" in table.refuses("start", game="infected", role="AS")
    assert PURPLE in table.do("slot_join").view["players"]


def test_the_practice_plays_by_the_real_rules_and_books_nothing(table):
    practice = slot(group(table, players=3, practice=True).do("slot_next"))["practice"]
    _, role, asked = practice["cards"]
    assert "Look again" in table.refuses("practise", answer=True)
    with sitting([RED, BLUE, YELLOW]) as real:
        real.do("start", game="infected", role=role, deal=practice["hands"])
        for target, card, answer in (BLUE, asked, False), (YELLOW, asked, True), (RED, role, True):
            practice = slot(table)["practice"]
            assert (practice["hands"], practice["out"]) == (real.table.secrets()["hands"], real.game["out"])
            real.do("ask", target=target, card=card, answer=answer)
            table.do("practise", answer=answer)
        assert real.game["result"] == "passed"
    assert table.do("slot_next").game["phase"] == "lay"
    assert not any(holds["blessings"] for holds in table.view["players"].values())


def test_a_slow_start_cuts_the_games_clock_and_drops_the_next_game(table):
    role = group(table).do("slot_next").game["role"]
    table.wait(910, step=1).do("lay", cards=[role, *OTHERS]).do("expire").do("dealt")
    assert table.view["clock"]["seconds_left"] == 200
    table.wait(200, step=1).do("close")
    assert (slot(table)["stage"], results(table)) == (
        "ending",
        [("infected", "failed"), ("assassin", "dropped")],
    )


def test_a_prison_break_has_ready_made_vampires_and_loses_obstacles_to_the_clock(table):
    group(table, programme="prison").do("slot_next").do("begin")
    assert (len(table.game["blood"]), table.game["obstacles"]["to_come"]) == (4, 3)
    assert table.view["lantern"]
    table.do("meet").wait(900, step=1).do("foreshadow")
    assert table.game["obstacles"]["to_come"] == 1


def test_the_end_of_the_slot_is_cued_once_and_ends_no_game(table):
    group(table, programme="prison", minutes=10).do("slot_next").do("begin").wait(660, step=1)
    assert (table.cues.count(Cue.TIME_UP), slot(table)["overdue"], table.game["phase"]) == (1, True, "run")
    assert results(table.do("slot_end")) == [("cells", "unfinished")]
    assert groups_by_day(table.journal)[1][0].seconds == 660


@pytest.mark.parametrize("game", ["infected", "assassin", "cells"])
def test_when_someone_leaves_the_round_is_dealt_again_with_no_curse(table, game):
    group(table, play=[{"game": game}], practice=True).do("slot_next").do("slot_next")
    rounds = table.table.position.state.rounds
    table.do("nickname", player=BLUE, name="Bo").do("leave", player=BLUE)
    assert (table.game["name"], table.game["result"], table.view["curses"]) == (game, None, 0)
    assert table.table.position.state.rounds == rounds + 1
    assert list(table.view["players"]) == [RED, YELLOW, GREEN]
    assert BLUE in table.do("void").do("slot_join").view["players"]


def test_the_lantern_does_not_go_on_telling_the_roles_of_a_voided_round(table):
    assert group(table, programme="prison").do("slot_next").do("begin").do("lantern_pass").view["lantern"]
    assert table.do("leave", player=RED).view["lantern"] is None


def test_when_too_few_are_left_the_slot_goes_to_its_ending(table):
    group(table, players=3).do("slot_next").do("leave", player=RED)
    assert results(table) == [("infected", "unfinished"), ("assassin", "dropped")]
    assert (slot(table)["stage"], table.game, table.view["curses"]) == ("ending", None, 0)


def test_a_voided_game_is_offered_again_and_any_may_be_skipped(table):
    group(table).do("slot_next").do("void")
    assert [fit["game"] for fit in slot(table)["ahead"]] == ["infected", "assassin"]
    assert table.do("slot_skip").do("slot_next").game["name"] == "assassin"


def test_the_slot_gives_no_crib_for_the_infected(table):
    to_the_questions(group(table))
    assert [card for card in OTHERS if card in str(table.view)] == []


def test_the_camera_counts_the_cards_back_in_by_handfuls(table):
    roles = both_games(group(table))
    lay(table.do("slot_count"), "2H", *roles)
    lay(table, "2H", "3H")
    assert slot(table)["tally"] == {"wanted": 5, "back": 4, "missing": ["4H"], "unseen": 0}
    lay(table, "4H")
    assert (slot(table)["stage"], table.view["players"], table.view["slot_clock"]) == ("free", {}, None)
    assert table.do("undo").view["slot_clock"] == {"seconds_left": 1110, "running": False}


def test_cards_dealt_face_down_are_counted_though_not_named(table):
    role = group(table, play=[{"game": "assassin"}]).do("slot_next").game["role"]
    table.do("slot_end").do("slot_count").do("count", cards=[role, "2H"]).do("counted")
    assert slot(table)["tally"] == {"wanted": 4, "back": 2, "missing": [], "unseen": 2}


def test_the_next_group_keeps_the_settings_and_nothing_of_the_people(table):
    both_games(group(table, minutes=25).do("nickname", player=RED, name="Ana"))
    setup = slot(table)["setup"]
    table.do("group", players=3)
    nothing = {"items": [], "blessings": [], "bargains": []}
    assert table.view["players"] == dict.fromkeys([RED, BLUE, YELLOW], nothing)
    assert (slot(table)["setup"], slot(table)["group"], table.view["curses"]) == (setup, 2, 0)
    assert table.view["slot_clock"] == {"seconds_left": 1500, "running": True}


def test_nicknames_never_reach_the_disk_and_a_power_cut_loses_only_them(tmp_path, caplog):
    def on_disk():
        return b"".join(file.read_bytes() for file in tmp_path.iterdir())

    caplog.set_level(logging.DEBUG)
    with sitting(players=None, path=tmp_path / "journal.sqlite") as table:
        group(table).do("nickname", player=RED, name="Zanzibar").do("rename", player=BLUE, name="Quixote")
        table.refuses("join", player="Wolfgang")
        to_the_questions(table.do("slot_join").do("leave", player=PURPLE))
        table.do("ask", target=f"{BLUE} (Quixote)", answer=False).wait(42)
        assert table.game["asker"] == f"{BLUE} (Quixote)"
        table.restart()
        assert (table.game["asker"], len(table.game["questions"])) == (BLUE, 1)
        assert table.wait(60).view["slot_clock"] == {"seconds_left": 1158, "running": False}
        assert table.do("slot_resume").wait(2).view["slot_clock"]["seconds_left"] == 1156
        table.do("nickname", player=RED, name="Zanzibar").do("again")
        written = on_disk()
    written += on_disk() + caplog.text.encode()
    assert RED.encode() in written
    assert [name for name in (b"Zanzibar", b"Quixote", b"Wolfgang") if name in written] == []


def test_a_packs_own_programme_is_checked_and_outlives_the_pack(table):
    with pytest.raises(BrokenPack, match=r'programmes.toml: \[quick\], play: .*write "windfall"'):
        pack_with("quick", "windfal")
    table.table.use_pack(pack_with("quick", "windfall"))
    group(table, programme="quick").do("slot_end").restart()
    assert table.do("group", players=3).do("slot_next").game["encounter"] == "windfall"
    assert table.table.words.say("programme.quick.welcome") == "Hello."


def test_a_set_up_that_cannot_work_is_refused(table):
    assert "not set up" in table.refuses("group", players=4)
    assert "no programme" in table.refuses("slots", programme="opera")
    assert "fits in 5" in table.refuses("slots", programme="prison", minutes=5)
    assert "opera" in table.refuses("slots", play=[{"game": "opera"}])
    with pytest.raises(Malformed):
        table.do("slots")
    assert "1 to 8" in table.do("slots", programme="prison").refuses("group", players=9)


def test_a_days_groups_do_not_bury_an_earlier_table(table):
    table.do("seat", players=["Ana"])
    evening = table.table.position.table
    group(table).do("slot_end").do("group", players=3)
    assert table.journal.tables(most=2)[1] == evening
    assert slot(table.do("seat", players=["Bo"])) is None


def test_the_hall_hears_the_slots_time_and_seats(table):
    def told():
        table_status = status_of(table.table.snapshot, table.time, None, None)
        return table_status.state, table_status.seconds_left, table_status.seats_free

    group(table, programme="prison").wait(3)
    assert told() == ("slot", 1197, 4)
    table.do("slot_end").do("slot_count")
    assert told() == ("free", None, 8)


def rows_of(table, day):
    return list(csv.reader(io.StringIO(as_csv(groups_by_day(table.journal)[day]).decode("utf-8-sig"))))


def test_the_figures_have_a_row_for_each_group_of_the_day(table):
    both_games(group(table))
    table.do("slot_count").do("count", cards=OTHERS).do("counted")
    group(table, players=2, programme="prison").do("slot_end")
    group(table, new_day=True)
    assert [",".join(row) for row in rows_of(table, 1)[1:]] == [
        "1,1,cards,4,yes,20,1.5,2,infected,passed,1.0,assassin,failed,0.5",
        "1,2,prison,2,no,20,0.0,,cells,dropped,0.0,,,",
    ]
    assert rows_of(table, 2)[1][:5] == ["2", "1", "cards", "4", "no"]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(1)", " =1", "\t=1", "a;=1", "a\\n=1"])
def test_no_cell_of_the_figures_is_a_formula(table, name):
    pack = pack_with(name, "infected")
    table.table.use_pack(pack)
    group(table, programme=list(pack.programmes)[-1])
    cell = rows_of(table, 1)[1][2]
    assert "1" in cell
    assert cell[0] in "'a"
    assert not {*cell} & {*";\t\n"}


@pytest.mark.parametrize("resume", ["resume", "slot_resume"])
def test_after_a_power_cut_one_resume_starts_both_clocks(table, resume):
    to_the_questions(group(table)).wait(2).restart()
    assert (table.view["clock"]["running"], table.view["slot_clock"]["running"]) == (False, False)
    table.do(resume)
    assert (table.view["clock"]["running"], table.view["slot_clock"]["running"]) == (True, True)


def test_a_wrong_group_size_is_put_right_until_play_begins(table):
    group(table, players=8).do("slot_size", players=3)
    assert list(table.view["players"]) == [RED, BLUE, YELLOW]
    assert [(one.slot.group, one.slot.players) for one in groups_by_day(table.journal)[1]] == [(1, 3)]
    table.refuses("slot_size", players=2)
    table.do("slot_next").refuses("slot_size", players=5)


def test_a_group_has_finished_only_if_it_played_a_game_out(table):
    group(table).do("slot_end").do("group", players=4)
    to_the_questions(table).do("result", result="passed").do("slot_end")
    rows = csv.DictReader(io.StringIO(as_csv(groups_by_day(table.journal)[1]).decode("utf-8-sig")))
    assert [row["finished"] for row in rows] == ["no", "yes"]


def test_a_table_that_was_only_set_up_is_not_listed_as_saved(table):
    assert [saved.view["slot"]["group"] for saved in saved_tables(group(table).journal, 10)] == [1]


def test_pausing_the_slot_stops_the_games_clock_too(table):
    to_the_questions(group(table)).do("slot_pause").wait(400, step=1)
    assert (table.game["result"], table.view["clock"]["seconds_left"]) == (None, 300)


def test_no_journey_sets_out_in_mid_slot(table):
    assert "programme" in group(table).refuses("journey")


def wanted_back(table):
    return slot(table.do("slot_end").do("slot_count"))["tally"]["wanted"]


def test_the_assassins_card_is_wanted_once_when_it_was_an_identity_card(table):
    group(table).do("slot_next").do("lay", cards=["QS", "AS", "2H", "3H"])
    assert wanted_back(table) == 4


def test_every_card_is_wanted_when_the_assassin_comes_first(table):
    group(table, players=5, play=[{"game": "assassin"}, {"game": "infected"}]).do("slot_next").do("dealt")
    table.do("accuse", player=RED, target=BLUE).do("show", player=BLUE, card="9C")
    table.do("result", result="passed").do("close").do("slot_next").do("lay", cards=["QS", *OTHERS, "5H"])
    assert wanted_back(table) == 10


def test_the_hall_hears_that_a_finished_group_is_about_to_go(table):
    assert status_of(group(table).do("slot_end").table.snapshot, table.time, None, None).seconds_left == 0
