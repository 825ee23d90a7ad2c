import re

import pytest
from playwright.sync_api import expect

from companion.packs.builtin_words import builtin_prison
from tests.browser.holding import holding, pass_the_tablet
from tests.browser.tapping import press, tap, unfold


def start(page, mode="super_easy", refereed=False):
    game = page.locator("article", has_text="These Bloody Cells")
    game.get_by_text("Options").click()
    game.get_by_label("Betrayal").select_option(mode)
    game.get_by_label("A GM who is not playing").set_checked(refereed)
    tap(page, "Play These Bloody Cells")


def make(page, player, abilities, d8, d6):
    unfold(page, f"{player}:")
    form = page.locator('details[open] > [data-do="make"]')
    for ability in abilities:
        form.locator(f'[name="abilities[]"][value="{ability}"]').check()
    form.get_by_label("d8 for Blood").select_option(str(d8))
    form.get_by_label("d6 for the Plan").select_option(str(d6))


def vampire(page, player):
    return page.get_by_role("article", name=player)


def deed(page, player, name):
    press(vampire(page, player).get_by_role("button", name=name))


def roll(page, die, face):
    press(page.get_by_role("group", name=f"a d{die}").get_by_role("button", name=face, exact=True))


def test_a_run_from_the_making_of_vampires_to_an_ability_kept_for_the_next(serve, visit, look):
    box = serve()
    box.do("seat", players=["Ana", "Bo", "Cy"])
    page, display = visit(box), visit(box, "/table", "phone")
    start(page)
    expect(display.get_by_text("They could not hang you")).to_be_visible()
    for player, abilities, d8, d6 in ("Ana", ["fly", "sneak"], 5, 4), ("Bo", ["push", "rush"], 1, 3):
        make(page, player, abilities, d8, d6)
        look(page, f"1-making-{player}", audit=player == "Ana")
        tap(page, f"Make {player}’s vampire")
    box.do("make", player="Cy", abilities=["charm", "animism"], d8=8, d6=4)
    expect(page.get_by_text("The Plan stands at 11")).to_be_visible()
    look(page, "2-made")
    tap(page, "Start the run")
    expect(page.locator("[data-hold]")).to_have_count(0)
    look(page, "3-run", audit=True)

    page.get_by_text("The cast, and more").click()
    expect(page.locator("#more-0")).to_contain_text("Ana is Countess Vespertina")
    tap(page, "Foreshadow the next")
    title = box.box.table.words.say(f"cells.obstacles.{box.view['game']['obstacles']['omen']}.title")
    expect(page.locator(".words .news")).to_have_count(2)
    assert title not in display.content() + page.content()
    tap(page, "Meet the next obstacle")
    expect(page.locator(".words strong", has_text=title)).to_be_visible()

    deed(page, "Ana", "Fly")
    expect(display.get_by_text(re.compile("[Rr]oll a d[68]"))).to_be_visible()
    roll(page, 6, "5")
    expect(page.locator(".split")).to_have_count(4)
    tap(page, "Blood 4 · Plan 1")
    expect(vampire(display, "Ana").get_by_role("progressbar")).to_have_attribute("value", "5")

    # The longest action there is: four taps, and a fifth to confirm.
    deed(page, "Ana", "Bite")
    page.get_by_role("radio", name="Bo").check()
    look(page, "4-roll", audit=True)
    roll(page, 12, "12")
    look(page, "5-split", audit=True)
    look(display, "5-split-display")
    tap(page, "Blood 2 · Plan 10")
    assert page.evaluate("asked") == ["The alarm sounds. Bo is drained."]
    expect(display.get_by_role("alert").filter(has_text="The alarm!")).to_be_visible()

    deed(page, "Cy", "Bite")
    roll(page, 8, "The box rolls")
    press(page.locator(".split"))
    expect(vampire(display, "Cy")).to_contain_text("1 ghoul")
    look(page, "6-alarm")
    look(display, "6-alarm-display", audit=True)
    deed(page, "Ana", "Escapes")
    deed(page, "Cy", "Escapes")
    expect(display.locator(".verdict")).to_have_text("An escape")
    press(page.get_by_role("group", name="Ana learns").get_by_role("button", name="Charm"))
    look(page, "7-ending", audit=True)
    look(display, "7-ending-display")

    tap(page, "Go on")
    start(page)
    tap(page, "Ready-made vampires")
    tap(page, "Start the run")
    expect(vampire(page, "Ana").get_by_role("button", name="Charm")).to_be_visible()


@pytest.mark.parametrize("mode", ["easy", "medium", "hard"])
def test_betrayers_learn_their_roles_in_secret_and_are_unveiled_before_the_result(serve, visit, look, mode):
    players = ["Ana", "Bo"]
    box = serve()
    box.do("seat", players=players)
    page = visit(box, size="phone")
    start(page, mode, refereed=mode == "easy")
    if mode == "easy":
        page.get_by_label("The GM, who gets none").select_option("The GM has no seat")
    tap(page, "Ready-made vampires")
    if mode == "easy":
        page.get_by_label("The betrayer").select_option("Bo")
    if mode == "medium":
        page.get_by_label("Black stones").fill("2")
        page.get_by_label("White stones").fill("0")
    look(page, f"{mode}-1-made")
    tap(page, "Start the run")
    roles = pass_the_tablet(box, page, players, lambda: look(page, f"{mode}-2-held"))
    betrayers = [player for player in players if roles[player].startswith("Betrayer")]
    assert betrayers == {"easy": ["Bo"], "medium": players}.get(mode, betrayers)
    if mode == "easy":
        with holding(page, "the GM’s secrets") as secrets:
            assert "Betraying: Bo" in secrets
            assert sum(one.title in secrets for one in builtin_prison().obstacles.values()) == 6
            look(page, "easy-3-secrets")

    deed(page, "Bo", "Bite")
    page.get_by_role("radio", name="Ana").check()
    look(page, f"{mode}-4-roll")
    roll(page, 8, "1")
    tap(page, "Blood 1 · Plan 0")
    look(page, f"{mode}-5-run")
    deed(page, "Bo", "Escapes")
    verdict = "The betrayers win" if "Bo" in betrayers else "An escape"
    for player in players:
        assert verdict not in page.content()
        page.get_by_role("button", name=f"Unveil {player}").wait_for()
        look(page, f"{mode}-6-unveiling")
        tap(page, f"Unveil {player}")
        box.listen()
    expect(page.locator(".words .verdict")).to_have_text(verdict)
    look(page, f"{mode}-7-ending")
