from playwright.sync_api import expect

from companion.decks.standard import STANDARD
from tests.browser.holding import deal_with_two_fingers, holding
from tests.browser.tapping import ask, tap, unfold

DEAL = {"Ana": "7H", "Bo": "QS", "Cy": "2C"}


def test_the_infected_is_refereed_by_taps_and_the_masks_lie_comes_out(serve, visit, look):
    def ask_for(target, card, answer):
        page.get_by_role("radio", name=STANDARD.name_of(card)).check()
        ask(page, target, answer)

    box = serve()
    box.do("seat", players=list(DEAL))
    box.do("give", player="Cy", item="mask")
    page, display = visit(box, has_touch=True), visit(box, "/table", "phone")
    game = page.locator("article", has_text="The Infected")
    game.get_by_text("Options").click()
    game.get_by_label("A GM who is not playing").check()
    tap(page, "Play The Infected")
    box.do("lay", cards=sorted(DEAL.values()))
    box.do("expire")
    expect(display.get_by_text("Deal to Ana")).to_be_visible()
    look(page, "1-deal", audit=True)

    deal_with_two_fingers(page, DEAL | {"Cy": "7H"})
    expect(display.get_by_text("The deal does not fit")).to_be_visible()
    assert "7 of hearts" not in display.content() + page.locator(".stage").inner_html()
    with holding(page, "Hold to see") as secrets:
        assert "Cy: 7 of hearts ⚠ doubled" in secrets
        look(page, "2-doubled")
    tap(page, "Deal again")
    deal_with_two_fingers(page, DEAL, while_held=lambda: look(page, "3-held"))

    ask_for("Bo", "2C", "Yes")
    expect(page.locator("#notice")).to_have_text("The referee cannot accept that.")
    look(page, "4-question")
    ask_for("Cy", "2C", "No")
    with holding(page, "Hold to see who holds what") as secrets:
        assert "Ana: 2 of clubs" in secrets
    ask_for("Bo", "QS", "Yes")
    expect(page.get_by_text("A lie, behind the MASK")).to_be_visible()
    look(display, "5-ending")


def test_the_camera_reads_a_deal_that_no_screen_shows(serve, visit, look):
    deal = DEAL | {"Bo": "AS"}
    box = serve("demo")
    box.do("seat", players=list(deal))
    page, display = visit(box), visit(box, "/table")
    page.locator("article", has_text="The Assassin").get_by_text("Options").click()
    tap(page, "Play with a GM who referees")
    look(page, "1-story")
    for player, card in deal.items():
        expect((page if player == "Ana" else display).get_by_text(f"Deal to {player}")).to_be_visible()
        expect(page.locator(".preview")).to_have_count(0)
        # With a mouse, Space does the holding.
        page.get_by_role("button", name="Hold to see").focus()
        page.keyboard.down(" ")
        page.locator('.held .preview[src^="blob:"]').wait_for()
        look(page, "2-held")
        page.locator(f'.held [data-post="/demo"] [value="{card}"]').click()
        page.keyboard.up(" ")
    tap(page, "Start the clock")
    assert "7 of hearts" not in display.content() + page.locator(".stage").inner_html()

    unfold(page, "Tap the name")
    tap(page, "Bo", exact=True)
    expect(page.locator("#notice")).to_have_text("The referee cannot accept that.")
    unfold(page, "Enter the result by hand")
    page.get_by_label("Who wins the Bargain").select_option("Cy")
    tap(page, "Passed")
    expect(page.locator(".words")).to_contain_text(
        "Bo was the Killer. Cy wins the Bargain", use_inner_text=True
    )
