"""Every installed game works everywhere in the box. test_adding_a_game.py runs this on the manual's too."""

import re
from random import Random

import pytest

from companion.convention.hall.messages import Status
from companion.convention.table_status import status_of
from companion.packs.builtin_words import builtin_words
from companion.rules.games import GAMES
from companion.rules.moves import moves_of
from companion.text.words import BLANK
from tests.any_game import starts, tries
from tests.twins import GM, twin_boxes

pytestmark = pytest.mark.parametrize("name", GAMES)


def title(name):
    return builtin_words().say(f"{name}.title")


def players_for(name):
    return ["Ana", "Bo", "Cy", "Dee", "Eli", "Fay", "Gus", "Hal"][: max(GAMES[name].players[0], 4)]


def shown(host, path):
    """A page's words, in which no blank may be left."""
    text = re.sub(r"<[^>]*>", " ", host.page(path))
    assert BLANK.findall(text) == []
    return text


def begin(host, name):
    host.seat(*players_for(name))
    assert any(host.send(**command).status_code == 200 for command in starts(name))
    return host


def play(host, seed=1):
    """Yields after each accepted move, until the game has a result and no secret left."""
    rng = Random(seed)
    for step in range(200):
        if not host.box.queue.call(lambda table: table.position.state.game_on):
            return
        if not any(host.send(**command).status_code == 200 for command in tries(rng, host.view, step)):
            continue
        yield
    pytest.fail("The game did not end.")


def finish(host):
    """Returns its result, once the screens have it too."""
    for _ in play(host):
        pass
    result = host.view["game"]["result"]
    if owes := host.view["owes"]:
        host.do("discard", player=owes, card=host.view["players"][owes]["blessings"][0])
    return result


def without_clocks(view):
    return view | {"clock": None, "slot_clock": None, "lantern": None}


def test_it_is_in_the_lobby_and_every_screen_draws_to_its_end(start, name):
    with start() as host:
        assert title(name) in shown(host.seat(*players_for(name)), "/")
        assert f'"{name}"' in host.page()
        for _ in play(begin(host, name)):
            for path in "/", "/table", "/secrets":
                shown(host, path)
        assert host.view["game"]["result"]
        assert host.do("close").view["game"] is None


def test_each_move_is_undone_and_survives_a_restart(start, name):
    with start() as host:
        views = [without_clocks(begin(host, name).view)]
        views += [without_clocks(host.view) for _ in play(host)]
    while views:
        with start() as host:
            for _ in range(min(10, len(views))):
                assert without_clocks(host.view) == views.pop()
                assert host.box.broadcast.latest.undo.label
                host.do("undo")


def test_it_is_played_in_a_slot_and_reported(start, name):
    with start() as host:
        assert title(name) in shown(host, "/slots")
        host.do("slots", play=[{"game": name}], minutes=60).do("group", players=len(players_for(name)))
        while not host.do("slot_next").view["game"]:
            assert "Practice" in shown(host, "/")
        assert host.view["game"]["name"] == name
        assert title(name) in shown(host, "/table")
        result = finish(host)
        host.do("close").do("undo").do("close")  # an undo ends any unveiling
        assert (host.view["slot"]["stage"], title(name) in shown(host, "/")) == ("ending", True)
        assert f'"{name}","{result}"' in host.page("/slots/day-1.csv")


def test_the_chronicle_tells_of_it_once_it_is_over(start, name):
    with start() as host:
        assert title(name) not in shown(begin(host, name), "/chronicle")
        finish(host)
    with start() as host:
        told = shown(host.do("close"), "/chronicle")
        assert title(name) in told
        assert re.search(r"</p>\s*<p>\S", host.page("/chronicle").partition("<section>")[2])


def test_the_hall_is_told_of_it(start, name):
    with start() as host:
        told = status_of(begin(host, name).box.broadcast.latest, 0, None, None)
        sent = Status(**dict(told), run="1", online=True).model_dump_json()
        assert Status.model_validate_json(sent).game == name


def test_a_backup_carries_it_only_when_asked_for_the_secrets(start, tmp_path, name):
    with start() as old, start(tmp_path / "plain") as plain, start(tmp_path / "whole") as whole:
        begin(old, name)
        plain.restore(old.backup())
        whole.restore(old.backup("?secrets=yes"))
        assert (plain.view["game"], without_clocks(whole.view)) == (None, without_clocks(old.view))
        assert (finish(whole), whole.view["game"]) == (finish(old), old.view["game"])


def test_boxes_with_other_secrets_look_the_same_until_a_move_shows_one(tmp_path, caplog, name):
    with twin_boxes(tmp_path, caplog) as twins:

        def accepted(command):
            return [one.post("/api/commands", command).status_code == 200 for one in twins.both]

        twins.send({"do": "seat", "players": players_for(name)})
        for voided in range(5):  # in any one round they may draw alike
            if voided:
                twins.send({"do": "void"})
            assert any(all(accepted(command)) for command in starts(name))
            twins.wait(0.1)
        rng = Random(1)
        for step in range(12):
            replies = next(filter(any, map(accepted, tries(rng, twins.view, step))), [])
            snapshots = [one.box.broadcast.latest for one in twins.both]
            if any(snapshot.unveiling for snapshot in snapshots):
                assert len({one.client.get("/table", headers=GM).text for one in twins.both}) == 1
            if not all(replies) or snapshots[0].view != snapshots[1].view or not snapshots[0].game_on:
                break
            twins.wait(2.1)


def test_it_has_the_words_that_the_box_shows(name):
    kind, keys = GAMES[name], ["title", "blurb", "rules", "rulings", "credit"]
    wanted = [f"{name}.{key}" for key in keys]
    for number in range(len(kind.practice_round.answers) if kind.practice_round else 0):
        wanted += [
            f"slot.practice.{name}.{key}" for key in ("after_0", f"ask_{number + 1}", f"after_{number + 1}")
        ]
    assert [key for key in wanted if key not in builtin_words().texts] == []
    assert moves_of(kind)
