"""Evenings of random games, with illegal moves, undo and a restart at any point."""

from collections import Counter
from itertools import count
from random import Random

import pytest

from tests.playing import sitting
from tests.random_play import CARDS, accepts, do, held, random_players, send, stray

pytestmark = pytest.mark.soak

ROUNDS_AN_EVENING = 4
MAX_GAME = 2000


def history(how_many):
    for seed in range(how_many):
        rng = Random(seed)
        with sitting("ABCDEFGHIJ"[: rng.choice([1, 3, 3, 4, 4, 5, 6, 10])], secret=str(seed)) as table:
            players = list(table.view["players"])
            for item in rng.sample(["mask", "knife"], rng.choice([1, 2, 2])):
                table.do("give", player=rng.choice(players), item=item)
            for card in rng.sample(["QS", "AS", "2H", "3H", "4H"], 2):
                table.do("grant", as_="blessing", card=card, player=rng.choice(players))
            yield rng, table


def state_of(table):
    return table.table.position.state


def assert_sound(table):
    view, state = table.view, state_of(table)
    game = view["game"]
    on_the_table = list(state.game.cards_in_play()) if state.unresolved_game else []
    assert [card for card, places in Counter(held(view) + on_the_table).items() if places > 1] == []
    assert len(set(game["out"])) == len(game["out"])
    if game["name"] == "cells":
        assert sorted(game["out"]) == [player for player, blood in game["blood"].items() if blood == 0]
        assert min(game["plan"], *game["blood"].values()) >= 0
        assert game["alarm"] == (game["plan"] == 0)
        assert not set(game["out"]) & set(game["escaped"])


def meddle(rng, table, cards):
    """Whatever is done here must leave the table exactly as it was."""
    before = state_of(table).model_dump()
    if rng.random() < 0.5 and accepts(table, stray(rng, table.view, cards)):
        assert_sound(table)
        table.do("undo")
    if rng.random() < 0.1:
        table.restart()
    assert state_of(table).model_dump() == before


def cards_of(players):
    return [*getattr(players, "deal", {}).values(), "2H", "3H"]


def play_honestly(rng, table, players):
    send(table, players.start)
    for _ in range(MAX_GAME):
        meddle(rng, table, cards_of(players))
        if not (command := players.move(table.view)):
            return
        send(table, command)
        assert_sound(table)
        if rng.random() < 0.1:
            after = state_of(table).model_dump()
            send(table.do("undo"), command)
            assert state_of(table).model_dump() == after
    pytest.fail("The game did not end.")


def gains(before, after):
    """Each player's change in Blessings and Bargains together, where there is one."""

    def total(view, player):
        return len(view["players"][player]["blessings"] + view["players"][player]["bargains"])

    return {p: change for p in after["players"] if (change := total(after, p) - total(before, p))}


def check_infected(players, before, after):
    game = after["game"]
    carrier = next(player for player, card in players.hands(game).items() if card == players.role)
    last = game["questions"][-1]
    if last["answer"] and last["target"] == carrier:
        earned = {last["asker"]: 1} | ({carrier: -1} if before["players"][carrier]["blessings"] else {})
        assert (game["result"], gains(before, after)) == ("passed", earned)
    else:
        assert (game["result"], gains(before, after)) == (
            "failed",
            {} if carrier in game["out"] else {carrier: 1},
        )
    story = game["ending"]["story"]
    assert story["deal"] == players.deal
    assert (players.deal[story["way"][0]], story["way"][-1]) == (players.role, carrier)


def check_assassin(players, before, after):
    game, killer = after["game"], players.killer
    left = len(after["players"]) - len(game["out"])
    catchers = [event["player"] for event in game["events"] if event["deed"] == "caught"]
    if killer in game["out"]:
        outcome = "passed", {}
    elif catchers and (left > 2 or len(after["players"]) == 3):
        outcome = "passed", {catchers[0]: 1}
    else:
        outcome = "failed", {killer: 1} if left == 2 else {}
    assert (game["result"], gains(before, after)) == outcome
    assert game["ending"]["killer"] == killer


def check_cells(players, before, after):
    game = after["game"]
    escaped, betrayers = set(game["escaped"]), set(game["ending"]["betrayers"])
    assert betrayers == set(players.start.get("betrayers", betrayers))
    assert game["result"] == ("escape" if escaped - betrayers else "betrayers" if escaped else "prison")
    assert escaped | set(game["out"]) == set(players.start["vampires"])
    stakes = sum(made["d6"] for made in players.start["vampires"].values())
    assert game["plan"] == max(0, stakes - sum(action["split"]["plan"] for action in game["actions"]))
    assert (after["players"], after["curses"]) == (before["players"], before["curses"])


CHECKS = {"infected": check_infected, "assassin": check_assassin, "cells": check_cells}


def test_honest_games_end_as_the_real_cards_say_and_book_their_rewards_once(how_many):
    seen = set()
    for rng, table in history(how_many(sample=40, whole=750)):
        escapes = Counter()
        for _ in range(ROUNDS_AN_EVENING):
            before, players = table.view, random_players(rng, table.view)
            play_honestly(rng, table, players)
            after, seats = table.view, list(before["players"])
            CHECKS[players.name](players, before, after)
            assert after["curses"] - before["curses"] == (table.game["result"] == "failed")
            moves = players.name != "cells"
            assert after["reader"] == seats[(seats.index(before["reader"]) + moves) % len(seats)]
            if players.name == "cells":
                escapes.update(player for player, one in table.game["vampires"].items() if one["learned"])
                for player in table.game["retired"]:
                    del escapes[player]
                assert {player: len(kept) for player, kept in table.game["earned"].items() if kept} == escapes
            seen.add((players.name, table.game["result"]))
    assert len(seen) == 2 + 2 + 3


def ways_forward(view, cards):
    """Moves that bring the end nearer: never `void`, `result` or `undo`, nor the Assassin's clock."""
    game, players = view["game"], list(view["players"])
    if game["name"] == "cells":
        return [do("escape", player=player) for player in players]
    if game["name"] == "assassin":
        return [do("knife", use=False), do("verdict", guilty=False), *(do("fall", player=p) for p in players)]
    free = [card for card in CARDS if card not in held(view) and card != game["role"]]
    if game["phase"] != "play":
        return [do("lay", cards=[game["role"], *free[: len(players) - 1]]), do("expire"), do("dealt")]
    cards = dict.fromkeys(cards + free)
    if game["must_show"]:
        return [do("show", player=game["must_show"], card=card) for card in cards]
    return [do("ask", target=game["targets"][0], card=card, answer=True) for card in cards]


def test_no_game_locks_however_carelessly_it_is_recorded(how_many):
    for rng, table in history(how_many(sample=40, whole=750)):
        for _ in range(ROUNDS_AN_EVENING):
            players = random_players(rng, table.view)
            if players.name == "assassin" and rng.random() < 0.2:
                players.mode = "cardless"
            send(table, players.start)
            for _ in range(rng.randrange(120)):
                if accepts(table, stray(rng, table.view, cards_of(players))):
                    assert_sound(table)
            for step in count():
                if table.game["result"]:
                    break
                assert any(accepts(table, way) for way in ways_forward(table.view, cards_of(players))), (
                    table.game
                )
                assert step < 50
                assert_sound(table)
            if owes := table.view["owes"]:
                table.do("discard", player=owes, card=table.holdings(owes)["blessings"][0])
