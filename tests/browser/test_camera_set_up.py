import re

import pytest
from playwright.sync_api import expect

from companion.storage.settings import load_settings
from tests.browser.tapping import tap
from tests.taught_decks import eventually, shelve, show, tray_of

ANY_BLOB = re.compile("^blob:")


def middle_of(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag_with_a_finger(page, start, end):
    screen = page.context.new_cdp_session(page)
    for kind, points in ("touchStart", [start]), ("touchMove", [end]), ("touchEnd", []):
        touches = [{"x": x, "y": y} for x, y in points]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})


def drag_with_the_mouse(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end)
    page.mouse.up()


def test_the_tray_is_marked_the_camera_tried_and_the_picture_goes_in_a_game(serve, visit, look, tmp_path):
    data, tray = tmp_path / "data", tmp_path / "tray"
    shelve(data, "Birds", Owl=1, Wren=2, Rook=3, Lark=4)
    show(tray, tray_of(1, 2, 3, 4))
    box = serve(f"folder:{tray}")
    box.do("seat", players=["Ana", "Bo", "Cy"])
    box.do("deck", name="Birds")
    page = visit(box, has_touch=True)
    page.get_by_text("Menu", exact=True).click()
    page.get_by_role("link", name="Set up the camera").click()
    expect(page.locator("#test")).to_contain_text("4 of 4 read as Birds: Lark, Owl, Rook, Wren")
    expect(page.locator("#live")).to_have_attribute("src", ANY_BLOB)
    view = page.locator("#aim").bounding_box()

    def corner(name):
        return page.get_by_role("button", name=f"{name} corner")

    def at(x, y):
        return view["x"] + x * view["width"], view["y"] + y * view["height"]

    drag_with_a_finger(page, middle_of(corner("Top right")), at(0.5, 0))
    drag_with_the_mouse(page, middle_of(corner("Bottom right")), at(0.5, 0.6))
    for _ in range(8):
        corner("Bottom left").press("Shift+ArrowUp")
    wanted = pytest.approx([0, 0, 0.5, 0, 0.5, 0.6, 0, 0.6], abs=0.01)
    eventually(lambda: [share for point in load_settings(data).tray or [] for share in point] == wanted)
    expect(page.locator("#test")).to_contain_text("2 of 2 read as Birds: Owl, Wren")
    tap(page, "Settle and lock")
    expect(page.get_by_text("Locked")).to_be_visible()
    look(page, "1-marked", audit=True)

    drag_with_the_mouse(page, middle_of(corner("Bottom right")), at(0.1, 0.1))
    expect(page.get_by_role("alert")).to_contain_text("do not enclose a tray")
    assert middle_of(corner("Bottom right")) == pytest.approx(at(0.5, 0.6), abs=2)
    show(tray, tray_of(1, 2) // 5)
    expect(page.locator("#test")).to_contain_text("Too dark")
    page.set_viewport_size({"width": 390, "height": 844})
    look(page, "2-dark-phone")

    box.do("start", game="infected", role="Owl", deal={"Ana": "Owl", "Bo": "Wren", "Cy": "Rook"})
    expect(page.locator("#blind")).to_contain_text("a secret card may lie in the tray")
    expect(page.locator("#live")).to_have_attribute("src", "/static/tray.svg")
    expect(page.locator("#test")).to_be_empty()
    look(page, "3-in-a-game")
