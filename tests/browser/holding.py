"""Controls that show a secret only while they are held."""

from contextlib import contextmanager

from playwright.sync_api import expect

from companion.engine.lantern import READING
from tests.browser.tapping import tap


def centre_of(control):
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


@contextmanager
def holding(page, name):
    """Yields what the pane says. It is checked to be empty before and after."""
    expect(page.locator(".held")).to_be_empty()
    page.mouse.move(**centre_of(page.get_by_role("button", name=name)))
    page.mouse.down()
    yield page.wait_for_function("() => document.querySelector('.held').innerText.trim()").json_value()
    page.mouse.up()
    expect(page.locator(".held:not(:empty)")).to_have_count(0)


def deal_with_two_fingers(page, deal, while_held=lambda: None):
    """One finger holds the control throughout, and another taps each card. Needs `has_touch`."""
    touch = page.context.new_cdp_session(page)

    def touches(kind, *points):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": list(points)})

    thumb = centre_of(page.get_by_role("button", name="Hold to see")) | {"id": 0}
    touches("touchStart", thumb)
    for player, card in deal.items():
        expect(page.locator(".held")).to_contain_text(f"{player}’s card")
        while_held()
        page.wait_for_selector("body:not([aria-busy])")
        finger = centre_of(page.locator(f'.held [data-do="deal"] [value="{card}"]')) | {"id": 1}
        touches("touchStart", thumb, finger)
        touches("touchEnd", finger)
    expect(page.locator(".words", has_text="Deal to")).to_have_count(0)
    touches("touchEnd")
    page.wait_for_selector("body:not([aria-busy])")


def pass_the_tablet(box, page, players, while_held=lambda: None):
    """Returns the role that each player saw."""
    roles = {}
    tap(page, "Pass it round")
    for player in players:
        page.get_by_text(f"I am {player},").click()
        with holding(page, "Hold to see your role") as role:
            roles[player] = role
            while_held()
        box.clock.ahead += READING  # everyone has the tablet for as long
        expect(page.get_by_text(f"I am {player},")).to_have_count(0)
    return roles
