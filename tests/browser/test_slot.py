import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from companion.rules.scene import Cue
from tests.browser.tapping import ask, tap, unfold

WATCH_THE_FLASH = """() => {
    Object.assign(window, { flashes: [], lit: false, cued: false });
    const flash = document.getElementById("flash");
    flash.onanimationstart = (event) => flashes.push(event.timeStamp);
    new MutationObserver(() => (lit ||= flash.matches(".lit"))).observe(flash, { attributes: true });
    new MutationObserver(() => (cued = true)).observe(document.body, { attributeFilter: ["data-cue"] });
}"""


def open_the_table(gm, programme):
    gm.get_by_role("button", name=f"Open the table for {programme}").click()
    expect(gm.get_by_role("heading", name="How many")).to_be_visible()


def test_a_whole_slot_from_the_invitation_to_the_next_group(serve, visit, look):
    def show(step, audit=False):
        for name, page in {"gm": gm, "tv": tv}.items():
            expect(page.locator("body")).to_have_attribute(
                "data-revision", str(box.box.broadcast.latest.revision)
            )
            look(page, f"{step}-{name}", audit and page is gm)

    box = serve("demo")
    gm, tv = visit(box), visit(box, "/table", "tv")
    gm.get_by_role("link", name="Run slots").click()
    look(gm, "0-setup", audit=True)
    open_the_table(gm, "Two tales")
    expect(tv.get_by_text("Seats are free")).to_be_visible()
    show("1-free")

    tap(gm, "Seat 6")
    tap(gm, "Make it 5")
    unfold(gm, "Nicknames")
    gm.get_by_label("Nickname", exact=True).fill("<b>Zanzibar")
    tap(gm, "Set", exact=True)
    expect(tv.locator(".seat-red")).to_have_text("Red ● (<b>Zanzibar)")
    show("2-welcome", audit=True)
    tap(gm, "Begin")
    tap(gm, "Yes")
    expect(gm.locator("#notice")).to_contain_text("Look again")
    tap(gm, "No", exact=True)
    show("3-practice")
    for name in "Yes", "Yes", "Play for real":
        tap(gm, name)

    unfold(gm, "Seats and time")
    look(gm, "4-seats")
    tap(gm, "Purple ◆ leaves")
    expect(tv.get_by_text("void, with no Curse")).to_be_visible()
    tap(gm, "Lay 4 cards on the demo table")
    tap(gm, "End now")
    tap(gm, "Everyone has a card")
    tap(gm, "Log the questions")
    show("5-questions")
    ask(gm, "Blue ■", "The Infected!")
    box.do("show", player="Blue ■", card=box.view["game"]["role"])
    tap(gm, "Go on")
    show("6-between")
    tap(gm, "Begin")
    expect(gm.get_by_text("already on the table")).to_be_visible()
    tap(gm, "Start the clock")
    box.do("result", result="failed")
    tap(gm, "Go on")
    show("7-ending")

    tap(gm, "Count the cards back in")
    gm.locator("button.counted").first.click()
    expect(gm.get_by_text("1 of 5 cards are back")).to_be_visible()
    show("8-count", audit=True)
    tap(gm, "Lay a handful")
    expect(gm.get_by_text("Every card is back")).to_be_visible()
    expect(tv.get_by_text("Seats are free")).to_be_visible()
    tap(gm, "Seat 3")
    expect(tv.locator(".seat-tokens li")).to_have_text(["Red ●", "Blue ■", "Yellow ★"])

    gm.goto("/slots")
    look(gm, "9-figures")
    with gm.expect_download() as download:
        gm.get_by_role("link", name="CSV of day 1").click()
    figures = download.value.path().read_text("utf-8-sig").splitlines()
    assert re.fullmatch(r"slots-day-1-\w{4}\.csv", download.value.suggested_filename)
    assert len(figures) == 3
    assert '"infected","passed"' in figures[1]
    assert not any(b"Zanzibar" in file.read_bytes() for file in box.box.data.rglob("*") if file.is_file())


def test_the_gms_own_programme_on_a_phone(serve, visit, look):
    box = serve()
    gm, camera_loop = visit(box, size="phone"), visit(box, "/table", "phone")
    gm.goto("/slots")
    gm.get_by_label("Game 1").select_option(label="These Bloody Cells")
    gm.get_by_label("Game 2").select_option(label="The Assassin")
    gm.get_by_label("Length").select_option("15")
    look(gm, "0-setup")
    open_the_table(gm, "your own")
    look(gm, "1-free")
    look(camera_loop, "1-invitation", audit=True)
    tap(gm, "Seat 8")
    look(gm, "2-welcome")
    tap(gm, "Begin")
    look(gm, "3-practice")
    for name in "No", "Yes", "Yes", "Play for real", "Start the run", "Stop telling roles":
        tap(gm, name, exact=True)
    box.do("slot_pause")
    expect(gm.get_by_role("button", name="Resume the slot")).to_be_visible()
    look(gm, "4-paused")
    tap(gm, "Resume the slot")
    box.do("slot_adjust", seconds=-3600)
    expect(gm.locator("#slot")).to_contain_text("Time is up")
    look(gm, "5-overdue")
    tap(gm, "End the slot")
    look(gm, "6-ending")
    tap(gm, "Free the table")
    expect(camera_loop.get_by_text("Seats are free")).to_be_visible()


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_cues_flash_the_screen_where_wanted_never_fast_and_not_with_reduced_motion(serve, visit, motion):
    def cue(*cues):
        page.evaluate("cued = false")
        box.box.queue.call(lambda table: table.publish(cues))
        page.wait_for_function("() => cued && !document.body.dataset.cue")

    box = serve()
    page = visit(box, "/table", reduced_motion=motion)
    page.evaluate(WATCH_THE_FLASH)
    box.do("seat", players=["Ana"])
    expect(page.locator(".party")).to_contain_text("Ana")
    cue(Cue.TIME_UP)
    assert not page.evaluate("lit")

    for command, switch in ("needs", "deaf"), ("sound", "flash"):
        box.do(command, **{switch: True})
        cue(Cue.CARD_READ)
        assert page.evaluate("lit")
        box.do(command, **{switch: False})
        expect(page.locator("#flash.lit")).to_have_count(0)
        page.evaluate("lit = false")

    box.do("slots", programme="cards")
    box.do("group", players=3)
    cue(*[Cue.CARD_READ] * 12, Cue.TIME_UP)
    assert page.evaluate("lit")
    flashes = page.evaluate("flashes")
    assert bool(flashes) == (motion != "reduce")
    assert all(later - earlier > 1000 / 3 for earlier, later in pairwise(flashes))
