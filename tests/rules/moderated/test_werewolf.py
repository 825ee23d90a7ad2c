"""Werewolf by its rulings, which also tries the interpreter."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from companion.errors import Refused
from tests.benchmarks.werewolf import BOOK, odds
from tests.playing import listen, sitting

ROLES = {
    "W": "werewolf",
    "X": "werewolf",
    "S": "seer",
    "D": "doctor",
    "H": "hunter",
    "T": "witch",
    "F": "fool",
}
ROLES |= {"V": "villager", "U": "villager"}


@pytest.fixture
def village():
    with sitting(ROLES) as table:
        yield table.do("start", game="werewolf", roles=ROLES)


def night(table, **choices):
    for player, targets in choices.items():
        for target in targets:
            table.do("choose", player=player, target=target)
    return table.do("dawn")


def secret(table, player):
    return table.table.position.state.game.seat_secrets()[[*ROLES].index(player)]


@pytest.mark.parametrize(
    ("choices", "dead"),
    [
        ({}, ""),
        ({"W": "V", "X": "U"}, "U"),
        ({"W": "V", "D": "V"}, ""),
        ({"W": "D", "D": "VD"}, ""),
        ({"W": "V", "T": "V"}, ""),
        ({"W": "V", "T": "U", "D": "U"}, "VU"),
        ({"W": "V", "T": "VW"}, "W"),
        ({"W": "V", "T": "V", "X": "U"}, "U"),
        ({"V": "U", "F": "W"}, ""),
        ({"W": ["V", None]}, ""),
    ],
)
def test_who_dies_in_the_night(village, choices, dead):
    assert night(village, **choices).game["out"] == [*dead]


def test_each_potion_works_once_and_a_cure_is_spent_only_on_the_victim(village):
    night(village, W="V", T="V", X="U").do("banish")
    night(village, W="V", T="VF").do("banish")
    assert village.game["out"] == ["U", "F"]
    assert night(village, W="V", T="VS").game["out"] == ["U", "F", "V"]


def test_a_choice_that_the_role_forbids_is_refused_in_one_wording(village):
    assert village.refuses("choose", player="W", target="X") == village.refuses(
        "choose", player="S", target="S"
    )
    night(village, W="V").refuses("choose", player="W", target="U")
    village.do("banish").refuses("choose", player="V", target="U")
    village.refuses("choose", player="W", target="V")
    village.refuses("banish", player="W")


def test_the_seer_has_one_question_a_night_and_keeps_the_answers(village):
    for target in "W", None, "V":
        village.do("choose", player="S", target=target)
    night(village).do("banish").do("choose", player="S", target="F")
    assert secret(village, "S").found == {0: True, 6: False}
    assert (secret(village, "W").knows, secret(village, "V").knows, secret(village, "V").found) == (
        [1],
        [],
        {},
    )


def test_the_hunter_shoots_before_anyone_has_won():
    roles = {"W": "werewolf", "H": "hunter", "A": "villager", "B": "villager", "C": "villager"}
    with sitting(roles) as table:
        night(table.do("start", game="werewolf", roles=roles), W="A").do("banish", player="B")
        assert (night(table, W="H").game["result"], table.game["shooter"]) == (None, "H")
        table.refuses("banish", player="W")
        table.refuses("shoot", target="A")
        assert table.do("shoot", target="W").game["result"] == "village"
        assert table.do("undo").do("shoot", target="C").game["result"] == "werewolves"


def test_after_a_banished_hunters_shot_it_is_night_and_a_shot_fool_does_not_win(village):
    night(village).do("banish", player="H").do("shoot", target="F")
    assert (village.game["phase"], village.game["night"], village.game["result"]) == ("night", 2, None)


def test_a_banished_fool_wins_alone_and_nothing_is_booked(village):
    night(village, W="V").do("banish", player="F")
    assert (village.game["result"], village.game["ending"]["winners"]) == ("fool", ["F"])
    assert (village.view["curses"], village.view["reader"]) == (0, "W")


@pytest.mark.parametrize(("votes", "out"), [("WWWWXXX--", ["W"]), ("WWWWXXXX-", []), ("WWW-----X", [])])
def test_votes_stay_hidden_until_the_last_and_the_most_banish(village, votes, out):
    night(village).do("nominate", target="W").do("nominate", target="X").do("expire")
    village.refuses("vote_out", player="W", target="V")
    for player, target in zip(ROLES, votes, strict=True):
        assert village.game["votes"] == {}
        village.do("vote_out", player=player, target=target.strip("-") or None)
    assert (village.game["out"], len(village.game["votes"])) == (out, 9)


def test_the_dead_keep_their_roles_hidden_if_the_table_chose_so():
    with sitting(ROLES) as table:
        assert night(table.do("start", game="werewolf", roles=ROLES, reveal=False), W="S").game["shown"] == {}


@pytest.mark.parametrize("change", [{"W": "vampire"}, {"W": "seer", "X": "seer"}, {"U": None}])
def test_roles_that_make_no_game_are_refused(change):
    with sitting(ROLES) as table:
        table.refuses(
            "start", game="werewolf", roles={one: role for one, role in (ROLES | change).items() if role}
        )


def test_a_table_seats_sixteen_and_the_other_games_keep_their_limits():
    with sitting("ABCDEFGHIJKLMNOP") as table:
        table.refuses("join", player="Q")
        for do, fields in (
            ("journey", {}),
            ("encounter", {"name": "windfall"}),
            ("start", {"game": "infected", "role": "QS"}),
        ):
            assert "10" in table.refuses(do, **fields)
        assert sum(table.do("start", game="werewolf").game["cast"].values()) == 16
    with sitting("ABCDEFGHIJ") as table:
        table.do("journey").refuses("join", player="K")


class TestAChoiceIsSecretAndSafe:
    def test_it_makes_no_snapshot_and_no_revision_then_or_later(self, village):
        before = village.table.snapshot
        village.do("choose", player="W", target="V").do("choose", player="S", target="W")
        assert village.table.snapshot is before
        assert village.do("dawn").table.snapshot.revision == before.revision + 1

    def test_it_outlasts_a_power_cut_and_the_undoing_of_the_dawn(self, village):
        village.do("choose", player="W", target="V").wait(30, step=1).do(
            "choose", player="T", target="U"
        ).restart()
        assert village.do("call_again").do("dawn").game["out"] == ["V", "U"]
        assert village.do("undo", tap=True).do("dawn").game["out"] == ["V", "U"]

    def test_a_programs_undo_takes_it_back_and_the_pages_takes_back_what_it_names(self, village):
        night(village).do("banish").do("choose", player="W", target="V").do("choose", player="X", target="U")
        assert village.do("undo").do("dawn").game["out"] == ["V"]
        assert village.do("undo").do("undo", tap=True).game["phase"] == "day"
        assert village.do("banish").do("dawn").game["out"] == []


def test_the_night_runs_itself_and_calls_the_dead_as_long_as_the_living(village):
    def calls():
        seconds = Counter()
        while village.game["phase"] == "night":
            seconds[village.game["called"]] += 1
            village.wait(1, step=1)
        return seconds

    first = calls()
    village.do("banish", player="S")
    assert calls() == first == {None: 44, "werewolf": 20, "doctor": 20, "seer": 20, "witch": 20}


def test_the_end_replays_each_night(village):
    night(village.do("narrator", on=True), W="V", S="X", T="W").do("banish", player="X")
    said = " ".join(listen(village))
    assert "night 1, with the lights on. W, for the werewolves, chose V. S, the seer, looked at X." in said


def test_cards_stand_for_the_roles_and_a_misdeal_shows_only_at_the_end():
    with sitting("ABCDE") as table:
        table.do("start", game="werewolf").do("recast", role="doctor", count=0).do(
            "recast", role="hunter", count=0
        )
        cards = table.do("deal_roles").game["cards"]
        assert (cards["werewolf"], cards["seer"], cards["villager"]) == (["10S"], ["KD"], ["2H", "3H", "4H"])
        for player, card in zip("ABCDE", ["2H", "KD", "3H", "4H", "5H"], strict=True):
            table.do("own_card", player=player, card=card)
        assert table.game["dealing"]["next"] is None
        table.do("redeal")
        for player, card in zip("EDCBA", ["2H", "KD", "3H", "4H", "10S"], strict=True):
            table.do("deal", player=player, card=card)
        assert night(table.do("nightfall"), A="D").game["shown"] == {"D": "seer"}


def test_it_is_played_in_a_slot():
    with sitting("") as table:
        table.do("slots", play=[{"game": "werewolf"}], minutes=15).refuses("group", players=4)
        table.do("group", players=10).do("slot_next").do("draw_roles").do("lantern_away").do("nightfall").do(
            "dawn"
        )
        assert table.view["clock"]["seconds_left"] < 180
        assert table.do("result", result="village").do("close").view["slot"]["stage"] == "ending"


@pytest.mark.soak
def test_random_games_with_illegal_moves_undo_and_restarts_end(how_many):
    results = Counter()
    for seed in range(how_many(sample=25, whole=2000)):
        random = Random(seed)
        players = "ABCDEFGHIJKLMNOP"[: random.randint(5, 16)]
        roles = dict(
            zip(players, ["werewolf", "villager", *random.choices([*BOOK.roles], k=14)], strict=False)
        )
        with sitting(players) as table:
            table.do("start", game="werewolf", roles=roles)
            for _ in range(3000):
                one, other = random.choices(players, k=2)
                commands = [{"do": "choose", "player": one, "target": other}] * 4 + [
                    {"do": "banish", "player": one}, {"do": "shoot", "target": one}, {"do": "dawn"},
                    {"do": "expire"}, {"do": "nominate", "target": one}, {"do": "vote_out", "player": one},
                ]  # fmt: skip
                with suppress(Refused):
                    table.do(**random.choice(commands))
                if random.random() < 0.03 and table.table.position.undoable != "start":
                    table.do("undo")
                if random.random() < 0.03:
                    before = table.game
                    table.restart()
                    assert table.game == before
                if table.game["result"]:
                    break
            living = [roles[player] == "werewolf" for player in table.game["living"]]
            due = (
                "werewolves"
                if any(living) and 2 * sum(living) >= len(living)
                else None
                if any(living)
                else "village"
            )
            assert (
                table.game["result"] == due or roles[table.game["out"][-1]] == table.game["result"] == "fool"
            )
            results[table.game["result"]] += 1
    assert set(results) == {"village", "werewolves", "fool"}


@pytest.mark.soak
@pytest.mark.parametrize("size", BOOK.players)
def test_no_side_wins_more_than_two_games_in_three(size, how_many):
    assert max(odds(size, BOOK.cast_for(size), how_many(sample=100, whole=2000)).values()) <= 2 / 3
