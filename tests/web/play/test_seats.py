"""Seats on phones: who may have one, what it sees, and what it may do."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from companion.rules.scene import Cue
from tests.phones import Phone, phones_for
from tests.web.auth.test_strangers import PUBLIC, every_route

PLAYERS = "Ana", "Bo", "Cy", "Di"
DEAL = {"Ana": "2H", "Bo": "AS", "Cy": "3H", "Di": "4H"}


@pytest.fixture
def host(start):
    with start() as host:
        yield host.seat(*PLAYERS)


def secret_of(phone):
    view = phone.get().json
    return view["player"], view["card"], view["role"]


def ask_for(host, player, address="10.0.0.1"):
    browser = host.app.test_client()
    browser.environ_base["REMOTE_ADDR"] = address
    browser.get("/seat")
    return browser, browser.post("/seat/ask", json={"player": player})


def request_on_the_panel(host):
    return re.search(r'"let_in", "key": "(\w+)"', host.page())[1]


class TestSittingDown:
    def test_a_phone_asks_and_the_gm_lets_in_the_one_with_the_right_number(self, host):
        stranger, _ = ask_for(host, "Bo", "10.0.0.9")
        phone, _ = ask_for(host, "Bo")
        host.do("turn_away", key=request_on_the_panel(host))
        assert "half a minute" in stranger.post("/seat/ask", json={"player": "Bo"}).json["error"]
        assert phone.get("/api/seat").status_code == 401
        mark = re.search(r'class="mark">(\d+)', phone.get("/seat").text)[1]
        assert f"Phone {mark} asks" in host.page()
        assert host.do("let_in", key=request_on_the_panel(host)).view["phones"] == ["Bo"]
        assert (phone.get("/api/seat").json["player"], stranger.get("/api/seat").status_code) == ("Bo", 401)

    def test_a_seat_that_is_given_after_a_void_is_announced_when_undo_brings_the_deal_back(self, start):
        with start() as host:
            phones_for(host.seat(*PLAYERS), "Ana")
            host.do("start", game="assassin", role="AS", deal=DEAL).do("void")
            phones_for(host, "Bo")
        with start() as host:
            assert host.do("undo").view["phones_moved"] == ["Bo"]

    def test_switching_the_secret_deal_off_forgets_the_cards(self, host):
        host.do("start", game="assassin", role="AS", prologue=True).do("own_card", player="Bo", card="AS")
        host.do("secret_deal", on=False).do("secret_deal", on=True)
        assert host.view["game"]["dealing"]["dealt"] == []

    def test_once_roles_are_dealt_a_seat_moves_only_by_the_gm_and_in_everyones_sight(self, host):
        (old,) = phones_for(host, "Bo")
        ask_for(host, "Cy")
        host.do("start", game="assassin", role="AS", deal=DEAL)
        assert "let_in" not in host.page()
        assert "roles are dealt" in ask_for(host, "Bo")[1].json["error"]
        host.do("free_seat", player="Bo")
        new, _ = ask_for(host, "Bo")
        host.do("let_in", key=request_on_the_panel(host))
        phones_for(host, "Di")
        assert (old.get().status_code, new.get("/api/seat").json["role"]) == (401, "assassin")
        assert host.box.broadcast.latest.cues == (Cue.WARNING,)
        host.do("free_seat", player="Di").do("fall", player="Ana").do("undo")
        assert "after the roles were dealt: Bo and Di" in host.page("/table")
        assert host.do("void").do("start", game="assassin", role="AS").view["phones_moved"] == []

    def test_a_seat_outlasts_a_restart_and_goes_with_its_player_to_a_journey(self, start):
        with start() as host:
            host.seat(*PLAYERS).do("start", game="assassin", role="AS", deal=DEAL)
            (phone,) = phones_for(host, "Bo")
        with start() as host:
            phone = Phone(host.app, phone.token)
            assert (secret_of(phone), host.view["phones_moved"]) == (("Bo", "AS", "assassin"), ["Bo"])
            host.do("void").do("reseat", players=PLAYERS[::-1]).do("rename", player="Bo", name="Rob").do(
                "journey"
            )
            assert secret_of(phone) == ("Rob", None, None)

    @pytest.mark.parametrize(
        "commands",
        [
            [{"do": "seat", "players": PLAYERS}, {"do": "open", "table": 1}],
            [{"do": "leave", "player": "Bo"}, {"do": "join", "player": "Bo"}],
            [{"do": "free_seat", "player": "Bo"}, {"do": "undo", "tap": True}],
            [{"do": "slots", "programme": "cards"}, {"do": "group", "players": 4}],
        ],
        ids=["table", "leaving", "taken back", "slot"],
    )
    def test_a_token_that_has_ended_never_comes_back(self, start, commands):
        with start() as host:
            (phone,) = phones_for(host.seat(*PLAYERS).do("give", player="Ana", item="key"), "Bo")
            for command in commands:
                host.do(**command)
                assert phone.get().status_code == 401
        with start() as host:
            assert Phone(host.app, phone.token).get().status_code == 401

    def test_the_next_group_of_a_slot_has_no_phones(self, host):
        (phone,) = phones_for(host.do("slots", programme="cards").do("group", players=3), "Red ●")
        assert host.do("slot_end").do("group", players=3).view["phones"] == []
        assert phone.get().status_code == 401

    def test_a_token_opens_no_route_of_the_gms_and_counts_as_no_guess(self, host):
        (phone,) = phones_for(host, "Bo")
        for name, method, path in every_route(host.app):
            if name not in PUBLIC and not re.match(r"\w+ (/api)?/seat\b", name):
                assert (
                    phone.client.open(path, method=method, json={}, headers=phone.headers).status_code == 401
                ), name
        assert phone.client.get("/", headers={"Authorization": "Bearer RAVEN7"}).status_code == 200

    def test_another_site_cannot_move_for_a_phone(self, host):
        phone, _ = ask_for(host, "Bo")
        host.do("let_in", key=request_on_the_panel(host)).do("start", game="assassin", role="AS")
        assert (
            phone.post(
                "/api/seat/commands", json={"do": "fall"}, headers={"Origin": "http://other.test"}
            ).status_code
            == 403
        )
        assert phone.post("/api/seat/commands", json={"do": "fall"}).status_code == 200


class TestASecretDeal:
    @pytest.mark.parametrize("options", [{}, {"prologue": True}, {"secret": True}, {"refereed": True}])
    def test_seats_go_in_any_order_and_play_begins_after_the_last(self, host, options):
        phones = dict(zip(PLAYERS, phones_for(host, *PLAYERS), strict=True))
        host.do("start", game="assassin", role="AS", **options)
        for player in "Di", "Bo", "Ana", "Cy":
            assert phones[player].photograph(DEAL[player]).json["card"] == DEAL[player]
        assert (host.view["game"]["phase"], host.view["clock"]["running"]) == ("play", True)
        assert [phone.get().json["role"] for phone in phones.values()] == [
            "innocent",
            "assassin",
            "innocent",
            "innocent",
        ]
        assert ("Ace of spades" in host.page("/secrets")) == ("refereed" in options)

    def test_a_seat_follows_its_swaps_and_those_without_a_phone_use_the_tablet(self, host):
        ana, bo = phones_for(host, "Ana", "Bo")
        host.do("start", game="infected", role="QS").do("lay", cards=["QS", "2H", "3H", "4H"]).do("expire")
        assert "not in this deal" in ana.photograph("9C").json["error"]
        ana.photograph("QS"), bo.photograph("2H")
        assert "I am Cy" in host.page()
        host.do("own_card", player="Cy", card="3H").do("own_card", player="Di", card="4H")
        host.do("ask", target="Bo", answer=False)
        assert [secret_of(ana), secret_of(bo)] == [("Ana", "2H", "healthy"), ("Bo", "QS", "infected")]
        assert len(ana.get("/seat/secret").data) == len(bo.get("/seat/secret").data)

    def test_a_photo_that_cannot_be_used_asks_for_another_and_tells_nobody_else(self, host, data):
        (phone,) = phones_for(host.do("start", game="assassin", role="AS", secret=True), "Bo")
        before = host.box.broadcast.latest.view, host.box.broadcast.latest.cue_number, host.page()
        assert "Take another" in phone.photograph().json["error"]
        assert "more than one card" in phone.photograph("AS", "2H").json["error"]
        assert phone.client.post("/api/seat/photo", data=b"junk", headers=phone.headers).status_code == 400
        assert (host.box.broadcast.latest.view, host.box.broadcast.latest.cue_number, host.page()) == before
        phone.photograph("AS")
        assert not any(b"JFIF" in file.read_bytes() for file in data.rglob("*") if file.is_file())

    def test_the_lantern_goes_only_to_those_without_a_phone(self, host):
        phones_for(host, "Ana", "Cy", "Di")
        host.do("start", game="assassin", role="AS", cardless=True).do("lantern_pass")
        assert host.view["lantern"] == {"stage": "waiting", "player": "Bo", "to_come": 0}
        phones_for(host.do("void"), "Bo")
        assert host.do("start", game="assassin", role="AS", cardless=True).view["lantern"] is None
        assert "interrupted" not in host.page()


class TestMoves:
    def test_a_seat_makes_only_its_own(self, host):
        ana, bo = phones_for(host, "Ana", "Bo")
        host.do("start", game="assassin", role="AS", deal=DEAL)
        assert ana.send("accuse", player="Cy", target="Bo").status_code == 403
        assert {ana.send(do).status_code for do in ("undo", "void", "expire", "lantern", "knife")} == {409}
        assert bo.send("fall").json == {"error": "The referee cannot accept that."}
        assert ana.send("accuse", target="Bo").json["bargains"] == []  # until it is unveiled
        assert host.view["game"]["ending"]["winner"] == "Ana"

    def test_votes_at_the_same_instant_all_count_and_none_shows_before_the_last(self, host):
        phones = phones_for(host, "Ana", "Bo", "Cy")
        at = host.do("encounter", name="night-judge").send("next").headers["Revision"]
        with ThreadPoolExecutor() as pool:
            replies = pool.map(lambda phone: phone.send("cast", target="Di", at=int(at), id="same"), phones)
        assert [reply.status_code for reply in replies] == [200] * 3
        game = host.view["game"]
        assert (game["ballot"]["waiting"], game["tallies"]) == (["Di"], [])
        assert "Di votes for" in host.page()
        host.do("cast", player="Di", target="Bo")
        assert host.view["game"]["prompt"]["wants"] == "ready"
        assert "Ana, Bo and Cy: <strong>Di</strong>" in host.page()
        assert phones[0].send("cast", target="Di", ballot=game["ballot"]["number"]).status_code == 409

    def test_the_reader_turns_the_page_once_and_settles_a_tie(self, host):
        ana, bo, cy, di = phones_for(host, *PLAYERS)
        host.do("encounter", name="night-judge")
        page = re.search(r'"page": "(.*?)"', ana.get("/seat").text)[1]
        assert [phone.send("turn_page", page=page).status_code for phone in (bo, ana, ana)] == [409, 200, 200]
        for phone, target in (ana, "Bo"), (bo, "Cy"), (cy, "Bo"), (di, "Cy"):
            phone.send("cast", target=target)
        assert [phone.send("answer", players=["Cy"]).status_code for phone in (bo, ana)] == [409, 200]

    def test_fingers_are_given_before_the_call_and_shown_together(self, host):
        ana, cy = phones_for(host, "Ana", "Cy")
        host.do("encounter", name="windfall").do("next")
        assert [
            phone.send("cast", number=number).status_code for phone, number in ((ana, 6), (ana, 5), (cy, 1))
        ] == [409, 200, 200]
        assert "fingers is Bo showing" in host.do("next").page()
        assert "apples" not in host.do("cast", player="Bo", number=1).view["game"]["answers"]["numbers"]
        game = host.do("cast", player="Di", number=0).view["game"]
        assert game["answers"]["numbers"]["apples_total"] == 7
        assert [(one["voters"], one["number"]) for one in game["tallies"]] == [
            (["Ana"], 5),
            (["Bo", "Cy"], 1),
            (["Di"], 0),
        ]

    def test_a_vampire_rolls_once_and_splits_their_own_roll(self, host):
        ana, bo = phones_for(host, "Ana", "Bo")
        vampire = {"abilities": ["fly", "rush"], "d8": 4, "d6": 4}
        host.do("start", game="cells", vampires={"Ana": vampire, "Bo": vampire}, betrayers=["Bo"])
        host.do("attempt", player="Ana", using=["fly"])
        assert [ana.send("roll", roll=face).status_code for face in (5, 1)] == [200, 409]
        assert [phone.send("split", blood=4).status_code for phone in (bo, ana)] == [409, 200]
        assert (host.view["game"]["blood"]["Ana"], secret_of(bo)) == (4, ("Bo", None, "betrayer"))
        assert "Blood 4 of 8" in ana.get("/seat").text
