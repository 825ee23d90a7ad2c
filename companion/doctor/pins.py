"""The lights, the buzzer and the buttons. Only a person can tell that a light lit, so they are asked."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from companion.doctor.finding import Finding
from companion.errors import Refused
from companion.text.translation import N_, gettext
from hardware.panel import Beat, Panel
from hardware.wiring import Part

SHOW_SECONDS, PRESS_SECONDS = 1.5, 10.0


PATTERNS = {"beacon": (Beat(0.3, light=True), Beat(0.2)) * 3, "buzzer": (Beat(0.2, tone=880), Beat(0.3)) * 3}
TOPICS = {
    "beacon": N_("Beacon"),
    "lantern": N_("Lantern"),
    "buzzer": N_("Buzzer"),
    "button": N_("Button"),
    "table_button": N_("Table button"),
}
NOT_FITTED = {
    "beacon": N_("This box has no real beacon."),
    "lantern": N_("This box has no real lantern."),
    "buzzer": N_("This box has no real buzzer."),
    "button": N_("This box has no real button."),
    "table_button": N_("This box has no real table button."),
}
IF_IT_FAILED = {
    "beacon": N_("If the beacon did not blink three times: %(fix)s."),
    "lantern": N_("If the lantern did not glow for a moment: %(fix)s."),
    "buzzer": N_("If the buzzer did not sound three times: %(fix)s."),
}
LED_FIX = N_(
    "turn the LED round, so that its long leg is towards GPIO %(pin)s, and check its resistor and ground wire"
)
BUTTON_FIX = N_("check that it joins GPIO %(pin)s to ground when it is pressed, and only then")
FIXES = {
    "beacon": LED_FIX,
    "lantern": LED_FIX,
    "buzzer": N_("check its wires to GPIO %(pin)s and ground; if it only clicks, say so under Menu, Parts"),
    "button": BUTTON_FIX,
    "table_button": BUTTON_FIX,
}


@dataclass(frozen=True)
class PinsCheck:
    panel: Panel
    game_on: Callable[[], bool]

    def fix_for(self, part: Part) -> str:
        return gettext(FIXES[part], pin=self.panel.wiring.pins[part])

    def parts_to_try(self) -> list[Part]:
        if self.panel.mocked or self.panel.fault or self.game_on():
            return []
        return list(self.panel.wiring.pins)

    def findings(self) -> Iterator[Finding]:
        panel = self.panel
        if panel.fault:
            yield Finding(gettext("Pins"), "fault", panel.fault)
        elif panel.mocked:
            yield Finding(
                gettext("Pins"), "note", gettext("Mock pins: there is no real LED, buzzer or button to try.")
            )
        elif self.game_on():
            yield Finding(
                gettext("Pins"),
                "ok",
                gettext("%(pins)s. They are not tried during a game.", pins=panel.label),
            )
        else:
            yield Finding(gettext("Pins"), "ok", f"{panel.label}.")
            for button in filter(panel.is_down, panel.wiring.pins):
                yield Finding(
                    gettext(TOPICS[button]),
                    "fault",
                    gettext("It is down. If nobody holds it, %(fix)s.", fix=self.fix_for(button)),
                )

    def require_no_game(self) -> None:
        if self.game_on():
            raise Refused(
                gettext(
                    "A game is being played, and a test would be taken for a signal. "
                    "Finish or void the round first."
                )
            )

    def try_part(self, part: Part) -> Finding:
        panel, topic = self.panel, gettext(TOPICS[part])
        self.require_no_game()
        if part not in self.parts_to_try():
            raise Refused(panel.fault or gettext(NOT_FITTED[part]))
        if "button" in part:
            was_up = _within(PRESS_SECONDS, lambda: not panel.is_down(part))
            if was_up and _within(PRESS_SECONDS, lambda: panel.is_down(part)):
                return Finding(topic, "ok", gettext("The button works."))
            return Finding(topic, "fault", gettext("No press was felt: %(fix)s.", fix=self.fix_for(part)))
        if part == "lantern":
            panel.glow(True)
            _within(SHOW_SECONDS, lambda: self.game_on())
            panel.glow(False)
        else:
            panel.play(PATTERNS[part])
            _within(2 * SHOW_SECONDS, lambda: not panel.playing)
        if panel.fault:
            return Finding(topic, "fault", panel.fault)
        return Finding(topic, "note", gettext(IF_IT_FAILED[part], fix=self.fix_for(part)))


def _within(seconds: float, happened: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        if happened():
            return True
        time.sleep(0.02)
    return False
