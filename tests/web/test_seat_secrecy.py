"""What one seat gets is the same whatever the others hold."""

from contextlib import closing
from itertools import cycle

import pytest

from companion.engine.phones import key_of
from companion.rules.games.cells import game as cells
from companion.rules.modes import journey
from companion.rules.modes.journey_plan import Plan
from tests.random_play import do
from tests.twins import twin_boxes

SEATS = "ABCDE"
CARDS = ["2H", "3H", "4H", "5H"]


@pytest.fixture
def twins(tmp_path, caplog):
    with twin_boxes(tmp_path, caplog) as twins:
        twins.seat(SEATS)
        for seat in SEATS:
            twins.send(do("give_seat", player=seat, key=key_of(f"seat.{seat}")))
        yield twins


def seen_by(witness, seat):
    headers = {"Authorization": f"Bearer seat.{seat}"}
    seen = [witness.client.get(url, headers=headers).text for url in ("/api/seat", "/seat", "/seat/secret")]
    with closing(witness.client.get("/live/seat", headers=headers)) as stream:
        return [*seen, next(stream.response)]


def seats_that_differ(twins):
    """Those whose own secrets differ still get the same pages, and a secret of the same length."""
    both = {seat: [seen_by(witness, seat) for witness in twins.both] for seat in SEATS}
    for one, other in both.values():
        assert (one[1], len(one[2].encode()), one[3]) == (other[1], len(other[2].encode()), other[3])
    return "".join(seat for seat, (one, other) in both.items() if one != other)


def from_a_phone(twins, seat, *commands):
    replies = [
        witness.client.post(
            "/api/seat/commands", json=command, headers={"Authorization": f"Bearer seat.{seat}"}
        )
        for witness, command in zip(twins.both, commands * (3 - len(commands)), strict=True)
    ]
    assert [reply.status_code for reply in replies] == [200, 200]
    twins.wait(2.1)


def deal(twins, role, holder, others_holder):
    """At the other table the two hold each other's cards. Returns who could tell the tables apart."""
    one = dict(zip([holder, *SEATS.replace(holder, "")], [role, *CARDS], strict=True))
    other, telling = one | {holder: one[others_holder], others_holder: role}, set()
    for seat in SEATS[::-1]:
        twins.send(do("own_card", player=seat, card=one[seat]), do("own_card", player=seat, card=other[seat]))
        telling |= {*seats_that_differ(twins)}
    return telling


@pytest.mark.parametrize(("killer", "others_killer"), ["AB", "CD", "EA"])
def test_the_assassin(twins, killer, others_killer):
    twins.send(do("start", game="assassin", role="AS", secret=True))
    assert deal(twins, "AS", killer, others_killer) == {killer, others_killer}
    first, second, third = (seat for seat in SEATS if seat not in (killer, others_killer))
    from_a_phone(twins, first, do("accuse", target=second))
    if twins.game["offer"]:
        from_a_phone(twins, first, do("knife", use=False))
    from_a_phone(twins, third, do("fall"))
    assert {*seats_that_differ(twins)} == {killer, others_killer}


def test_the_infected_even_when_an_answer_is_tapped_wrongly(twins):
    twins.send(do("start", game="infected", role="QS", secret=True))
    twins.send(do("lay", cards=["QS", *CARDS]))
    twins.send(do("expire"))
    assert deal(twins, "QS", "B", "D") == {"B", "D"}
    twins.send(do("ask", target="B", answer=False))
    assert seats_that_differ(twins) == "AD"
    twins.send(do("ask", target="D", answer=True))
    twins.send(do("ask", target="E", answer=False))
    twins.send(do("ask", target="A", card="QS", answer=False))
    assert seats_that_differ(twins) == "AD"


def test_the_cells(twins, monkeypatch):
    monkeypatch.setattr(cells, "cycle", lambda jobs: cycle(sorted(jobs)))  # a job is drawn, whatever the role
    start = do(
        "start",
        game="cells",
        vampires={seat: {"abilities": ["fly", "rush"], "d8": 4, "d6": 4} for seat in SEATS},
    )
    twins.send(start | {"betrayers": ["A"]}, start | {"betrayers": ["B", "C"]})
    twins.send(do("attempt", player="A", using=["fly"]))
    from_a_phone(twins, "A", do("roll", roll=4))
    from_a_phone(twins, "A", do("split", blood=1))
    assert seats_that_differ(twins) == "ABC"


def test_a_vote(twins, monkeypatch):
    monkeypatch.setattr(journey, "plan_for", lambda *_: Plan())  # it is drawn, and public
    twins.send(do("journey", short=True))
    twins.send(do("depart"))
    twins.send(do("path", card="7C"))
    twins.send(do("next"))
    for seat in "ABCD":
        from_a_phone(twins, seat, do("cast", target="B"), do("cast", target="E"))
        assert seats_that_differ(twins) == ""


ROLES = {"A": "werewolf", "B": "seer", "C": "witch", "D": "villager", "E": "doctor"}


def tap_in_the_night(witness, seat=None, **tap):
    url, token = ("/seat/night", f"seat.{seat}") if seat else ("/secrets/night", "RAVEN7")
    return witness.client.post(url, json=tap, headers={"Authorization": f"Bearer {token}"}).text


def test_a_night_of_werewolf_tells_nothing_however_much_is_chosen(twins):
    start = do("start", game="werewolf", reveal=False)
    twins.send(start | {"roles": ROLES}, start | {"roles": ROLES | {"B": "villager", "D": "seer"}})
    busy, idle = twins.both
    for seat, target in "BA", "DE", "AB", "AE", "EE", "CE":
        tap_in_the_night(busy, seat, target=target)
    assert "E" in tap_in_the_night(busy, "C") != tap_in_the_night(idle, "C")
    assert (
        len({len(tap_in_the_night(one, seat).encode()) for one in twins.both for seat in [*SEATS, None]}) == 1
    )
    assert seats_that_differ(twins) == "BD"
    while twins.game["phase"] == "night":
        twins.wait(10)
    assert (twins.game["out"], seats_that_differ(twins)) == ([], "BD")


def test_the_call_of_a_dead_role_is_that_of_a_living_one(twins):
    start = do("start", game="werewolf", reveal=False)
    twins.send(start | {"roles": ROLES}, start | {"roles": ROLES | {"B": "villager", "D": "seer"}})
    twins.send(do("free_seat", player="E"))  # so that eyes are shut, and the tablet answers
    twins.send(do("dawn"))
    twins.send(do("banish", player="B"))
    told = set()
    while twins.game["phase"] == "night":
        if twins.game["called"] == "seer":
            told |= {tap_in_the_night(witness, target="A").strip() for witness in twins.both}
        twins.wait(10)
    assert told == {"<p>Not now.</p>", "<p>A: <strong>yes</strong>, one of the werewolves.</p>"}


def test_the_tablet_answers_nobody_while_everyone_has_a_phone_and_open_eyes(start):
    with start() as host:
        host.seat(*ROLES)
        for player in ROLES:
            host.tablet.post("/api/seats", json={"player": player})
        host.do("start", game="werewolf", roles=ROLES).do("expire")
        assert "Not now." in host.tablet.post("/secrets/night", json={"target": "B"}).text
        assert host.do("dawn").view["game"]["out"] == []
