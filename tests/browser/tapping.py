def tap(page, name, exact=False):
    """Tap a button, and wait until the box has answered and the screen shows it."""
    press(page.get_by_role("button", name=name, exact=exact))


def press(button):
    button.wait_for()
    button.page.wait_for_load_state()  # a new page shows its buttons before their script has come
    button.click()
    button.page.wait_for_selector("body:not([aria-busy])")


def unfold(page, summary):
    """With the drawer that it is in, if any."""
    fold = page.locator("details:not([open]) > summary", has_text=summary)
    for drawer in page.locator(".drawer:not([open])", has=fold).all():
        drawer.locator("> summary").click()
    fold.click()


def seat(page, *players):
    for number, player in enumerate(players, start=1):
        page.get_by_label(f"Player {number}", exact=True).fill(player)
    tap(page, "Take your seats")


def ask(page, target, answer):
    """Logs a question of The Infected."""
    press(page.get_by_role("group", name=target, exact=True).get_by_role("button", name=answer, exact=True))


def press_the_button(box):
    button = box.box.panel.pin_factory.pin(box.box.panel.wiring.button)
    button.drive_low()
    button.drive_high()
