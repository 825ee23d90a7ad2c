"""The ways in which a new tablet can reach the box now."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Joining:
    origins: list[str]
    """With none, the box is on no network."""
    hotspot: tuple[str, str] | None
    """Its name and password, if it is on."""
    network: str | None
    """The Wi-Fi that the box is on."""
