"""A box with no camera, and the tablet's own."""

from playwright.sync_api import expect

from companion.decks.model import Card
from companion.decks.store import DeckStore
from companion.vision.pictures import decode_picture, encode_jpeg
from tests.browser.tapping import tap
from tests.made_up_decks import in_two_rows, ordinary, photo
from tests.sheets import bordered, pdf_of
from tests.taught_decks import shelve, show, tray_of


def choose(page, label, content, name="image.jpg"):
    with page.expect_file_chooser() as chooser:
        page.get_by_label(label).click()
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def take_a_photo(page, *cards):
    choose(page, "Take a photo", encode_jpeg(photo(in_two_rows([ordinary(card) for card in cards]))))


def test_the_infected_is_played_by_photos_with_a_short_pack(serve, visit, look):
    box = serve()
    box.do("seat", players=["Ana", "Bo", "Cy"])
    page, display = visit(box), visit(box, "/table", "tv")
    tap(page, "Ordinary cards, 7 to ace")
    expect(page.get_by_role("button", name="✓ Ordinary cards, 7 to ace")).to_be_visible()
    box.do("start", game="infected", role="QS")
    take_a_photo(page)
    expect(page.get_by_role("alert")).to_contain_text("Take another")
    take_a_photo(page, "QS", "7H")
    expect(display.get_by_text("2 of 3 found")).to_be_visible()
    expect(display.get_by_text("Take a photo")).to_have_count(0)
    look(page, "1-two-found", audit=True)
    take_a_photo(page, "9C")
    expect(display.get_by_text("9 of clubs")).to_be_visible()
    box.do("expire")
    box.do("ask", target="Bo", card="QS", answer=True)
    page.set_viewport_size({"width": 390, "height": 844})
    expect(page.get_by_role("button", name="It is Queen of spades")).to_be_visible()
    look(page, "2-show-phone")
    take_a_photo(page, "QS")
    expect(page.get_by_role("button", name="It is Queen of spades")).to_have_count(0)
    assert box.view["game"]["result"] == "passed"


def test_any_deck_is_tested_by_a_photo_before_anyone_is_seated(serve, visit, look, tmp_path):
    shelve(tmp_path / "data", "Birds", Owl=1, Wren=2)
    page = visit(serve())
    page.goto("/camera")
    page.get_by_label("The letters on ordinary cards").select_option("de")
    expect(page.get_by_role("alert")).to_contain_text("saved")
    page.get_by_label("The deck to test").select_option("Birds")
    choose(page, "Take a photo", encode_jpeg(tray_of(1, 2)))
    expect(page.locator("#test")).to_contain_text("2 of 2 read as Birds: Owl, Wren")
    look(page, "1-read", audit=True)
    choose(page, "Take a photo", encode_jpeg(tray_of(1, 2)[:, ::-1].copy()))
    expect(page.locator("#test")).to_contain_text("mirrored")
    page.goto("/decks")
    expect(page.get_by_label("The letters on ordinary cards")).to_have_value("de")
    look(page, "2-decks")


def test_a_deck_is_taught_from_a_pdf_and_a_card_turned_by_a_quarter(serve, visit, look, tmp_path):
    store = DeckStore(tmp_path / "data")
    store.create("Birds")
    page = visit(serve())
    page.goto("/decks/teach?deck=Birds")
    choose(
        page, "a scan or a PDF", pdf_of([bordered(number) for number in range(4)], marks=True), "birds.pdf"
    )
    expect(page.locator("#cuts li")).to_have_count(4)
    page.get_by_role("button", name="Turn").first.click()
    look(page, "1-cut")
    tap(page, "Keep these cards")
    expect(page.get_by_text("Cards in the deck: 4")).to_be_visible()
    faces = [decode_picture(store.taught("Birds", card).face, card) for card in ("Card 1", "Card 2")]
    assert [face.shape[1] > face.shape[0] for face in faces] == [True, False]


def test_the_preview_labels_cards_by_their_present_names_in_any_script(serve, visit, look, tmp_path):
    shelve(tmp_path / "data", "Birds", Owl=1, Wren=2, Rook=3)
    for card, name in ("Owl", "Сова <b>"), ("Wren", "ミソサザイ"):
        DeckStore(tmp_path / "data").edit("Birds", Card(id=card, name=name))
    show(tmp_path / "tray", tray_of(1, 2, 7))
    box = serve(f"folder:{tmp_path / 'tray'}")
    box.do("seat", players=["Ana", "Bo", "Cy"])
    box.do("deck", name="Birds")
    page = visit(box)
    page.evaluate("""() => {
        const pen = CanvasRenderingContext2D.prototype, write = pen.fillText;
        window.written = [];
        pen.fillText = function (...text) { written.push(text[0]); write.apply(this, text); };
    }""")
    box.do("start", game="infected", role="Owl")
    page.wait_for_function(
        """() => written.slice(-6).join() === Array(2).fill("Сова <b>,ミソサザイ,?").join()"""
    )
    look(page, "1-labelled")
