"""Each game played to its end. `show(step, paragraphs)` is called on every screen."""

from playwright.sync_api import expect

from companion.decks.standard import STANDARD

TEN = ["Ana", "Bo", "Cy", "Di", "Edmund", "Fen", "Gwendolyn", "Hal", "Isadora", "Jo"]


def a_journey(box, names, show):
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


def the_infected(box, names, show):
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


def the_assassin(box, names, show):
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


def a_prison_break(box, names, show):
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


def werewolf(box, names, show):
    box.do("start", game="werewolf")
    show("1-cast", 1)
    box.do("void")
    roles = dict.fromkeys(names, "villager") | {"Ana": "werewolf", "Bo": "hunter", "Cy": "witch"}
    box.do("start", game="werewolf", roles=roles)
    box.do("choose", player="Ana", target="Bo")
    show("2-night")
    box.do("dawn")
    show("3-shot")
    box.do("shoot", target="Di")
    box.do("nominate", target="Ana")
    show("4-day")
    box.do("call_vote")
    show("5-vote")
    box.do("banish", player="Ana")
    show("6-over", 4)


def caught_up(box, *pages):
    for page in pages:
        revision = str(box.box.broadcast.latest.revision)
        expect(page.locator("body")).to_have_attribute("data-revision", revision)
    return pages


TOURS = a_journey, the_infected, the_assassin, a_prison_break, werewolf
