from playwright.sync_api import expect

from tests.browser.tapping import press, seat, tap, unfold

PLAYERS = "Ana", "Bo", "Cy", "Di"


def pick(page, card):
    tap(page, card, exact=True)


def pass_the_game_by_hand(page, box, title):
    tap(page, f"Play {title}")
    box.do("result", result="passed", winner="Ana")
    tap(page, "Go on")


def tap_through(page, box):
    """Whatever an encounter asks, the first answer on the page."""
    while not box.view["game"]["result"]:
        press(page.locator(".tale .replies button, .tale > form > .primary, #step").first)


def test_a_full_journey_without_a_camera_reaches_the_heart(serve, visit, look):
    box = serve()
    page, display = visit(box), visit(box, "/table", "tv")
    seat(page, *PLAYERS)
    look(page, "01-lobby", audit=True)
    tap(page, "Set out: nine cards")
    expect(page.get_by_text("Tonight you walk into a wood")).to_be_visible()
    tap(page, "To the inn")
    expect(page.get_by_text("The road gives up at an inn")).to_be_visible()
    box.do("give", player="Ana", item="ring")
    tap(page, "Mask")
    look(page, "02-inn", audit=True)
    look(display, "02-inn-display")
    tap(page, "Share them out")
    tap(page, "Into the Wood")
    look(page, "03-path", audit=True)
    look(display, "03-path-display")
    expect(page.get_by_role("button", name="Let the box draw it")).to_be_in_viewport(ratio=1)

    pick(page, "7 of clubs")
    expect(page.get_by_text("did steal Tuesday")).to_be_visible()
    look(page, "04-story", audit=True)
    look(display, "04-story-display")
    tap(page, "Begin")
    unfold(page, "Let the box count")
    for voter, choice in zip(PLAYERS, ["Cy", "Di", "Di", "Bo"], strict=True):
        page.get_by_label(f"{voter} votes for").select_option(choice)
    look(page, "05-poll", audit=True)
    tap(page, "Count the votes")
    expect(page.get_by_text("A tie. Ana, as Reader")).to_be_visible()
    expect(page.locator(".replies button")).to_have_text(["Cy", "Di"])
    tap(page, "Di", exact=True)
    tap(page, "Start the clock")
    look(page, "06-clock", audit=True)
    look(display, "06-clock-display")
    tap(page, "The defence rests")
    tap(page, "Not guilty")
    assert "How disappointing" not in page.content() + display.content()
    tap(page, "It is empty")
    expect(page.get_by_text("Di takes a Bargain: 7 of clubs")).to_be_visible()
    look(page, "07-outcome", audit=True)
    tap(page, "Go on")
    expect(page.get_by_text("Bo, you are the Reader")).to_be_visible()

    pick(page, "Queen of spades")
    look(page, "08-threshold", audit=True)
    pass_the_game_by_hand(page, box, "The Infected")
    pick(page, "Ace of spades")
    pass_the_game_by_hand(page, box, "The Assassin")
    expect(page.get_by_text("This is the Mire")).to_be_visible()
    for card in (
        "5 of diamonds",
        "Queen of diamonds",
        "Ace of diamonds",
        "King of diamonds",
        "King of spades",
        "2 of spades",
    ):
        pick(page, card)
        tap_through(page, box)
        tap(page, "Go on")

    expect(display.get_by_text("a pair of brass scales")).to_be_visible()
    look(page, "09-heart", audit=True)
    for player in PLAYERS:
        page.get_by_label(f"{player} dies").set_checked(player == "Bo")
    tap(page, "Confirm the deaths")
    expect(display.get_by_text("Bo did not cry out")).to_be_visible()
    look(page, "10-epilogue", audit=True)

    page.get_by_role("link", name="Read the chronicle").click()
    expect(page.get_by_role("heading", name="1. The Night Judge")).to_be_visible()
    expect(page.get_by_role("heading", name="9. The Widow’s Shears")).to_be_visible()
    look(page, "11-chronicle", audit=True)
    page.emulate_media(media="print")
    expect(page.get_by_role("button", name="Print")).to_be_hidden()


def test_a_short_journey_on_a_phone_ends_in_flight_and_can_be_resumed(serve, visit, look):
    box = serve()
    page = visit(box, size="phone")
    seat(page, *PLAYERS)
    look(page, "01-lobby")
    tap(page, "A short journey")
    tap(page, "To the inn")
    look(page, "02-inn")
    tap(page, "Leave without")

    unfold(page, "Someone joins")
    page.get_by_label("A newcomer’s name").fill("<b>Ed</b>")
    tap(page, "Join", exact=True)
    tap(page, "Move <b>Ed</b> one seat earlier")
    tap(page, "Bo leaves")
    page.get_by_label("New name").fill("Anna")
    tap(page, "Rename", exact=True)
    assert list(box.view["players"]) == ["Anna", "Cy", "<b>Ed</b>", "Di"]
    look(page, "03-company", audit=True)
    page.keyboard.press("Escape")

    pick(page, "Ace of diamonds")
    look(page, "04-story")
    tap(page, "Begin")
    for _ in range(2):
        tap(page, "Start the clock")
        tap(page, "Said it: next")
        look(page, "05-turns")
        box.do("expire")
    tap(page, "Go on")

    page.get_by_text("Menu", exact=True).click()
    tap(page, "Put this journey aside")
    page.goto("/saved")
    look(page, "06-saved", audit=True)
    page.get_by_role("button", name="Resume").click()

    pick(page, "Ace of clubs")
    for label in "Begin", "Start the clock", "Hands off", "He woke", "Go on":
        tap(page, label)
    box.do("grant", as_="blessing", card="9S", player="Di")
    pick(page, "4 of hearts")
    for label in "Begin", "Start the clock", "All fists are out":
        tap(page, label)
    page.get_by_role("checkbox", name="Cy").check()
    look(page, "07-players")
    tap(page, "That is everyone")
    look(page, "08-outcome")
    tap(page, "Go on")

    expect(page.get_by_text("At the third Curse the birds stop")).to_be_visible()
    expect(page.locator("[name='dead[]']:checked")).to_have_count(3)
    look(page, "09-flight")
    tap(page, "Confirm the deaths")
    expect(page.get_by_role("heading", name="Afterwards")).to_be_visible()
    (survivor,) = box.view["players"].keys() - box.view["journey"]["dead"]
    expect(page.get_by_text(f"The stile tips {survivor} into the cabbages")).to_be_visible()
    look(page, "10-epilogue")
    page.goto("/chronicle")
    look(page, "11-chronicle")


def test_an_encounter_is_played_alone_from_the_lobby(serve, visit, look):
    box = serve()
    page = visit(box, size="upright")
    seat(page, *PLAYERS)
    page.get_by_role("link", name="Play one encounter").click()
    look(page, "0-list", audit=True)
    page.get_by_label("The Windfall").get_by_role("button", name="Play").click()
    tap(page, "Begin")
    tap(page, "Go on")
    look(page, "1-number")
    for fingers in "0020":
        tap(page, fingers, exact=True)
    tap(page, "Let the box draw it")
    look(page, "2-cards")
    tap_through(page, box)
    expect(page.get_by_text("Cy gains a Blessing")).to_be_visible()
    tap(page, "Go on")
    expect(page.get_by_role("heading", name="What shall we play?")).to_be_visible()
