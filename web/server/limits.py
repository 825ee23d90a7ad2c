"""Limits on connections and rendering, so that other clients cannot lock the GM out.

Every request has a thread of its own, so none waits behind one that is half sent or never read.
When there are too many, the address with the most loses its oldest.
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
MAX_WAIT_SECONDS = 10
KEEP = "companion.keep"


@dataclass
class _ActiveRequest:
    address: str
    thread: threading.Thread
    kept: bool = False


class ConnectionLimiter:
    def __init__(self) -> None:
        self._active: dict[socket.socket, _ActiveRequest] = {}
        """The oldest first."""
        self._lock = threading.Lock()

    def admit(self, sock: socket.socket, address: str, answer: Callable[[], None]) -> None:
        entry = _ActiveRequest(address, threading.Thread(target=answer, name="request", daemon=True))
        with self._lock:
            if len(self._active) >= MAX_CONNECTIONS:
                self._make_room()
            entry.thread.start()
            self._active[sock] = entry

    def keep(self, sock: socket.socket, kept: bool = True) -> None:
        with self._lock:
            if entry := self._active.get(sock):
                entry.kept = kept

    def release(self, sock: socket.socket) -> None:
        with self._lock:
            self._active.pop(sock, None)

    def close_all(self, seconds: float) -> None:
        """Stop reading from every connection, and give replies that are on their way `seconds` to finish."""
        with self._lock:
            active = dict(self._active)
            for sock in active:
                _shut_down(sock, socket.SHUT_RD)
        deadline = time.monotonic() + seconds
        for entry in active.values():
            entry.thread.join(deadline - time.monotonic())

    def _make_room(self) -> None:
        droppable = {sock: entry.address for sock, entry in self._active.items() if not entry.kept}
        if counts := Counter(droppable.values()):
            sock = max(droppable, key=lambda sock: counts[droppable[sock]])
            del self._active[sock]
            _shut_down(sock, socket.SHUT_RDWR)


def _shut_down(sock: socket.socket, how: int) -> None:
    with suppress(OSError):
        sock.shutdown(how)


def protect_connection() -> None:
    """Never drop this connection to make room. For the GM, and for streams, which have their own limit."""
    if keep := request.environ.get(KEEP):
        keep()


class RenderLock:
    """Serves anyone but the GM one request at a time, so that many of them cannot slow the GM down."""

    def __init__(self, is_gm: Callable[[], bool]) -> None:
        self._is_gm = is_gm
        self._lock = threading.Lock()

    def apply_to(self, routes: Blueprint) -> Blueprint:
        routes.before_request(self._acquire)
        routes.teardown_request(self._release)
        return routes

    def _acquire(self) -> None:
        if not self._is_gm():
            if not self._lock.acquire(timeout=MAX_WAIT_SECONDS):
                abort(503, gettext("The box is too busy."))
            g.holds_render_lock = True

    def _release(self, _: BaseException | None) -> None:
        if g.pop("holds_render_lock", False):
            self._lock.release()
