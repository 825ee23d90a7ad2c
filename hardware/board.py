"""What kind of computer this is."""

from pathlib import Path

MODEL = Path("/proc/device-tree/model")
SERIAL = Path("/proc/device-tree/serial-number")


def on_a_pi() -> bool:
    return MODEL.exists() and MODEL.read_bytes().startswith(b"Raspberry Pi")


def serial_number() -> str | None:
    """Of the Pi's board, which a copy of its SD card does not take along."""
    return SERIAL.read_text().strip("\0") if on_a_pi() and SERIAL.exists() else None
