"""What passes between a service and systemd. Run any other way, none of this does anything."""

import socket
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from companion.files import write_whole
from hardware.wiring import Wiring

PINS = "pins.json"


class Service:
    def __init__(self, environment: Mapping[str, str]) -> None:
        address = environment.get("NOTIFY_SOCKET", "")
        self._address = f"\0{address[1:]}" if address.startswith("@") else address
        self.watchdog_seconds = int(environment.get("WATCHDOG_USEC", 0)) / 1e6
        runtime = environment.get("RUNTIME_DIRECTORY")
        self._runtime = Path(runtime) if runtime else None

    def notify(self, state: str) -> None:
        if self._address:
            # systemd answers a lost message in its own way, by starting us again.
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender, suppress(OSError):
                sender.sendto(state.encode(), socket.MSG_DONTWAIT, self._address)

    def remember(self, name: str, text: str) -> None:
        """Store a value across restarts of the service, until the power goes."""
        if self._runtime:
            write_whole(self._runtime / name, text.encode())

    def recall(self, name: str) -> str | None:
        path = self._runtime and self._runtime / name
        return path.read_text() if path and path.exists() else None

    def note_pins(self, wiring: Wiring) -> None:
        """Remember the pins in use: the settings may have changed by the time that they need driving off."""
        self.remember(PINS, wiring.model_dump_json())

    def pins_last_used(self) -> Wiring | None:
        """None at the first start after power-up."""
        noted = self.recall(PINS)
        return Wiring.model_validate_json(noted) if noted else None
