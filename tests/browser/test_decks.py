import re
from dataclasses import replace

import cv2
from playwright.sync_api import expect

from companion.decks.model import Card
from companion.decks.spirits import SPIRITS
from companion.decks.store import DeckStore
from companion.vision.pictures import encode_jpeg
from tests.browser.tapping import seat, tap
from tests.made_up_decks import corners_at, illustrated, photo
from tests.taught_decks import shelve, show, tray_of

PLAYERS = ["Ana", "Bo", "Cy"]
ANY_BLOB = re.compile("^blob:")
PHONE, TABLET = {"width": 390, "height": 844}, {"width": 1180, "height": 820}


def look_twice(look, page, step):
    page.set_viewport_size(PHONE)
    look(page, f"{step}-phone")
    page.set_viewport_size(TABLET)
    look(page, step, audit=True)


def follow(page, name):
    page.get_by_role("link", name=name).click()
    page.wait_for_load_state()


def open_from_the_menu(page, name):
    page.get_by_text("Menu", exact=True).click()
    follow(page, name)


def cut_out_by_enter(page, count):
    expect(page.get_by_role("button", name="Cut them out")).to_be_focused()
    page.wait_for_load_state()  # it has the focus before its script has come
    page.keyboard.press("Enter")
    expect(page.locator("#cuts li")).to_have_count(count)


def upload(name, picture):
    return {"name": name, "mimeType": "image/jpeg", "buffer": encode_jpeg(picture)}


def test_a_deck_is_taught_through_the_camera_and_then_played_with(serve, visit, look, tmp_path):
    tray = tmp_path / "tray"
    show(tray, tray_of(1, 2, 3, 4))
    box = serve(f"folder:{tray}")
    page = visit(box)
    seat(page, *PLAYERS)
    follow(page, "Teach or print a deck")
    page.get_by_label("The deck’s name").fill("Birds & <b>beasts</b>/2")
    page.keyboard.press("Enter")
    expect(page.locator("#live")).to_have_attribute("src", ANY_BLOB)
    look_twice(look, page, "1-laying")

    cut_out_by_enter(page, 4)
    page.keyboard.type("The Infected")
    page.keyboard.press("Tab")
    page.keyboard.type("cups\n3\nOwl\n\n")
    page.get_by_label("Role").last.select_option("back")
    look_twice(look, page, "2-naming")
    tap(page, "Keep these cards")
    expect(page.get_by_text("Cards in the deck: 3")).to_be_visible()

    show(tray, tray_of(5, 2))
    cut_out_by_enter(page, 2)
    page.keyboard.type("Wren\nOwl\n")
    expect(page.get_by_role("alert")).to_contain_text("“Owl” is taken")
    page.keyboard.type(" again\n")
    expect(page.locator("#doubts")).to_contain_text("Owl again looks too like Owl")
    look(page, "3-alike")
    follow(page, "Owl again")
    look_twice(look, page, "4-card")
    page.get_by_role("button", name="Delete the card").click()
    expect(page.get_by_role("heading", name="4 cards and the back")).to_be_visible()
    look_twice(look, page, "5-deck")
    assert [(card.name, card.suit, card.number, card.role) for card in box.box.decks.all()[-1].cards] == [
        ("The Infected", "cups", 3, "infected"),
        ("Owl", "cups", 4, None),
        ("5 of cups", "cups", 5, None),
        ("Wren", "cups", 6, None),
    ]

    show(tray, tray_of(5, 4, 1, 2))
    page.get_by_role("button", name="Play with this deck").click()
    expect(page.get_by_role("button", name="✓ Birds & <b>beasts</b>/2")).to_be_visible()
    tap(page, "Play The Infected")
    tap(page, "Use the 3 cards in the tray")
    expect(page.locator(".card")).to_have_count(3)
    assert sorted(box.view["game"]["identities"]) == ["Owl", "The Infected", "Wren"]
    page.wait_for_function(
        "() => [...document.querySelectorAll('.card img')].every((one) => one.naturalWidth)"
    )
    look(page, "6-study")


def test_with_no_camera_a_deck_is_taught_from_photos_mended_exported_and_imported(
    serve, visit, look, tmp_path
):
    box, store = serve(), DeckStore(tmp_path / "data")
    store.create("Birds")
    page = visit(box)
    open_from_the_menu(page, "Decks")
    follow(page, "Teach more")
    one_card = [photo([(illustrated(n), corners_at(320, 240, 4, 380))], size=(640, 480)) for n in (1, 2, 3)]
    page.get_by_label("one card in each").set_input_files(
        [
            upload("Owl.JPG", one_card[0]),
            {"name": "notes.jpg", "mimeType": "image/jpeg", "buffer": b"not a picture"},
            upload("IMG_0042.jpg", cv2.GaussianBlur(one_card[1], (0, 0), 4)),
        ]
    )
    expect(page.get_by_role("alert")).to_contain_text("notes.jpg: That file is not a readable")
    expect(page.locator("#cuts li").last.get_by_text("Blurred.")).to_be_visible()
    expect(page.locator("#cuts li").first.get_by_text("Blurred.")).to_be_hidden()
    look(page, "1-photos")
    tap(page, "Keep these cards")
    assert [card.name for card in store.deck("Birds").cards] == ["Owl", "Card 2"]

    follow(page, "Card 2")
    expect(page.get_by_text("is blurred")).to_be_visible()
    follow(page, "Teach it again")
    page.get_by_label("From a photo").set_input_files(upload("sharp.jpg", one_card[2]))
    expect(page.get_by_role("button", name="Use this picture")).to_be_focused()
    look(page, "2-again")
    page.keyboard.press("Enter")
    page.get_by_label("Name").fill("Wren")
    expect(page.get_by_text("is blurred")).to_have_count(0)
    page.get_by_label("Role").select_option("assassin")
    page.get_by_role("button", name="Save").click()

    with page.expect_download() as download:
        page.get_by_role("link", name="Export").click()
    exported = store.deck("Birds").cards
    assert exported[1] == Card(id="Card 2", name="Wren", role="assassin")
    page.get_by_label("The deck’s name").fill("Fowl")
    page.get_by_role("button", name="Rename").click()
    expect(page.get_by_role("heading", name="Fowl")).to_be_visible()
    page.get_by_role("button", name="Delete the deck").click()
    page.get_by_label("The zip").set_input_files(download.value.path())
    assert store.names() == []
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("heading", name="2 cards")).to_be_visible()
    assert store.deck("Birds").cards == exported
    follow(page, "All decks")
    look_twice(look, page, "3-shelf")


