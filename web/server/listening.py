"""The HTTP server. cheroot speaks the protocol; who gets a thread, and for how long, is decided here."""

import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from cheroot import wsgi
from cheroot.server import HTTPConnection, HTTPRequest, SizeCheckWrapper
from flask import Flask

from companion.errors import BadInput
from companion.text.translation import gettext
from web.server.chunks import Chunks
from web.server.limits import KEEP, MAX_CONNECTIONS, ConnectionLimiter

MAX_HEADER_BYTES = 64_000
MAX_CHUNKED_BODY = 3_000_000
IDLE_TIMEOUT_SECONDS = 10
DISCARDING_SECONDS = 30


@contextmanager
def listening(host: str, port: int) -> Iterator[wsgi.Server]:
    """Claims the port at once. Set `wsgi_app` and call `serve`; end the streams before leaving."""
    server = _Server(host, port)
    try:
        server.prepare()
    except OSError as error:
        if "in use" in str(error):
            raise BadInput(
                gettext("Port %(port)s is in use: stop what holds it, or choose another --port.", port=port)
            ) from None
        raise BadInput(
            gettext(
                "Cannot listen on %(host)s, port %(port)s: check --host and --port.", host=host, port=port
            )
        ) from None
    try:
        yield server
    finally:
        server.stop()
        server.limiter.close_all(server.shutdown_timeout)


class _Request(HTTPRequest):
    conn: "_Connection"
    rfile: Any

    def send_headers(self) -> None:
        """Close the connection if its body is unread: cheroot would read it into memory before answering."""
        if self.chunked_read or self.rfile.remaining:
            self.close_connection = self.conn.may_be_sending = True
        super().send_headers()


class _Connection(HTTPConnection):
    RequestHandlerClass = _Request
    may_be_sending = False

    def discard_the_rest(self) -> None:
        """Read and discard the body. Closing on unread bytes sends a reset, which would lose our reply."""
        deadline = time.monotonic() + DISCARDING_SECONDS
        with suppress(OSError):
            self.socket.shutdown(socket.SHUT_WR)
            while time.monotonic() < deadline and self.socket.recv(2**16):
                pass

    def close(self) -> None:
        super().close()
        with suppress(OSError):  # it may hold bytes that a stalled reader never took
            self.wfile.close()


class _Gateway(wsgi.Gateway_10):
    def get_environ(self) -> Any:
        request = self.req
        environ: dict[str, Any] = super().get_environ()  # type: ignore[no-untyped-call]
        environ[KEEP] = lambda: request.server.limiter.keep(request.conn.socket)
        if request.chunked_read:
            body: Any = SizeCheckWrapper(request.conn.rfile, MAX_CHUNKED_BODY)
            environ["wsgi.input"] = Chunks(body)
        return environ


class _Server(wsgi.Server):
    ConnectionClass = _Connection
    max_request_header_size = MAX_HEADER_BYTES

    def __init__(self, host: str, port: int) -> None:
        super().__init__(
            (host, port),
            Flask(__name__),
            numthreads=1,  # the pool goes unused
            request_queue_size=MAX_CONNECTIONS,
            timeout=IDLE_TIMEOUT_SECONDS,
        )
        self.gateway = _Gateway
        self.limiter = ConnectionLimiter()

    def prepare(self) -> None:
        super().prepare()
        # A tablet that left the Wi-Fi would otherwise keep its stream's place for a quarter of an hour.
        if hasattr(socket, "TCP_USER_TIMEOUT"):
            self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 2000 * IDLE_TIMEOUT_SECONDS)

    def process_conn(self, conn: Any) -> None:
        self.limiter.admit(conn.socket, conn.remote_addr, lambda: self._answer(conn))

    def _answer(self, conn: _Connection) -> None:
        stays_open = False
        try:
            with suppress(OSError):
                stays_open = conn.communicate()  # type: ignore[no-untyped-call]
            if conn.may_be_sending:
                self.limiter.keep(conn.socket, kept=False)
                conn.discard_the_rest()
        finally:
            self.limiter.release(conn.socket)
            if stays_open:
                self.put_conn(conn)
            else:
                conn.close()
