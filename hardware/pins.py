"""Where pins come from: the Pi's header through lgpio, or gpiozero's mock."""

from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Any

from gpiozero import Factory
from gpiozero.pins.mock import MockFactory, MockPWMPin

from companion.text.translation import gettext

DEVICES = Path("/dev")
HEADER_CHIPS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")


class BoundedMockPin(MockPWMPin):  # type: ignore[misc]
    """A mock pin that keeps only its last changes. gpiozero's keeps them all, and so grows all day."""

    states: Any

    def clear_states(self) -> None:
        super().clear_states()
        self.states = deque(self.states, maxlen=256)


def mock_pins() -> Factory:
    return MockFactory(pin_class=BoundedMockPin)


def header_pins(chip: int | None) -> Factory:
    """The real pins, through lgpio. Left to choose, gpiozero falls back on libraries that a Pi 5 ignores."""
    from gpiozero.pins.lgpio import LGPIOFactory

    return LGPIOFactory(chip=_header_chip() if chip is None else chip)


def _header_chip() -> int | None:
    """Find the header's chip by its label, since its number changes from kernel to kernel."""
    import lgpio

    for device in sorted(DEVICES.glob("gpiochip*")):
        number = int(device.name.removeprefix("gpiochip"))
        with suppress(lgpio.error):
            handle = lgpio.gpiochip_open(number)
            *_, label = lgpio.gpio_get_chip_info(handle)
            lgpio.gpiochip_close(handle)
            if label in HEADER_CHIPS:
                return number
    return None


def explain(error: Exception) -> str:
    """Why the pins cannot be used, and how to fix that."""
    if isinstance(error, ImportError):
        return gettext("The pins need the lgpio library: install it with `sudo apt install python3-lgpio`.")
    if isinstance(error, FileNotFoundError) and ".lgd-nfy" in str(error):
        return gettext(
            "The lgpio library cannot write to the working folder: start from a folder of your own."
        )
    if "busy" in str(error).lower():
        return gettext(
            "Another program holds one of the pins: stop it, or choose other pins in the settings."
        )
    return gettext(
        "The pins cannot be used (%(cause)s): check that this is a Raspberry Pi, "
        "that the user is in the gpio group, and the pins in the settings.",
        cause=error,
    )
