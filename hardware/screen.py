"""Whether the Pi is showing the display on a screen of its own."""

from pathlib import Path

WHILE_SHOWING = Path("/run/table-companion-screen")
"""The RuntimeDirectory of table-companion-screen.service."""
CONNECTORS = Path("/sys/class/drm")


def has_a_screen() -> bool:
    return WHILE_SHOWING.exists() and any(
        status.read_text().startswith("connected") for status in CONNECTORS.glob("card*-*/status")
    )