def test_the_spirits_are_chosen_in_the_lobby_and_read_on_the_demo_table(serve, visit, look):
    box = serve("demo")
    page = visit(box)
    seat(page, *PLAYERS)
    tap(page, "Spirits of the Wood")
    look_twice(look, page, "1-lobby")
    tap(page, "Play The Infected")
    tap(page, "Lay 3 cards on the demo table")
    expect(page.locator(".card")).to_have_count(3)
    identities = box.view["game"]["identities"]
    assert "infected" in identities
    for spirit in identities:
        expect(page.locator(".cards")).to_contain_text(SPIRITS[spirit].name)
    look(page, "2-study")


def test_an_ordinary_card_says_which_spirit_it_stands_for(serve, visit, look):
    box = serve()
    box.do("seat", players=PLAYERS)
    box.do("grant", as_="blessing", card="3S", player="Bo")
    page = visit(box)
    expect(page.locator(".blessing")).to_contain_text("3 of spades for The Lacemaker")
    look(page, "1-ledger")
    open_from_the_menu(page, "Decks")
    follow(page, "Which card is which spirit")
    expect(page.get_by_role("listitem").filter(has_text="3 of spades")).to_contain_text("The Lacemaker")
    look_twice(look, page, "2-spirits")


def test_a_card_is_found_in_a_deck_of_500(serve, visit, look, tmp_path):
    shelve(tmp_path / "data", "Big", Owl=1)
    store = DeckStore(tmp_path / "data")
    owl, names = store.taught("Big", "Owl"), ["Élan’s Wren", *(f"Wandering bird {n}" for n in range(498))]
    store.put("Big", [replace(owl, card=Card(id=name, name=name)) for name in names])
    box = serve()
    box.do("seat", players=PLAYERS)
    page = visit(box)
    tap(page, "Big")
    page.get_by_label("The Infected’s card").select_option("Owl")  # asked for, since no card has the role
    tap(page, "Play The Infected")
    find, choices = page.get_by_label("Find a card"), page.locator(".picker .choice:visible")
    look(page, "1-picker")
    find.fill("bird 49")
    expect(choices).to_have_count(13)
    box.do("give", player="Ana", item="mask")
    expect(page.get_by_role("button", name="Undo")).to_contain_text("taking an item")
    expect(choices).to_have_count(13)
    for words in "owl", "elans", "497":
        find.fill(words)
        find.press("Enter")
    expect(choices).to_have_count(3)
    look_twice(look, page, "2-found")
    tap(page, "These are the cards")
    assert sorted(box.view["game"]["identities"]) == ["Owl", "Wandering bird 497", "Élan’s Wren"]

    box.do("void")
    box.do("start", game="assassin", role="Owl", refereed=True)
    page.get_by_role("button", name="Hold to see").focus()
    page.keyboard.down("Space")
    find.click()
    page.keyboard.type("elan\n")
    expect(page.locator(".hands")).to_contain_text("Élan’s Wren")
    look(page, "3-held")
    page.keyboard.up("Space")

    page.goto("/decks/deck?deck=Big")
    expect(page.locator(".faces li")).to_have_count(60)
    follow(page, re.compile("^9$"))
    expect(page.locator(".faces li").last).to_contain_text("Wandering bird 497")
    look_twice(look, page, "4-last-page")
    page.get_by_label("Find a card").fill("WREN")
    page.keyboard.press("Enter")
    expect(page.locator(".faces li")).to_have_count(1)


def test_a_swipe_back_loses_no_card_that_is_being_taught(serve, visit, tmp_path):
    show(tmp_path / "tray", tray_of(1, 2))
    page = visit(serve(f"folder:{tmp_path / 'tray'}"))
    open_from_the_menu(page, "Decks")
    page.get_by_label("The deck’s name").fill("Birds")
    page.keyboard.press("Enter")
    cut_out_by_enter(page, 2)
    page.keyboard.type("Owl")
    page.get_by_role("button", name="Turn").last.click()
    page.go_back()
    page.go_forward()
    expect(page.get_by_label("Name", exact=True).first).to_have_value("Owl")
    expect(page.locator("#cuts li").last).to_have_attribute("data-turns", "1")
    tap(page, "Keep these cards")
    expect(page.locator("#progress")).to_contain_text("Cards in the deck: 2")
    page.reload()
    expect(page.locator("#naming")).to_be_hidden()
