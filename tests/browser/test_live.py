import socket
import time

from playwright.sync_api import expect

from tests.browser.holding import centre_of
from tests.browser.tapping import ask, seat, tap, unfold
from tests.serving import served

NASTY = ['<img src=x onerror="a()">', "' data-x='**{others}**", "__proto__", "W" * 40]


def test_a_tablet_pairs_by_typing_the_code(serve, visit, look):
    box = serve()
    page = visit(box, "/")
    look(page, "pairing", audit=True)
    page.get_by_label("The GM’s code").fill("wrong")
    tap(page, "Pair this tablet")
    expect(page.get_by_text("That is not the GM's code.")).to_be_visible()
    page.get_by_label("The GM’s code").fill(f" {box.code.lower()} ")
    tap(page, "Pair this tablet")
    expect(page.get_by_text("Who is at the table?")).to_be_visible()
    assert page.evaluate("isSecureContext") is False


def test_names_stay_text(serve, visit, look):
    box = serve()
    page, tv = visit(box, size="phone"), visit(box, "/table", "tv")
    seat(page, *NASTY)
    tap(page, "Play The Infected")
    box.do("lay", cards=["QS", "2H", "3H", "4H"])
    box.do("expire")
    expect(page.locator(".stage")).to_contain_text(f"{NASTY[0]} asks first")
    tap(page, "Everyone has a card")
    tap(page, "Log the questions")
    for name in NASTY[1:]:
        ask(page, name, "No")
        expect(page.locator(".words .ask")).to_have_text(f"{name} asks.")
    expect(tv.locator(".ring text").first).to_have_text(NASTY[0][:10] + "…")
    look(tv, "long-names-display")
    look(page, "long-names")


def test_an_update_keeps_what_is_being_typed_and_chosen(serve, visit):
    box = serve()
    box.do("seat", players=["Ana", "Bo", "Cy"])
    page = visit(box)
    unfold(page, "Items and corrections")
    page.get_by_label("Give to").select_option("Cy")
    page.get_by_text("Menu", exact=True).dispatch_event("click")
    page.locator("#new-table > summary").dispatch_event("click")
    page.get_by_label("Player 1", exact=True).press_sequentially("Ze")
    box.do("grant", as_="curse")
    expect(page.get_by_text("Curses: 1 of 3")).to_be_attached()
    page.keyboard.type("d")
    expect(page.get_by_label("Player 1", exact=True)).to_have_value("Zed")
    expect(page.get_by_label("Give to")).to_have_value("Cy")


def test_nothing_moves_under_a_finger_and_the_stale_tap_is_refused(serve, visit):
    box = serve()
    box.do("seat", players=["Ana", "Bo", "Cy"])
    page, display = visit(box), visit(box, "/table")
    page.get_by_role("button", name="Play The Infected").hover()
    page.mouse.down()
    box.do("grant", as_="curse")
    expect(display.get_by_text("Curses: 1 of 3")).to_be_visible()
    expect(page.get_by_text("Curses: 0 of 3")).to_be_visible()
    page.mouse.up()
    expect(page.locator("#notice")).to_contain_text("moved on")
    expect(page.get_by_text("Curses: 1 of 3")).to_be_visible()


def test_a_sleeping_tablet_catches_up_when_it_wakes(serve, visit):
    def set_hidden(hidden):
        page.evaluate(
            """(value) => {
                Object.defineProperty(document, "hidden", { value, configurable: true });
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )

    box = serve()
    page, awake = visit(box), visit(box, "/table")
    set_hidden(True)
    box.do("seat", players=["Ana", "Bo", "Cy"])
    expect(awake.locator(".party")).to_be_visible()
    expect(page.locator(".ledger")).to_have_count(0)
    set_hidden(False)
    expect(page.locator(".ledger")).to_contain_text("Cy")


def test_a_lost_box_is_shown_and_the_game_comes_back_with_its_clock_paused(visit, tmp_path):
    # Only a port that is asked for by number can be claimed again at once.
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with served(tmp_path, port=port) as box:
        page = visit(box)
        seat(page, "Ana", "Bo", "Cy")
        box.do("start", game="infected", role="QS", deal={"Ana": "QS", "Bo": "2H", "Cy": "3H"}, limit=300)
    expect(page.locator("#lost")).to_be_visible()
    with served(tmp_path, port=port) as box:
        expect(page.locator("#lost")).to_be_hidden()
        tap(page, "Resume")
        assert box.box.broadcast.latest.clock.running


def test_a_grave_tap_is_confirmed_in_the_page_and_withdrawn_if_the_table_moves_on_meanwhile(
    serve, visit, look
):
    def void(answer, meanwhile=lambda: None):
        if not page.get_by_role("button", name="Void this round").is_visible():
            page.get_by_text("Menu", exact=True).click()
        page.get_by_role("button", name="Void this round").click()
        expect(page.get_by_role("dialog")).to_contain_text("Drop this round with nothing booked?")
        meanwhile()
        if answer:
            tap(page, answer)

    box = serve()
    box.do("seat", players=["Ana", "Bo", "Cy"])
    box.do("start", game="infected", role="QS")
    page = visit(box, go_ahead=False)
    void("Cancel", lambda: look(page, "question", audit=True))
    void(None, lambda: box.do("grant", as_="curse"))
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.locator("#notice")).to_contain_text("moved on")
    assert box.view["game"]
    expect(page.get_by_text("Curses: 1 of 3")).to_be_visible()
    void("Go ahead")
    expect(page.get_by_text("What shall we play?")).to_be_visible()


def test_a_page_is_under_300_kb_without_its_pictures(serve, visit):
    box = serve("demo")
    box.do("seat", players=list("ABCDEFGHIJ"))
    box.do("start", game="infected", role="QS")
    page = visit(box)
    sizes = page.evaluate("""async () => {
        await document.fonts.ready;
        return performance.getEntries().filter((one) => one.encodedBodySize && !/jpg|svg/.test(one.name))
            .map((one) => one.encodedBodySize);
    }""")
    assert 100_000 < sum(sizes) < 300_000


def test_a_double_tap_is_one_move(serve, visit):
    box = serve()
    box.do("seat", players=["Ana", "Bo", "Cy"])
    for item in "key", "rope":
        box.do("give", player="Ana", item=item)
    page = visit(box, has_touch=True)
    undo = centre_of(page.get_by_role("button", name="Undo"))
    touch = page.context.new_cdp_session(page)
    began = time.time()
    for moment in began, began + 0.25:  # stamped, so that a slow machine makes the same gesture
        for kind, points in ("touchStart", [undo]), ("touchEnd", []):
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": moment})
        expect(page.locator(".ledger")).not_to_contain_text("Rope")
        page.wait_for_selector("body:not([aria-busy])")
    page.get_by_text("Menu", exact=True).click()
    assert box.view["players"]["Ana"]["items"] == ["key"]
