def tap(page, name, exact=False):
    """Tap a button, and wait until the box has answered and the screen shows it."""
    page.get_by_role("button", name=name, exact=exact).click()
    page.wait_for_selector("body:not([aria-busy])")


def unfold(page, summary):
    page.locator("details:not([open]) > summary", has_text=summary).click()


def seat(page, *players):
    for number, player in enumerate(players, start=1):
        page.get_by_label(f"Player {number}", exact=True).fill(player)
    tap(page, "Take your seats")
