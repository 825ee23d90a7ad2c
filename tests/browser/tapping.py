def tap(page, name, exact=False):
    """Tap a button, and wait until the box has answered and the screen shows it."""
    press(page.get_by_role("button", name=name, exact=exact))


def press(button):
    """A button that waits at the foot of the screen sends nothing until the page has been read down to it."""
    button.evaluate("button => button.matches('.onward') && scrollTo(0, document.body.scrollHeight)")
    button.click()
    button.page.wait_for_selector("body:not([aria-busy])")


def unfold(page, summary):
    page.locator("details:not([open]) > summary", has_text=summary).click()


def seat(page, *players):
    for number, player in enumerate(players, start=1):
        page.get_by_label(f"Player {number}", exact=True).fill(player)
    tap(page, "Take your seats")
