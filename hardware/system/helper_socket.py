"""The hatch between the table and the steward: a Unix socket, and one line of JSON each way."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from companion.errors import BadInput
from hardware.system.pi_os import CommandFailed
from hardware.system.requests import Answer, Errand, errand_from

LONGEST_ERRAND = 2000
PATIENCE = 20.0

Attend = Callable[[Errand, Callable[[Answer], None]], None]


class Hatch:
    """The table's side."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def ask(self, errand: Errand) -> Answer:
        try:
            with socket.socket(socket.AF_UNIX) as connection, connection.makefile("rb") as incoming:
                connection.settimeout(PATIENCE)
                connection.connect(str(self._path))
                connection.sendall(errand.model_dump_json().encode() + b"\n")
                answer = Answer.model_validate_json(incoming.readline())
        except (OSError, ValueError):
            raise BadInput("The part of the box that minds Wi-Fi and power does not answer.") from None
        if answer.refusal:
            raise BadInput(answer.refusal)
        return answer


def serve(listener: socket.socket, attend: Attend) -> None:
    """The steward's side, until the listener is shut down. Who may connect is up to the socket's file."""
    with suppress(OSError):
        while True:
            connection, _ = listener.accept()
            threading.Thread(target=_hear, args=(connection, attend), daemon=True).start()


def _hear(connection: socket.socket, attend: Attend) -> None:
    def answer(answer: Answer) -> None:
        with suppress(OSError):  # an errand that has begun is finished, whoever is listening
            connection.sendall(answer.model_dump_json().encode() + b"\n")

    with connection, connection.makefile("rb") as incoming:
        connection.settimeout(PATIENCE)
        try:
            attend(errand_from(incoming.readline(LONGEST_ERRAND)), answer)
        except (BadInput, CommandFailed, OSError) as error:
            answer(Answer(refusal=str(error)))
