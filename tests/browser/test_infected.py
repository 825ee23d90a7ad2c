import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from companion.decks.standard import STANDARD
from tests.browser.tapping import ask, seat, tap, unfold

PLAYERS = "Ana", "Bo", "Cy", "Di"
ANY_BLOB = re.compile("^blob:")


def play_a_whole_game(page, display, look, box, identities, lay, show, clear=lambda: None):
    """The first identity is the Infected, and Bo holds the second."""
    role, bos_card, *_ = identities
    seat(page, *PLAYERS)
    look(page, "1-lobby", audit=True)
    game = page.locator("article", has_text="The Infected")
    game.get_by_text("Options").click()
    game.get_by_label("The Infected’s card").select_option(role)
    tap(page, "Play The Infected")
    expect(page.get_by_text("The ferry has not crossed")).to_be_visible()
    expect(page.get_by_text("Name the Infected wrongly")).to_be_in_viewport()
    expect(page.locator(".preview")).to_have_attribute("src", ANY_BLOB)
    look(page, "2-lay", audit=True)

    lay()
    expect(display.locator(".card")).to_have_count(4)
    assert sorted(box.view["game"]["identities"]) == sorted(identities)
    expect(page.locator("body")).to_have_attribute("data-beacon", "steady")
    look(page, "3-study")
    look(display, "3-study-display")

    expect(page.get_by_text("Gather the cards")).to_be_visible()
    expect(display.locator(".card")).to_have_count(0)
    assert not any(STANDARD.name_of(card) in display.content() for card in identities[1:])
    look(page, "4-deal")
    look(display, "4-deal-display")
    clear()
    tap(page, "Everyone has a card")
    tap(page, "Log the questions")
    look(page, "5-question", audit=True)

    ask(page, "Bo", "Yes")
    expect(page.get_by_text("Bo is out, face up")).to_be_visible()
    look(page, "6-out")
    show(bos_card)
    expect(page.locator(".card")).to_contain_text(STANDARD.name_of(bos_card))
    ask(page, "Cy", "No")
    expect(display.get_by_text("Ana and Cy swap cards")).to_be_visible()
    ask(page, "Di", "No")
    ask(page, "Ana", "The Infected!")
    look(page, "7-show")

    show(role)
    expect(page.get_by_text("Di wins the Blessing")).to_be_visible()
    expect(page.get_by_text("The plague began with Cy, and passed to Ana")).to_be_visible()
    expect(display.locator(".ledger")).to_contain_text(f"Blessing: {STANDARD.name_of(role)}")
    look(page, "9-ending", audit=True)
    look(display, "9-ending-display", audit=True)

    while box.box.panel.playing:
        page.wait_for_timeout(50)
    # Three reads, the study's warning and its end, and the drum roll and the verdict, of five and three.
    buzzes = [state for _, state in box.box.panel.pin_factory.pin(18).states]
    assert buzzes == [False, *[True, False] * (3 + 2 + 8)]
    flashes = [state for _, state in box.box.panel.pin_factory.pin(17).states]
    assert flashes.count(True) > buzzes.count(True)
    assert not flashes[-1]


def test_a_whole_game_on_the_demo_table(serve, visit, look):
    box = serve("demo")
    page, display = visit(box), visit(box, "/table", "phone")
    look(page, "0-seating", audit=True)
    identities = ["QS", "7H", "KD", "2C"]

    def lay():
        unfold(page, "the demo table")
        for card in identities:
            page.locator(f'[data-post="/demo"] [value="{card}"]').click()  # the last one takes the form away

    def show(card):
        if not box.view["game"]["must_show"]:
            unfold(page, "The camera may read")
        unfold(page, "the demo table")
        page.locator(f'[data-post="/demo"] [value="{card}"]').click()

    play_a_whole_game(page, display, look, box, identities, lay, show)


@pytest.mark.photos
def test_a_whole_game_with_real_photos_as_the_cameras_view(serve, visit, look, shared, tmp_path):
    def photo_of(photo_set, wanted):
        folder = shared / "photos" / photo_set
        scenes = json.loads((folder / "truth.json").read_text())["scenes"]
        return next((folder / scene["file"], scene["cards"]) for scene in scenes if wanted(scene["cards"]))

    def put_in_view(photo):
        shutil.copy(photo, view / photo.name)

    def show(card):
        put_in_view(photo_of("avgustine-rig", lambda cards: cards == [card])[0])

    def clear():
        for picture in view.iterdir():
            picture.unlink()

    view = tmp_path / "view"
    view.mkdir()
    # The set of single cards has no rank under six.
    four, identities = photo_of(
        "sergio-felt", lambda cards: len(cards) == 4 and not any(card[0] in "2345" for card in cards[:2])
    )
    box = serve(f"folder:{view}")
    page, display = visit(box), visit(box, "/table", "tv")
    play_a_whole_game(page, display, look, box, identities, lambda: put_in_view(four), show, clear)


def test_with_no_camera_a_lost_game_is_played_by_taps_on_a_phone(serve, visit, look):
    box = serve()
    page = visit(box, size="phone")
    seat(page, "Ana", "Bo", "Cy")
    tap(page, "Play The Infected")
    for card in "Queen of spades", "2 of hearts":
        page.get_by_role("checkbox", name=card).check()
    tap(page, "These are the cards")
    expect(page.locator("#notice")).to_contain_text("there must be 3")
    page.get_by_role("checkbox", name="3 of hearts").check()
    look(page, "picker", audit=True)
    tap(page, "These are the cards")
    tap(page, "End now")
    tap(page, "Everyone has a card")
    tap(page, "Log the questions")
    ask(page, "Bo", "Not the Infected")
    look(page, "question")
    ask(page, "Cy", "Yes")
    expect(page.get_by_text("Cy, show your card")).to_be_visible()
    tap(page, "2 of hearts")
    expect(page.get_by_text("Bo, show your card")).to_be_visible()
    tap(page, "Queen of spades")
    page.get_by_label("The card drawn").select_option("9D")
    look(page, "claim")
    tap(page, "Keep as a Bargain")
    expect(page.locator(".ledger")).to_contain_text("Bargain: 9 of diamonds")
    assert box.view["curses"] == 1


def test_a_newcomer_with_no_cards_has_the_demo_table_show_them(serve, visit, look):
    box = serve("demo")
    page = visit(box)
    seat(page, *PLAYERS)
    tap(page, "Play The Infected")
    tap(page, "Lay 4 cards on the demo table")
    tap(page, "End now")
    tap(page, "Everyone has a card")
    tap(page, "Log the questions")
    ask(page, "Bo", "Yes")
    look(page, "1-out")
    unfold(page, "The camera may read Bo’s card")
    tap(page, "Show Bo’s card")
    expect(page.locator(".card")).to_have_count(1)
    ask(page, "Cy", "The Infected!")
    tap(page, "Show Cy’s card")
    expect(page.get_by_text("Ana wins the Blessing")).to_be_visible()
    unfold(page, "For the whole deal")
    tap(page, "card on the demo table")
    expect(page.get_by_text("For the whole deal")).to_be_hidden()
    assert box.view["game"]["ending"]["fits"]
