"""What the pages know of the computer that they run on."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from companion.errors import BadInput
from companion.text.translation import gettext
from hardware.system.helper_socket import HelperSocket
from hardware.system.requests import Answer, NoteCode, SystemRequest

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

    def note_code(self, code: str) -> None:
        """Have the code written in the note on the SD card. A failure is only logged."""
        try:
            if self.helper:
                self.helper.ask(NoteCode(code=code))
        except BadInput as error:
            log.warning("%s", error)


NOT_INSTALLED = HostInfo(helper=None, origins=list)
