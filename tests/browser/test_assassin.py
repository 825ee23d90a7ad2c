from playwright.sync_api import expect

from tests.browser.holding import pass_the_tablet
from tests.browser.tapping import press_the_button, tap, unfold


def test_the_host_plays_with_the_button_the_camera_and_both_uses_of_the_knife(serve, visit, look):
    box = serve("demo")
    box.do("seat", players=["Ana", "Bo", "Cy", "Di", "Ed"])
    box.do("give", player="Cy", item="knife")
    page, display = visit(box), visit(box, "/table", "phone")
    look(page, "0-lobby")
    tap(page, "Play The Assassin")
    expect(display.get_by_text("one chair more")).to_be_visible()
    look(page, "1-story", audit=True)
    tap(page, "Start the clock")
    unfold(page, "Tap the name")
    tap(page, "Bo", exact=True)
    expect(display.get_by_text("Bo fell to a wink")).to_be_visible()
    expect(display.locator("body")).to_have_css("background-color", "rgb(0, 0, 0)")
    look(page, "2-hunt", audit=True)
    look(display, "2-hunt-display")

    press_the_button(box)
    expect(page.get_by_text("Accused, show your card")).to_be_visible()
    look(page, "3-accusation")
    tap(page, "It is another card")
    unfold(page, "Tap the name")
    tap(page, "Cy", exact=True)
    expect(page.get_by_text("may come back in")).to_be_visible()
    look(page, "4-return")
    tap(page, "Come back in")

    tap(page, "I accuse")
    unfold(page, "the demo table")
    page.locator('[data-post="/demo"] [value="AS"]').click()
    expect(display.get_by_text("Who made the accusation?")).to_be_visible()
    tap(page, "Ana", exact=True)
    expect(page.get_by_text("If that is the Killer")).to_be_visible()
    look(page, "5-stab")
    tap(page, "Stab Ana")
    expect(page.get_by_text("Ana wins the Bargain")).to_be_visible()
    expect(page.locator(".timeline li")).to_have_count(5)
    expect(display.locator(".ledger")).to_contain_text("Never meet the eye")
    look(page, "6-ending", audit=True)
    look(display, "6-ending-display")


def test_on_a_phone_a_death_lands_in_the_hush_and_the_killer_owns_up(serve, visit, look):
    box = serve()
    box.do("seat", players=["Ana", "Bo", "Cy"])
    page = visit(box, size="phone")
    tap(page, "Play The Assassin")
    tap(page, "Start the clock")
    look(page, "1-hunt")
    tap(page, "End now")
    box.do("pause")
    expect(page.get_by_text("Hush.")).to_be_visible()
    tap(page, "Ana", exact=True)
    look(page, "2-ending")
    tap(page, "It was Cy")
    expect(page.locator(".ledger")).to_contain_text("Bargain: Ace of spades")
    assert box.view["curses"] == 1
    tap(page, "Go on")
    expect(page.get_by_text("What shall we play?")).to_be_visible()


def test_without_cards_the_tablet_goes_round_and_the_box_gives_the_verdict(serve, visit, look):
    def while_held():
        assert "Innocent" not in display.content()
        look(page, "3-held")

    players = ["Ana", "Bo", "Cy"]
    box = serve()
    box.do("seat", players=players)
    page, display = visit(box, size="upright"), visit(box, "/table", "phone")
    page.locator("article", has_text="The Assassin").get_by_text("Options").click()
    look(page, "1-options")
    tap(page, "Play without cards")
    tap(page, "Tell the roles")
    look(page, "2-practice", audit=True)
    roles = pass_the_tablet(box, page, players, while_held)
    killer, accuser, _ = sorted(players, key=roles.get)
    assert sorted(roles.values()) == ["Assassin", "Innocent", "Innocent"]
    look(page, "4-briefing")

    tap(page, "Start the clock")
    expect(page.locator("[data-hold]")).to_have_count(0)
    tap(page, "I accuse")
    tap(page, accuser, exact=True)
    tap(page, killer, exact=True)
    assert page.evaluate("asked") == [f"{accuser} accuses {killer}?"]
    expect(display.locator("#unveiling")).to_be_visible()
    assert "was the Killer" not in display.content() + page.content()
    look(display, "5-unveiling")
    expect(display.get_by_text(f"{killer} was the Killer")).to_be_visible()
    expect(page.get_by_text(f"{accuser} wins")).to_be_visible()
