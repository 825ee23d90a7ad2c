"""Every game and page in a stretched language, and in German."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.tapping import tap
from tests.browser.tours import TEN, TOURS, caught_up
from tests.languages import STRETCHED, with_the_stretched_language
from web.app import OLDEST_BROWSERS

WORDS = """() => {
    const page = document.body.cloneNode(true);
    for (const one of page.querySelectorAll("script, noscript, code, pre, textarea, [translate=no]"))
        one.remove();
    const attributes = ["aria-label", "title", "alt", "placeholder", "data-confirm", "data-note"];
    return [document.title, ...[...page.querySelectorAll("*")].flatMap((one) => [
        ...[...one.childNodes].map((node) => node.data), ...attributes.map((name) => one.getAttribute(name)),
    ])].join(" ");
}"""
"""Folded and hidden ones too."""
CLIPPED = """() => [...document.querySelectorAll("button, summary, select, .button, .choice, .tick")]
    .filter((one) => one.checkVisibility() && !one.closest(".unseen"))
    .filter((one) => one.scrollWidth > one.clientWidth + 2 || one.scrollHeight > one.clientHeight + 4
        || one.getBoundingClientRect().right > innerWidth + 1)
    .map((one) => one.textContent.trim())"""
NAMES = {*TEN, *OLDEST_BROWSERS, "Table", "Companion", "http", "companion", "test", "table", "mqtt"}
"""The players, browsers, the product, and addresses."""


@pytest.fixture
def stretching(tmp_path):
    with with_the_stretched_language(tmp_path / "locale"):
        yield


def note(faults, step, page):
    """Each fault, with where it was first seen."""
    page.evaluate("document.fonts.ready")
    untranslated = {*re.findall(r"[A-Za-z]{2,}", page.evaluate(WORDS))} - NAMES
    too_wide = page.evaluate("document.documentElement.scrollWidth > innerWidth")
    for fault in *sorted(untranslated), *page.evaluate(CLIPPED), *[f"{step} is too wide"] * too_wide:
        faults.setdefault(fault, (step, page.viewport_size["width"]))


@pytest.mark.parametrize("play", TOURS)
def test_no_screen_of_play_has_an_untranslated_word_or_a_clipped_control(play, stretching, serve, visit):
    box, names, faults = serve(), TEN[:5], {}
    box.do("language", name=STRETCHED)
    box.do("seat", players=names)
    screens = visit(box), visit(box, "/table", "tv"), visit(box, box.seat_url("Ana"), "phone")

    def show(step, paragraphs=0):
        for page in caught_up(box, *screens):
            note(faults, step, page)

    play(box, names, show)
    screens[0].goto("/chronicle")
    note(faults, "chronicle", screens[0])
    assert not faults, str(faults)


def test_nor_has_any_page_of_the_menu(stretching, serve, visit):
    box, faults = serve("demo"), {}
    box.do("language", name=STRETCHED)
    page = visit(box)
    links = page.locator("#menu a[href^='/']").evaluate_all("(all) => all.map((one) => one.pathname)")
    links.remove("/doctor")  # it lists libraries and paths, so tests/text/test_messages.py checks its words
    for link in links:
        page.goto(link)
        for width in 1024, 390:
            page.set_viewport_size({"width": width, "height": 768})
            note(faults, link, page)
    assert len(links) > 5
    assert not faults, str(faults)


@pytest.mark.soak
@pytest.mark.parametrize("play", TOURS)
def test_the_german_is_in_sight(play, serve, visit, look):
    box, names = serve(), TEN[:5]
    box.do("language", name="de")
    box.do("seat", players=names)
    screens = visit(box), visit(box, "/table", "tv"), visit(box, box.seat_url("Ana"), "phone")

    def show(step, paragraphs=0):
        for kind, page in zip(("gm", "tv", "phone"), caught_up(box, *screens), strict=True):
            look(page, f"{step}-{kind}")
            assert page.evaluate(CLIPPED) == [], step

    play(box, names, show)


def test_the_menu_changes_every_screen_in_mid_game(serve, visit):
    box = serve()
    box.do("seat", players=TEN[:3])
    box.do("start", game="infected", role="QS")
    page, tv, phone = visit(box), visit(box, "/table", "tv"), visit(box, box.seat_url("Ana"), "phone")
    before = box.view["game"]
    page.locator("#menu > summary").click()
    tap(page, "Deutsch")
    for screen in page, tv, phone:
        expect(screen.locator("html")).to_have_attribute("lang", "de")
    expect(page.locator(".words")).to_contain_text("Pik-Dame")
    expect(page.locator(".undo")).to_contain_text("Rückgängig")
    assert box.view["game"] == before
