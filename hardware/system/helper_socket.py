"""How the table talks to the root helper: a Unix socket, and one line of JSON each way."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from companion.errors import BadInput
from companion.text.translation import gettext
from hardware.system.commands import CommandFailed
from hardware.system.requests import Answer, SystemRequest, parse_request

MAX_REQUEST_BYTES = 2000
TIMEOUT_SECONDS = 20.0

Handler = Callable[[SystemRequest, Callable[[Answer], None]], None]


class HelperSocket:
    """The table's side."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def ask(self, request: SystemRequest) -> Answer:
        try:
            with socket.socket(socket.AF_UNIX) as connection, connection.makefile("rb") as incoming:
                connection.settimeout(TIMEOUT_SECONDS)
                connection.connect(str(self._path))
                connection.sendall(request.model_dump_json().encode() + b"\n")
                answer = Answer.model_validate_json(incoming.readline())
        except (OSError, ValueError):
            raise BadInput(
                gettext("The part of the box that minds Wi-Fi and power does not answer.")
            ) from None
        if answer.refusal:
            raise BadInput(answer.refusal)
        return answer


def serve(listener: socket.socket, handle: Handler) -> None:
    """The root helper's side, until the listener is shut down. The socket's permissions say who may call."""
    with suppress(OSError):
        while True:
            connection, _ = listener.accept()
            threading.Thread(target=_serve_one, args=(connection, handle), daemon=True).start()


def _serve_one(connection: socket.socket, handle: Handler) -> None:
    def answer(answer: Answer) -> None:
        with suppress(OSError):  # a request that has begun is finished, even if the caller has gone
            connection.sendall(answer.model_dump_json().encode() + b"\n")

    with connection, connection.makefile("rb") as incoming:
        connection.settimeout(TIMEOUT_SECONDS)
        try:
            handle(parse_request(incoming.readline(MAX_REQUEST_BYTES)), answer)
        except (BadInput, CommandFailed, OSError) as error:
            answer(Answer(refusal=str(error)))
