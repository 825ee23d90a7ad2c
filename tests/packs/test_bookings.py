import pytest

from companion.packs.bookings import bookings_in


@pytest.mark.parametrize(
    ("text", "booked"),
    [
        ("The party suffers a Curse.", ["curse"]),
        ("The party does not suffer a Curse.", []),
        ("The party doesn’t suffer the Curse, but the Reader loses a Blessing.", ["take_blessing"]),
        ("There is no Curse. Nobody gains a Bargain.", []),
        ("You do not get across, and suffer a Curse.", ["curse"]),
        ("Whoever did not run gains a Blessing.", ["give_blessing"]),
        ("The Curse is lifted.", []),
        ("No one escapes the Curse.", ["curse"]),
        ("", ["curse"]),
    ],
)
def test_a_denied_reward_is_not_booked(text, booked):
    assert bookings_in(text, "failed") == booked
