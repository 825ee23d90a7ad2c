"""The lights, the buzzer and the button. Only a person can tell that a light lit, so they are asked."""

import time
from collections.abc import Callable, Iterator
from typing import get_args

from companion.camera.setup import is_in_play
from companion.cli.running_box import Box
from companion.doctor.finding import Finding, Part
from companion.engine.table import Refused
from hardware.panel import Beat, Panel

SHOW_SECONDS, PRESS_SECONDS = 1.5, 10.0
IN_PLAY = "A game is being played, and a test would be taken for a signal. Finish or void the round first."

PATTERNS = {"beacon": (Beat(0.3, light=True), Beat(0.2)) * 3, "buzzer": (Beat(0.2, tone=880), Beat(0.3)) * 3}
SIGNS = {"beacon": "blink three times", "lantern": "glow for a moment", "buzzer": "sound three times"}
LED = "turn the LED round, so that its long leg is towards GPIO {pin}, and check its resistor and ground wire"
MENDS = {
    "beacon": LED,
    "lantern": LED,
    "buzzer": "check its wires to GPIO {pin} and ground; if it only clicks, set buzzer_kind to passive",
    "button": "check that it joins GPIO {pin} to ground when it is pressed, and only then",
}


def mend_for(part: Part, panel: Panel) -> str:
    return MENDS[part].format(pin=panel.wiring.pins[part])


def parts_to_try(box: Box) -> list[Part]:
    if box.panel.mocked or box.panel.fault or is_in_play(box.broadcast.latest):
        return []
    return [part for part in get_args(Part) if part in box.panel.wiring.pins]


def check_the_pins(box: Box) -> Iterator[Finding]:
    panel = box.panel
    if panel.fault:
        yield Finding("Pins", "fault", panel.fault)
    elif panel.mocked:
        yield Finding("Pins", "note", "Mock pins: there is no real LED, buzzer or button to try.")
    elif is_in_play(box.broadcast.latest):
        yield Finding("Pins", "ok", f"{panel.label}. They are not tried during a game.")
    else:
        yield Finding("Pins", "ok", f"{panel.label}.")
        if panel.held:
            yield Finding("Button", "fault", f"It is down. If nobody holds it, {mend_for('button', panel)}.")


def try_part(box: Box, part: Part) -> Finding:
    panel, topic = box.panel, part.capitalize()
    if is_in_play(box.broadcast.latest):
        raise Refused(IN_PLAY)
    if part not in parts_to_try(box):
        raise Refused(panel.fault or f"This box has no real {part}.")
    if part == "button":
        if _within(PRESS_SECONDS, lambda: not panel.held) and _within(PRESS_SECONDS, lambda: panel.held):
            return Finding(topic, "ok", "The button works.")
        return Finding(topic, "fault", f"No press was felt: {mend_for(part, panel)}.")
    if part == "lantern":
        panel.glow(True)
        _within(SHOW_SECONDS, lambda: is_in_play(box.broadcast.latest))
        panel.glow(False)
    else:
        panel.play(PATTERNS[part])
        _within(2 * SHOW_SECONDS, lambda: not panel.playing)
    if panel.fault:
        return Finding(topic, "fault", panel.fault)
    return Finding(topic, "note", f"If the {part} did not {SIGNS[part]}: {mend_for(part, panel)}.")


def _within(seconds: float, happened: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        if happened():
            return True
        time.sleep(0.02)
    return False
