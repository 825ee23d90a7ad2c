"""Takes the README's pictures of the real pages: `python -m tools.draw_screens`."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from tests.serving import served

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"
PLAYERS = ["Red", "Green", "Blue", "Gold"]


def keep(page: Page, name: str, once_shown: str) -> None:
    page.wait_for_selector(once_shown)
    page.wait_for_function("() => [...document.querySelectorAll('.stage img')].every((one) => one.complete)")
    page.screenshot(path=PICTURES / f"{name}.jpg", quality=85, animations="disabled")


def main() -> None:
    with tempfile.TemporaryDirectory() as data, served(Path(data)) as box, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = chromium.new_page(viewport={"width": 1100, "height": 680})
        page.goto(f"http://127.0.0.1:{box.port}/#code={box.code}")
        box.do("seat", players=PLAYERS)
        box.do("deck", name="spirits")
        box.do("give", player="Blue", item="mask")
        box.do("grant", as_="bargain", player="Green", card="lacemaker")
        box.do("start", game="infected", role="infected")
        box.do("lay", cards=["night-judge", "infected", "cinder-fox", "ash-moth"])
        keep(page, "study", once_shown="#infected-study")
        box.do("void")
        box.do("encounter", name="cinder-fox")
        page.set_viewport_size({"width": 1100, "height": 900})
        keep(page, "story", once_shown=".story")
        chromium.close()


if __name__ == "__main__":
    main()
