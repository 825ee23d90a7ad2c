"""What must be in sight: on a tablet that scrolls, and on a television that cannot."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from companion.decks.standard import STANDARD
from tests.browser.tapping import seat, tap

TEN = ["Ana", "Bo", "Cy", "Di", "Edmund", "Fen", "Gwendolyn", "Hal", "Isadora", "Jo"]


def test_the_way_on_scrolls_until_the_challenge_has_been_in_sight(serve, visit, look):
    box = serve()
    page = visit(box, reduced_motion="reduce")
    seat(page, *TEN[:4])
    box.do("encounter", name="night-judge")
    begin = page.get_by_role("button", name="Begin")
    expect(begin).to_have_attribute("data-more", "")
    look(page, "1-more", audit=True)
    for _ in range(4):
        if begin.get_attribute("data-more") is not None:
            begin.click()
            page.evaluate("new Promise(requestAnimationFrame)")
    assert box.view["game"]["prompt"]["wants"] == "opening"
    expect(page.get_by_text("The court defers to the")).to_be_in_viewport(ratio=1)
    begin.click()
    expect(page.get_by_text("Who looks most like")).to_be_visible()

    tap(page, "Undo")
    expect(page.locator("#notice")).to_have_text("Undone: going on.")
    look(page, "2-undone")


def test_the_same_players_change_decks_after_a_game(serve, visit):
    box = serve()
    page = visit(box)
    seat(page, *TEN[:3])
    box.do("grant", as_="blessing", card="7H", player="Bo")
    expect(page.locator(".ledger")).to_contain_text("7 of hearts")
    tap(page, "Spirits of the Wood")
    assert (box.view["deck"], list(box.view["players"])) == ("spirits", TEN[:3])
    assert box.view["players"]["Bo"]["blessings"] == []


@pytest.mark.parametrize("players", [4, 10])
def test_a_television_shows_the_whole_ledger_the_replay_and_the_heart(serve, visit, look, players):
    def show(step, last_words):
        expect(tv.get_by_text(last_words).last).to_be_in_viewport(ratio=1)
        look(tv, f"{players}-{step}")
        for part in tv.locator(".curses, .travellers li").all():
            expect(part).to_be_in_viewport(ratio=0.99)

    box, names = serve(), TEN[:players]
    tv = visit(box, "/table", "tv")
    cards = iter(card.id for card in STANDARD.cards if not card.role)
    box.do("seat", players=names)
    box.do("journey", short=True)
    box.do("share")
    box.do("depart")
    for name in names:
        for boon in ("blessing", "bargain", "blessing")[: players // 3]:
            box.do("grant", as_=boon, card=next(cards), player=name)
    deal = {name: next(cards) for name in names[:-1]} | {names[-1]: "QS"}
    box.do("path", card="QS")
    box.do("start", game="infected", role="QS", deal=deal)
    for asker, target in pairwise(names[:3] * (players // 2) + names[:1]):
        box.do("ask", target=target, card=deal[asker], answer=False)
        deal[asker], deal[target] = deal[target], deal[asker]
    for name in names[1:]:
        box.do("ask", target=name, card=deal[name], answer=True)
    show("1-replay", "Re-form the deck")
    box.do("discard", player=names[-1], card=box.view["players"][names[-1]]["blessings"][0])
    box.do("close")
    for _ in range(2):
        box.do("path", card=next(cards))
        show("2-story", "carries the")
        box.do("result", result="passed")
        box.do("close")
    expect(tv.locator(".scales tbody tr").last).to_be_in_viewport(ratio=0.99)
    show("3-heart", "House rule")
