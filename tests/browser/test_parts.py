from playwright.sync_api import expect

from companion.storage.settings import load_settings
from tests.browser.tapping import tap, unfold
from tests.new_pi import on_a_pi
from tests.serving import served


def test_a_new_owner_is_walked_through_what_they_built(tmp_path, visit, look):
    with on_a_pi(), served(tmp_path, "auto") as box:
        box.box.parts.sound_cards = lambda: ["Headphones", "vc4hdmi0"]
        page = visit(box, f"/#code={box.code}")
        expect(page.get_by_text("What did you build?")).to_be_visible()
        look(page, "welcome")
        page.get_by_role("link", name="Try the parts").click()
        tap(page, "Sound it")
        expect(page.locator("#progress")).to_contain_text("If the buzzer did not sound")
        look(page, "buzzer", audit=True)
        for said, choice in (
            ("an active", "Only clicks"),
            ("a passive", "Three beeps"),
            ("light", "It blinked"),
        ):
            expect(page.locator("#part")).to_contain_text(said)
            with page.expect_navigation():
                page.get_by_role("button", name=choice).click()
        unfold(page, "It is not on GPIO 27")
        page.get_by_label("Its GPIO number").fill("22")
        for step, choice in enumerate(["It glowed", "It works", "It works", "I have none", "I heard it"]):
            look(page, f"step-{step}")
            with page.expect_navigation():
                page.get_by_role("button", name=choice).click()
        look(page, "all", audit=True)
    settings = load_settings(tmp_path)
    assert (settings.pins.buzzer_kind, settings.pins.lantern, settings.pins.table_button) == (
        "passive",
        22,
        24,
    )
    assert (settings.camera, settings.speaker, settings.first_start) == (False, "Headphones", False)


def test_a_browser_that_is_too_old_is_told_so(serve, visit):
    page = visit(serve(), "/table")
    expect(page.locator("#too-old")).to_be_hidden()
    page.add_init_script("CSS.supports = (what) => !what.includes(':has')")
    page.reload()
    expect(page.locator("#too-old")).to_contain_text("Safari 15.4")
