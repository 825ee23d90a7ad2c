"""Real Chromium, against a name that is not localhost, so that no test enjoys a secure context.

Set SCREENSHOTS to a folder to keep a picture of each step.
"""

import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Error, expect, sync_playwright

from tests.serving import served

HOST = "companion.test"
SIZES = {"tablet": (1024, 768), "upright": (820, 1180), "phone": (390, 844), "tv": (1920, 1080)}
TOO_SMALL = """() => [...document.querySelectorAll("button, summary, select, .button, .choice, .tick")]
    .filter((control) => control.checkVisibility())
    .filter((control) => Math.min(control.offsetWidth, control.offsetHeight) < 48)
    .map((control) => control.textContent.trim())"""
OUT_OF_SIGHT = """() => [...document.querySelectorAll("html, .words, .told, .moment > section:not(#lobby)")]
    .filter((one) => innerWidth > 900 && document.querySelector("#screen"))
    .filter((one) => !one.matches("section:has(.fold[open]:not(.tray > *, #true-story))"))
    .filter((one) => one.scrollHeight > one.clientHeight + 1)
    .map((one) => `${one.id || one.className || one.nodeName} by ${one.scrollHeight - one.clientHeight}`)"""
"""On a wide screen nothing scrolls, unless the GM has unfolded something."""
UNDER_24_PX = """() => [...document.querySelectorAll(innerWidth === 1920 ? ".table #screen *" : "nothing")]
    .filter((one) => one.checkVisibility() && !one.matches(".unseen"))
    .filter((one) => [...one.childNodes].some((node) => node.data?.trim()))
    .filter((one) => {
        const { a, b } = one.getScreenCTM?.() ?? { a: 1, b: 0 };  // a drawing may be scaled and turned
        return parseFloat(getComputedStyle(one).fontSize) * Math.hypot(a, b) < 24;
    })
    .map((one) => one.textContent.trim())"""
GO_AHEAD = """window.asked = [];
    const { showModal } = HTMLDialogElement.prototype;
    HTMLDialogElement.prototype.showModal = function () {
        showModal.call(this);
        asked.push(this.querySelector("p").textContent);
        queueMicrotask(() => this.querySelector("[value=yes]").click());
    };"""

expect.set_options(timeout=20_000)


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="session")
def browser():
    system = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    rules = f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(executable_path=system, args=[rules])
        except Error:
            pytest.skip("no Chromium: install it with `sudo apt install chromium`")
        yield chromium
        chromium.close()


@pytest.fixture
def serve(tmp_path):
    """`serve(camera="demo")` runs a box until the test ends."""
    with ExitStack() as stack:
        yield lambda camera="none": stack.enter_context(served(tmp_path / "data", camera))


@pytest.fixture
def visit(browser, serve):
    """`visit(box)` is the GM's paired page; `visit(box, "/table", "phone")` a stranger's.

    A script error, a browser's own dialog, or a request to another host, fails the test. The page's questions
    are answered "Go ahead" and listed in `window.asked`, unless `go_ahead` is off.
    """
    contexts, faults = [], []

    def open_page(box, path=None, size="tablet", go_ahead=True, **options):
        width, height = SIZES[size]
        origin = f"http://{HOST}:{box.port}"
        context = browser.new_context(base_url=origin, viewport={"width": width, "height": height}, **options)
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.accept()))
        if go_ahead:
            page.add_init_script(GO_AHEAD)
        page.on("request", lambda request: origin in request.url or faults.append(request.url))
        page.on("response", lambda reply: reply.status == 500 and faults.append(reply.url))
        page.goto(path or f"/#code={box.code}")
        if path is None:
            page.wait_for_selector("#screen")
            page.wait_for_load_state()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def look(request):
    """`look(page, "study")` checks that the screen fits and can be tapped; `audit=True` runs axe as well."""

    def check(page, step, audit=False):
        page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
        if folder := os.environ.get("SCREENSHOTS"):
            page.evaluate("() => [...document.images].forEach((one) => (one.loading = 'eager'))")
            page.wait_for_function(
                "() => [...document.images].every((one) => one.complete || !one.checkVisibility())"
            )
            page.evaluate("scrollTo(0, 0)")
            name = f"{request.node.name[5:45]}-{step}.png"
            page.screenshot(path=Path(folder) / name, full_page=True, animations="disabled")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), step
        assert page.evaluate(TOO_SMALL) == [], step
        assert page.evaluate(OUT_OF_SIGHT) == [], step
        assert page.evaluate(UNDER_24_PX) == [], step
        if audit:
            violations = Axe().run(page).response["violations"]
            serious = [one for one in violations if one["impact"] in ("serious", "critical")]
            assert [(one["id"], one["nodes"][0]["html"]) for one in serious] == [], step

    return check
