"""Keeps strangers from crowding out the GM.

Every request has a thread of its own, so none waits behind one that is half sent or never read.
When there are too many, whoever has most loses their oldest.
"""

import socket
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from flask import Blueprint, abort, g, request

from companion.text.translation import gettext

MAX_CONNECTIONS = 200
"""Forty phones that load the page at the same moment need fewer."""
TURN_SECONDS = 10
KEEP = "companion.keep"


@dataclass
class _Visit:
    address: str
    thread: threading.Thread
    kept: bool = False


class ConnectionLimiter:
    def __init__(self) -> None:
        self._visits: dict[socket.socket, _Visit] = {}
        """The oldest first."""
        self._lock = threading.Lock()

    def admit(self, line: socket.socket, address: str, answer: Callable[[], None]) -> None:
        visit = _Visit(address, threading.Thread(target=answer, name="request", daemon=True))
        with self._lock:
            if len(self._visits) >= MAX_CONNECTIONS:
                self._make_room()
            visit.thread.start()
            self._visits[line] = visit

    def keep(self, line: socket.socket, kept: bool = True) -> None:
        with self._lock:
            if visit := self._visits.get(line):
                visit.kept = kept

    def leave(self, line: socket.socket) -> None:
        with self._lock:
            self._visits.pop(line, None)

    def close_all(self, seconds: float) -> None:
        """Replies that are on their way may finish."""
        with self._lock:
            visits = dict(self._visits)
            for line in visits:
                _hang_up(line, socket.SHUT_RD)
        deadline = time.monotonic() + seconds
        for visit in visits.values():
            visit.thread.join(deadline - time.monotonic())

    def _make_room(self) -> None:
        strangers = {line: visit.address for line, visit in self._visits.items() if not visit.kept}
        if counts := Counter(strangers.values()):
            line = max(strangers, key=lambda line: counts[strangers[line]])
            del self._visits[line]
            _hang_up(line, socket.SHUT_RDWR)


def _hang_up(line: socket.socket, how: int) -> None:
    with suppress(OSError):
        line.shutdown(how)


def keep_this_connection() -> None:
    """It is never dropped to make room. For the GM, and for streams, which have a limit of their own."""
    if keep := request.environ.get(KEEP):
        keep()


class Turns:
    """Python runs one thread at a time, so strangers' pages and pictures are drawn one after another."""

    def __init__(self, is_gm: Callable[[], bool]) -> None:
        self._is_gm = is_gm
        self._turn = threading.Lock()

    def taken_at(self, routes: Blueprint) -> Blueprint:
        routes.before_request(self._wait)
        routes.teardown_request(self._pass_on)
        return routes

    def _wait(self) -> None:
        if not self._is_gm():
            g.has_the_turn = self._turn.acquire(timeout=TURN_SECONDS) or abort(
                503, gettext("The box is too busy.")
            )

    def _pass_on(self, _: BaseException | None) -> None:
        if g.pop("has_the_turn", False):
            self._turn.release()
