"""Every screen of play fits a tablet with no scrolling, and a television with no small print."""

from random import Random

import pytest
from playwright.sync_api import expect

from companion.decks.standard import STANDARD
from companion.packs.loader import builtin_pack
from tests.browser.tapping import seat, tap
from tests.journeying import next_command

TEN = ["Ana", "Bo", "Cy", "Di", "Edmund", "Fen", "Gwendolyn", "Hal", "Isadora", "Jo"]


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


def test_a_journey_is_in_sight(tour):
    box, names, show = tour
    cards = iter(card.id for card in reversed(STANDARD.cards) if not card.role and card.id != "7C")
    show("00-lobby")
    box.do("journey", short=True)
    show("01-briefing")
    box.do("briefed")
    box.do("give", player="Ana", item="ring")
    show("02-inn", 1)
    box.do("share")
    box.do("depart")
    for name in names:
        for boon in ("blessing", "bargain", "blessing")[: len(names) // 3]:
            box.do("grant", as_=boon, card=next(cards), player=name)
    show("03-path")
    box.do("path", card="7C")
    show("04-opening", 1)
    box.do("next")
    show("05-poll")
    box.do("answer", players=["Bo"])
    box.do("next")
    show("06-clock")
    box.do("stop")
    show("07-vote")
    box.do("result", result="passed", winner="Bo")
    show("08-outcome")
    box.do("close")
    box.do("path", card="QS")
    show("09-threshold", 1)
    box.do("decline")
    while box.view["journey"]["stage"] != "heart":
        if not box.view["game"]:
            box.do("path", card=next(cards))
        box.do("result", result="passed")
        box.do("close")
    show("10-heart", 6)
    box.do("fates", dead=["Bo"])
    show("11-epilogue")


def test_the_infected_is_in_sight(tour):
    box, names, show = tour
    cards = ["QS", *(f"{rank}H" for rank in range(2, len(names) + 1))]
    box.do("start", game="infected", role="QS", limit=300)
    show("1-lay", 1)
    box.do("practice")
    show("2-practice")
    box.do("lay", cards=cards)
    show("3-study")
    box.do("expire")
    show("4-deal")
    box.do("dealt")
    show("5-unlogged")
    box.do("found")
    show("6-found")
    box.do("undo")
    box.do("log")
    for target in "Cy", "Bo", "Di":
        box.do("ask", target=target, answer=False)
    show("7-questions")
    box.do("ask", target="Edmund", answer=True)
    box.do("show", player="Edmund", card="5H")
    show("8-out")
    box.do("ask", target="Cy", card="QS", answer=True)
    show("9-show")
    box.do("show", player="Cy", card="QS")
    show("10-replay", 7)


def test_the_assassin_is_in_sight(tour):
    box, _, show = tour
    box.do("give", player="Cy", item="knife")
    box.do("start", game="assassin", role="AS", prologue=True)
    show("1-deal", 1)
    box.do("dealt")
    box.do("fall", player="Bo")
    show("2-hunt")
    box.do("outcry")
    show("3-outcry")
    box.do("verdict", guilty=False)
    show("4-wrong")
    box.do("lay_down", cards=["2H"])
    box.do("outcry")
    box.do("verdict", guilty=True)
    show("5-right")
    box.do("accuser", player="Ana")
    show("6-knife")
    box.do("knife", use=False)
    show("7-over")


def test_a_prison_break_is_in_sight(tour):
    box, names, show = tour
    box.do("start", game="cells", prologue=True)
    show("1-making", 1)
    for name in names[:8]:
        box.do("make", player=name, abilities=["fly", "transform"], d8=8, d6=4)
    show("1-made")
    box.do("begin")
    show("2-cast", 1)
    box.do("meet")
    show("2-run", 1)
    box.do("attempt", player="Ana", using=["bite"])
    show("3-roll")
    box.do("roll", weakness=True)
    show("4-split")
    box.do("act", player="Ana", using=["bite"], roll=8, blood=4)
    box.do("complicate")
    show("5-paid")
    for name in names[:8]:
        box.do("escape", player=name)
    show("6-over")


def test_the_same_players_change_decks_after_a_game(serve, visit):
    box = serve()
    page = visit(box)
    seat(page, *TEN[:3])
    box.do("grant", as_="blessing", card="7H", player="Bo")
    expect(page.locator(".ledger")).to_contain_text("7 of hearts")
    tap(page, "Spirits of the Wood")
    assert (box.view["deck"], list(box.view["players"])) == ("spirits", TEN[:3])
    assert box.view["players"]["Bo"]["blessings"] == []


def caught_up(box, *pages):
    for page in pages:
        revision = str(box.box.broadcast.latest.revision)
        expect(page.locator("body")).to_have_attribute("data-revision", revision)
    return pages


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
