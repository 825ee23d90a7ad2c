"""Pairing without the code: hold the button while the box powers up."""

from collections.abc import Callable

from hardware.panel import Beat, Panel, Pattern
from web.auth.pairing import Pairing

POLL_SECONDS = 0.1
MAX_HOLD_SECONDS = 60
"""Any longer is a jammed button, or a lantern that is lying on it."""

LET_GO: Pattern = (Beat(0.15, light=True, tone=1319), Beat(0.15)) * 3


def pair_on_release(panel: Panel, pairing: Pairing, sleep: Callable[[float], None]) -> None:
    """Call once, at power-up: a press at any later time belongs to the lantern."""
    if not panel.held:
        return
    panel.play(LET_GO)
    for _ in range(round(MAX_HOLD_SECONDS / POLL_SECONDS)):
        sleep(POLL_SECONDS)
        if not panel.held:
            pairing.open_pairing_window()
            return
