"""How a Pi's power supply and processor are faring."""

import re
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

THERMOMETER = Path("/sys/class/thermal/thermal_zone0/temp")
UNDER_VOLTAGE_NOW, UNDER_VOLTAGE_SINCE_BOOT = 1 << 0, 1 << 16


@dataclass(frozen=True)
class Vitals:
    """None is what could not be read."""

    throttled: int | None
    """The firmware's flags."""
    celsius: float | None


def read_vitals() -> Vitals:
    throttled = celsius = None
    with suppress(OSError, subprocess.TimeoutExpired):
        said = subprocess.run(["vcgencmd", "get_throttled"], capture_output=True, text=True, timeout=3).stdout
        if flags := re.match("throttled=0x([0-9a-f]+)", said):
            throttled = int(flags[1], 16)
    with suppress(OSError, ValueError):
        celsius = int(THERMOMETER.read_text()) / 1000
    return Vitals(throttled, celsius)
