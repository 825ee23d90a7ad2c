"""Every screen of play fits a tablet with no scrolling, and a television with no small print."""

from random import Random

import pytest
from playwright.sync_api import expect

from companion.packs.loader import builtin_pack
from tests.browser.tapping import seat, tap
from tests.browser.tours import TEN, TOURS, caught_up, werewolf
from tests.journeying import next_command


@pytest.fixture(params=[5, 10])
def tour(request, serve, visit, look):
    """A seated box, and `show(step)`, which looks at both screens as a moment starts and as it ends."""
    box, names = serve("demo" if request.param == 5 else "none"), TEN[: request.param]
    gm, tv = visit(box), visit(box, "/table", "tv")
    box.do("seat", players=names)

    def catch_up(page):
        captions = box.box.broadcast.latest.on_stage[0]
        expect(page.locator("body")).to_have_attribute(
            "data-revision", str(box.box.broadcast.latest.revision)
        )
        if page is tv and captions:
            expect(tv.locator(f"#caption-{len(captions)}-{len(captions[-1].html)}")).to_be_visible()

    def show(step, paragraphs=0):
        box.do("narrator", on=True)
        for _ in range(paragraphs):
            box.do("narration", action="skip")
        catch_up(tv)
        look(tv, f"{len(names)}-{step}-telling")
        box.do("narration", action="pause")
        catch_up(gm)
        expect(gm.get_by_label("Resume the narrator")).to_be_visible()
        look(gm, f"{len(names)}-{step}-gm")
        catch_up(tv)
        look(tv, f"{len(names)}-{step}-rest")
        box.do("narrator", on=False)

    return box, names, show


@pytest.mark.parametrize("play", [one for one in TOURS if one is not werewolf])  # it has its own test
def test_every_screen_is_in_sight(play, tour):
    play(*tour)


def test_the_same_players_change_decks_after_a_game(serve, visit):
    box = serve()
    page = visit(box)
    seat(page, *TEN[:3])
    box.do("grant", as_="blessing", card="7H", player="Bo")
    expect(page.locator(".ledger")).to_contain_text("7 of hearts")
    tap(page, "Spirits of the Wood")
    assert (box.view["deck"], list(box.view["players"])) == ("spirits", TEN[:3])
    assert box.view["players"]["Bo"]["blessings"] == []


@pytest.mark.soak
def test_every_encounter_is_in_sight(serve, visit, look, how_many):
    """The sample has the longest pages."""
    box, random, pages = serve(), Random(0), builtin_pack().encounters
    gm, tv = visit(box), visit(box, "/table", "tv")
    longest = sorted(
        pages, key=lambda name: -len(pages[name].story + pages[name].challenge + pages[name].help)
    )
    for name in longest[: how_many(sample=3, whole=50)]:
        box.do("seat", players=TEN)
        view = box.do("encounter", name=name)
        while view["game"]:
            box.listen()
            box.do("narrator", on=True)
            box.do("narration", action="pause")
            for page in caught_up(box, gm, tv):
                look(page, f"{name}-{view['game']['moves']}-{page is gm}")
            box.do("narrator", on=False)
            view = box.do(**{"do": "lantern_away"} if view["lantern"] else next_command(view, random))


@pytest.mark.parametrize("size", [5, 8])
def test_every_obstacle_fits_the_tablet_with_the_vampires(serve, visit, look, size):
    box = serve()
    gm = visit(box)
    for tables in "first", "second":
        box.do("seat", players=TEN[:size])
        box.do("start", game="cells", prologue=True, tables=tables)
        box.do("ready_made", players=TEN[:size])
        box.do("begin")
        for _ in range(6):
            number = box.do("meet")["game"]["obstacles"]["met"][-1]
            look(*caught_up(box, gm), f"{number}")
