"""What the pages know of the computer that they run on."""

import logging
import socket
from collections.abc import Callable
from dataclasses import dataclass

from companion.errors import BadInput
from companion.text.translation import gettext
from hardware.system.helper_socket import HelperSocket
from hardware.system.requests import (
    HOTSPOT_ADDRESS,
    Answer,
    NoteCode,
    QuietBuzzer,
    Report,
    Status,
    SystemRequest,
)
from web.joining import Joining

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class HostInfo:
    helper: HelperSocket | None
    """None anywhere but on an installed Pi."""
    origins: Callable[[], list[str]]
    """Where other devices can reach the table now."""
    doctors_pass: str | None = None
    """The token that `companion doctor` sends in place of the GM's code."""

    def ask(self, request: SystemRequest) -> Answer:
        if self.helper is None:
            raise BadInput(gettext("Wi-Fi, the name and the power can be changed only on an installed Pi."))
        return self.helper.ask(request)

    def name(self) -> str | None:
        """Of an installed box, and so of its hotspot."""
        return socket.gethostname() if self.helper else None

    def status(self) -> Status | None:
        return self._ask_if_installed(Report()).status

    def joining(self) -> Joining | None:
        if not self.helper:
            return None
        status = self.status()
        if status and status.hotspot_in_use:
            return Joining([f"http://{HOTSPOT_ADDRESS}"], (status.name, status.hotspot_password), None)
        in_use = (network.ssid for network in (status.known if status else ()) if network.in_use)
        return Joining(self.origins(), None, next(in_use, None))

    def note_code(self, code: str) -> None:
        """Have the code written in the note on the SD card."""
        self._ask_if_installed(NoteCode(code=code))

    def keep_quiet_at_power_up(self, buzzer: int | None, sounds_low: bool) -> None:
        self._ask_if_installed(QuietBuzzer(pin=buzzer, high=sounds_low))

    def _ask_if_installed(self, request: SystemRequest) -> Answer:
        """A failure is only logged."""
        try:
            return self.helper.ask(request) if self.helper else Answer()
        except BadInput as error:
            log.warning("%s", error)
            return Answer()


NOT_INSTALLED = HostInfo(helper=None, origins=list)
