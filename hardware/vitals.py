"""How a Pi's power supply and processor are faring, and what is plugged into it."""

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


def devices(root: Path) -> dict[str, str]:
    """What the kernel has found, by kind. No serial number or address is among it."""

    def read(pattern: str) -> str:
        return ", ".join(path.read_text().strip("\0\n") for path in sorted(root.glob(pattern))) or "none"

    firmware = root / "etc/alternatives/cyfmac43455-sdio.bin"
    return {
        "Board": read("proc/device-tree/model"),
        "GPIO chips": ", ".join(path.name for path in sorted(root.glob("dev/gpiochip*"))) or "none",
        "Video devices": read("sys/class/video4linux/video*/name"),
        "Sound cards": read("proc/asound/card[0-9]*/id"),
        "Screens": read("sys/class/drm/card*-*/status"),
        "Wi-Fi firmware": firmware.resolve().name if firmware.exists() else "not selectable",
    }
