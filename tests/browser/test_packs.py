import re

from playwright.sync_api import expect

from companion.packs.files import unzipped, zipped
from tests.browser.tapping import seat, tap
from tests.packing import PAGE, encounter, files_of
from tests.taught_decks import shelve, show, tray_of


def look_twice(look, page, step):
    page.set_viewport_size({"width": 390, "height": 844})
    look(page, f"{step}-phone")
    page.set_viewport_size({"width": 1180, "height": 820})
    look(page, step, audit=True)


def at_a_taught_table(serve, visit, tmp_path, *names):
    """The Nth name is taught as made-up card N."""
    shelve(tmp_path / "data", "mine", **{name: number for number, name in enumerate(names, start=1)})
    show(tmp_path / "tray", tray_of())
    box = serve(f"folder:{tmp_path / 'tray'}")
    page = visit(box)
    seat(page, "Ana", "Bo", "Cy")
    box.do("deck", name="mine")
    page.goto("/packs/import")
    return page


def test_a_card_is_taught_its_page_pasted_and_laying_it_shows_those_words(serve, visit, look, tmp_path):
    page = at_a_taught_table(serve, visit, tmp_path, "tollkeeper", "IMG_2", "IMG_3")
    page.get_by_label("Paste the page").fill("Only a title")
    page.get_by_role("button", name="Split it").click()
    expect(page.get_by_role("alert").first).to_contain_text("A page needs its title")
    expect(page.get_by_label("Paste the page")).to_have_value("Only a title")
    look_twice(look, page, "1-paste")
    page.get_by_label("Paste the page").fill(PAGE)
    page.get_by_role("button", name="Split it").click()
    expect(page.get_by_label("Closing")).to_have_value("The hut was empty all along.")
    page.get_by_label("The Bargain’s rule").fill("Ask a toll of everyone.")
    look_twice(look, page, "2-check")
    page.get_by_role("button", name="Keep this page").click()
    expect(page.get_by_role("link", name="tollkeeper")).to_contain_text("→ The Tollkeeper")
    look_twice(look, page, "3-cards")
    page.get_by_role("link", name="IMG_2").click()
    page.get_by_label("It leads to").select_option("The Low Door")
    look_twice(look, page, "4-link")
    page.get_by_role("button", name="Keep these links").click()
    expect(page.get_by_role("link", name="IMG_2")).to_contain_text("→ The Low Door")

    page.goto("/")
    tap(page, "A short journey")
    tap(page, "To the inn")
    tap(page, "Leave without")
    show(tmp_path / "tray", tray_of(1))
    expect(page.get_by_text("A pole lies across the road")).to_be_visible()
    assert "steadiest" not in page.content()
    look(page, "5-story")
    tap(page, "Begin")
    tap(page, "It was passed")
    page.get_by_role("checkbox", name="Bo").check()
    tap(page, "That is everyone")
    expect(page.locator(".ledger")).to_contain_text("Ask a toll of everyone.")
    tap(page, "Go on")
    show(tmp_path / "tray", tray_of(2))
    expect(page.get_by_text("A wall crosses the Wood")).to_be_visible()


def test_a_published_page_is_read_when_its_taught_card_is_laid(shared, serve, visit, look, tmp_path):
    source = shared / "sources" / "the-infected.txt"
    page = at_a_taught_table(serve, visit, tmp_path, "The Infected", "Owl", "Rook")
    page.get_by_label("Or choose a text file").set_input_files(source)
    page.get_by_role("button", name="Split it").click()
    page.get_by_role("button", name="Keep this page").click()
    expect(page.get_by_text("The page is kept")).to_be_visible()
    page.goto("/")
    tap(page, "Lay a card")
    look_twice(look, page, "1-seeking")
    show(tmp_path / "tray", tray_of(1))
    tap(page, "Play The Infected")
    expect(page.locator(".story")).to_contain_text(source.read_text("utf-8").splitlines()[4])


def test_a_pack_is_uploaded_mended_exported_and_removed(serve, visit, look):
    def upload(files):
        archive = {"name": "mine.zip", "mimeType": "application/zip", "buffer": zipped(files)}
        page.get_by_label("A zip of its folder").set_input_files(archive)
        page.get_by_role("button", name="Upload and choose").click()

    page = visit(serve())
    page.goto("/packs")
    upload(files_of(trial=encounter('{ say = "Hi" }')))
    expect(page.get_by_text("a dead end")).to_be_visible()
    upload(files := files_of(words='journey.title = "Le Voyage"'))
    ours = page.locator("article", has_text="Trial")
    expect(ours).to_contain_text("Chosen")
    look_twice(look, page, "shelf")
    with page.expect_download() as download:
        ours.get_by_role("link", name="Export").click()
    assert unzipped(download.value.path().read_bytes()) == files
    ours.get_by_role("button", name="Remove").click()
    expect(page.locator("article")).to_have_text([re.compile("Chosen")])


def test_an_encounter_is_written_on_the_tablet_mended_and_tried(serve, visit, look):
    box = serve()
    box.do("seat", players=["Ana", "Bo", "Cy"])
    page = visit(box)
    page.goto("/packs/encounters")
    page.get_by_text("Write your own").click()
    page.get_by_role("link", name="One of you is marked").click()
    page.get_by_role("textbox", name="Title", exact=True).fill("The Cuckoo")
    page.get_by_role("textbox", name="Story").fill("It has laid an egg in {nobody}.")
    tap(page, "Try it now")
    expect(page.locator("p.fault", has_text="story:")).to_contain_text("nobody")
    look(page, "1-mistake", audit=True)
    page.get_by_role("textbox", name="Story").fill("It has laid an egg in one of us.")
    page.reload()
    tap(page, "Go on with it")
    tap(page, "Change the steps")
    expect(page.get_by_label("The encounter’s file")).to_contain_text("egg in one of us")
    tap(page, "Try it now")
    expect(page.get_by_text("It has laid an egg in one of us.")).to_be_visible()
    tap(page, "Begin")
    expect(page.get_by_role("button", name="Pass it round")).to_be_visible()
