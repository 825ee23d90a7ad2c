"""What kind of computer this is."""

from datetime import date
from pathlib import Path

MODEL = Path("/proc/device-tree/model")
SERIAL = Path("/proc/device-tree/serial-number")
TIME_WAS_SET = Path("/run/systemd/timesync/synchronized")


def on_a_pi() -> bool:
    return MODEL.exists() and MODEL.read_bytes().startswith(b"Raspberry Pi")


def serial_number() -> str | None:
    """Of the Pi's board, which a copy of its SD card does not take along."""
    return SERIAL.read_text().strip("\0") if on_a_pi() and SERIAL.exists() else None


def known_date() -> date | None:
    """Today, unless this is a Pi that no network has told since it started: it has no clock of its own."""
    return date.today() if TIME_WAS_SET.exists() or not on_a_pi() else None
