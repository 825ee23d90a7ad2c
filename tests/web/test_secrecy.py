"""Two games with the same public moves and different secrets look and sound the same until the reveal."""

import logging
from copy import copy
from random import Random

import pytest

from companion.rules.games.assassin import Assassin
from companion.rules.scene import Cue
from tests.random_play import AssassinPlayers, CellsPlayers, InfectedPlayers, carries, do
from tests.twins import GM, twin_boxes


@pytest.fixture
def twins(tmp_path, caplog):
    with twin_boxes(tmp_path, caplog) as twins:
        yield twins


def deal_in_secret(twins, kind, rng, mode):
    """The role card goes to B at one table and to C at the other, who have each other's cards."""
    one = kind(rng, twins.view)
    cards = [card for card in one.deal.values() if card != one.role]
    one.mode, one.deal = mode, dict(zip(one.deal, [cards[0], one.role, *cards[1:]], strict=True))
    other = copy(one)
    other.deal = one.deal | {"B": one.deal["C"], "C": one.deal["B"]}
    twins.send(one.start, other.start)
    while twins.game["phase"] != "play":
        twins.send(one.move(twins.view), other.move(twins.view))
    return one, other


def hunt_without_touching(twins, rng, killers):
    """Falls, wrong accusations and the KNIFE's return, until the next would end the round."""
    while twins.game["offer"] or len(twins.game["still_in"]) > 3:
        game = twins.game
        victim = rng.choice([player for player in game["still_in"] if player not in killers])
        if game["offer"]:
            twins.send(do("knife", use=True))
        elif not game["events"]:
            twins.send(do("accuse", player="B", target=next(p for p in "DEF" if p not in killers)))
        else:
            accusers = [p for p in game["accusers"] if p != victim and p not in killers]
            twins.send(
                rng.choice(
                    [do("fall", player=victim), *(do("accuse", player=p, target=victim) for p in accusers)]
                )
            )
    twins.send(do("undo"))


def fits_both_and_reveals_nothing(question, view, both):
    target, card, yes = question["target"], question["card"], question["answer"]
    cards = {players.hands(view["game"])[target] for players in both}
    if yes:
        return len(cards) == 1 and both[0].role not in cards
    return card not in cards or carries(view, target, "mask")


@pytest.mark.soak
@pytest.mark.parametrize("mode", ["known", "refereed"])
def test_the_infected(twins, how_many, mode):
    for seed in range(how_many(sample=1, whole=10)):
        twins.seat()
        both = deal_in_secret(twins, InfectedPlayers, Random(seed), mode)
        for _ in range(20):
            question = both[0].question(twins.view)
            if len(twins.game["out"]) < 4 and fits_both_and_reveals_nothing(question, twins.view, both):
                twins.send(question)


def test_an_infected_who_goes_out_face_down_is_not_missed(twins):
    twins.seat("BACD")
    deal = {"A": "2H", "B": "QS", "C": "3H", "D": "4H"}
    start = do("start", game="infected", role="QS")
    twins.send(start | {"deal": deal}, start | {"deal": deal | {"A": "QS", "B": "2H"}})
    twins.send(do("ask", target="D", card="QS", answer=False))
    twins.send(do("ask", target="C", card="3H", answer=True))
    assert twins.game["out"] == ["B", "C"]


@pytest.mark.soak
@pytest.mark.parametrize("mode", ["known", "refereed"])
def test_the_assassin_even_when_the_killer_bluffs_and_is_offered_the_knife(twins, how_many, mode):
    for seed in range(how_many(sample=1, whole=10)):
        twins.seat()
        deal_in_secret(twins, AssassinPlayers, Random(seed), mode)
        hunt_without_touching(twins, Random(seed), killers="BC")


def test_a_cardless_assassin_with_its_lantern_round(twins):
    twins.seat()
    twins.send(do("start", game="assassin", role="AS", cardless=True))
    killers = ["ABCDEF"[seat] for seat in twins.secrets("killer")]
    assert killers[0] != killers[1]
    twins.pass_the_lantern()
    hunt_without_touching(twins, Random(0), killers)
    assert len({witness.client.get("/secrets", headers=GM).text for witness in twins.both}) == 1


@pytest.mark.parametrize("mode", ["by hand", "easy", "medium", "hard"])
def test_the_cells_with_other_betrayers_and_other_obstacles(twins, mode):
    twins.seat("ABCD")
    players = CellsPlayers(Random(mode), twins.view)
    start = do("start", game="cells", vampires=players.start["vampires"])
    if mode == "by hand":
        twins.send(start | {"betrayers": []}, start | {"betrayers": ["A", "B", "C"]})
    else:
        twins.send(start | {"mode": mode})
    for secret in "betrayers", "course":
        assert twins.secrets(secret)[0] != twins.secrets(secret)[1]
    twins.pass_the_lantern()
    while len(twins.game["out"] + twins.game["escaped"]) < 2:
        twins.send(players.deed(twins.game))


def test_the_pages_hold_back_the_cells_result_until_the_roles_are_unveiled(twins):
    twins.seat("ABC")
    start = do("start", game="cells", vampires={"A": {"abilities": ["fly", "rush"], "d8": 1, "d6": 1}})
    twins.send(start | {"betrayers": []}, start | {"betrayers": ["A"]})
    for witness in twins.both:
        witness.send(do("escape", player="A"))
    assert twins.differences() == ["/api/table", "/api/events", "replies", "events"]


def test_an_unveilings_build_up_is_the_same_whatever_follows(twins):
    twins.seat()
    deal_in_secret(twins, AssassinPlayers, Random(0), "known")
    for witness in twins.both:
        witness.send(do("accuse", player="A", target="C"))
        witness.wait(1.9)
    assert not {"/", "/table", "/live/table", "beacon", "buzzer", "narration"} & set(twins.differences())


def test_a_refusal_that_depends_on_a_secret_reaches_only_its_sender(twins):
    twins.seat()
    deal_in_secret(twins, AssassinPlayers, Random(0), "known")
    refusal = twins.both[0].post("/api/commands", do("fall", player="B"))
    assert (refusal.status_code, refusal.json) == (409, {"error": "The referee cannot accept that."})
    twins.wait(1)


def log_the_killer(game, scene):
    logging.getLogger("companion").debug("The Killer sits at %s.", game.killer)


def chirp_for_one_killer(game, scene):
    scene.cues += [Cue.CHIRP] * (game.killer == 1)


def list_the_killer_first(game, scene):
    game.seats.sort(key=lambda seat: seat != game.killer)


def mark_the_killer_out(game, scene):
    game.out.append(game.killer)


def tell_of_the_killer(game, scene):
    game.events[-1] = game.events[-1].model_copy(update={"player": game.killer})


@pytest.mark.parametrize(
    ("leak", "channels"),
    [
        (log_the_killer, {"logs"}),
        (chirp_for_one_killer, {"beacon", "buzzer", "events"}),
        (list_the_killer_first, {"/api/table", "/api/events", "replies", "events"}),
        (tell_of_the_killer, {"narration"}),
        (mark_the_killer_out, {"/", "/table", "/live/gm", "/live/table"}),
    ],
)
def test_a_planted_leak_is_caught(twins, monkeypatch, leak, channels):
    twins.seat()
    deal_in_secret(twins, AssassinPlayers, Random(0), "known")
    monkeypatch.setattr(Assassin, "_count_heads", leak)
    with pytest.raises(AssertionError):
        twins.send(do("fall", player="D"))
    assert channels <= set(twins.differences())
