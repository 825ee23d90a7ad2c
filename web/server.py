"""The HTTP server. Each open stream holds a thread, so there are many."""

from collections.abc import Iterator
from contextlib import contextmanager

from cheroot import wsgi
from flask import Flask

from companion.errors import BadInput

THREADS = 64


@contextmanager
def listening(host: str, port: int) -> Iterator[wsgi.Server]:
    """Claims the port at once. Set `wsgi_app` and call `serve`; end the streams before leaving."""
    server = wsgi.Server((host, port), Flask(__name__), numthreads=THREADS, request_queue_size=THREADS)
    try:
        server.prepare()
    except OSError as error:
        if "in use" in str(error):
            raise BadInput(f"Port {port} is in use: stop what holds it, or choose another --port.") from None
        raise BadInput(f"Cannot listen on {host}, port {port}: check --host and --port.") from None
    try:
        yield server
    finally:
        server.stop()
