"""The real server on loopback, with a bounded number of awkward clients."""

import json
import socket
import threading
from contextlib import ExitStack, closing
from http.client import HTTPConnection, HTTPResponse

import pytest

from tests.processes import ask
from tests.serving import served
from tests.taught_decks import eventually
from web.play.streams import MAX_VIEWERS
from web.server.limits import MAX_CONNECTIONS, ConnectionLimiter

TIMEOUT_SECONDS = 8
"""Less than the server's own, so that nothing here passes by waiting for strangers to time out."""
JSON = b"Host: box\r\nContent-Type: application/json\r\n"
STALLS = {
    "says nothing": b"",
    "sends half a head": b"GET /table HTTP/1.1\r\nHost: bo",
    "sends half a body": b"POST /pair HTTP/1.1\r\n%bContent-Length: 500\r\n\r\n{" % JSON,
    "sends half a chunk": b"POST /pair HTTP/1.1\r\n%bTransfer-Encoding: chunked\r\n\r\nfffffff\r\n{" % JSON,
    "is refused and stays": b"POST /api/commands HTTP/1.1\r\n%bContent-Length: 999999999\r\n\r\n{" % JSON,
    "never reads its stream": b"GET /api/events HTTP/1.1\r\nHost: box\r\n\r\n",
    "asks after a stream and stays": b"HEAD /api/events HTTP/1.1\r\nHost: box\r\nContent-Length: 9\r\n\r\n",
    "never reads its replies": b"GET /fonts/book.ttf HTTP/1.1\r\nHost: box\r\n\r\n" * 3,
}


@pytest.fixture
def box(tmp_path):
    with served(tmp_path / "data") as box:
        box.do("seat", players=["Ana", "Bo", "Cy"])
        yield box


@pytest.fixture
def call(box):
    """Opens a connection that sends these bytes, and then nothing more."""
    with ExitStack() as lines:

        def opened(sent):
            line = lines.enter_context(socket.socket())
            line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
            line.settimeout(TIMEOUT_SECONDS)
            line.connect(("127.0.0.1", box.port))
            line.sendall(sent)
            return line

        yield opened


def as_the_gm(box, start, more=""):
    return f"{start} HTTP/1.1\r\nHost: box\r\nAuthorization: Bearer {box.code}\r\n{more}\r\n".encode()


def status_on(line):
    with closing(HTTPResponse(line)) as reply:
        reply.begin()
        return reply.status


def requests_in_hand():
    return sum(thread.name == "request" for thread in threading.enumerate())


@pytest.mark.parametrize("stall", STALLS)
def test_a_crowd_of_stalled_strangers_holds_up_neither_the_gms_tap_nor_stream_nor_upload(box, call, stall):
    command = json.dumps({"do": "give", "player": "Ana", "item": "rope"}).encode()
    with call(as_the_gm(box, "GET /live/gm")).makefile("rb") as stream:
        assert b"200" in stream.readline()
        slow = call(as_the_gm(box, "POST /api/commands", f"Content-Length: {len(command)}\r\n") + command[:5])
        assert status_on(call(as_the_gm(box, "GET /"))) == 200
        for _ in range(MAX_CONNECTIONS + 30):
            call(STALLS[stall])
        assert status_on(call(as_the_gm(box, "GET /"))) == 200
        slow.sendall(command[5:])
        assert status_on(slow) == 200
        assert any(b'"revision": 2' in line for line in stream)
        assert status_on(call(as_the_gm(box, "GET /live/gm"))) == 200
        eventually(lambda: requests_in_hand() <= MAX_CONNECTIONS, TIMEOUT_SECONDS)


def test_one_viewer_too_many_is_told_so_and_gets_a_place_when_another_leaves(box, call):
    viewers = [call(STALLS["never reads its stream"]) for _ in range(MAX_VIEWERS)]
    assert {status_on(viewer) for viewer in viewers} == {200}
    assert status_on(call(STALLS["never reads its stream"])) == 503
    viewers[0].close()
    eventually(lambda: box.do("again") and status_on(call(STALLS["never reads its stream"])) == 200)


def test_room_is_made_at_the_cost_of_whoever_has_most(monkeypatch):
    monkeypatch.setattr("web.server.limits.MAX_CONNECTIONS", 4)
    limiter = ConnectionLimiter()
    with ExitStack() as stack:
        pairs = [[stack.enter_context(end) for end in socket.socketpair()] for _ in range(5)]
        for (ours, theirs), address in zip(pairs, ["phone", "hog", "hog", "hog", "tablet"], strict=True):
            limiter.admit(ours, address, lambda: None)
            theirs.shutdown(socket.SHUT_WR)
        dropped = []
        for ours, _ in pairs:
            try:
                dropped.append(not ours.send(b"?"))
            except BrokenPipeError:
                dropped.append(True)
    assert dropped == [False, True, False, False, False]


@pytest.mark.parametrize(
    ("path", "with_code", "status"),
    [("/api/commands", True, 413), ("/decks/cut/photo", True, 413), ("/backups/restore", False, 401)],
)
def test_a_client_that_sends_all_before_it_reads_gets_its_refusal_and_no_reset(box, path, with_code, status):
    answer, body = ask(box.port, "POST", path, bytes(41 * 10**6), box.code if with_code else None)
    assert (answer, list(json.loads(body))) == (status, ["error"])


def test_an_oversized_upload_is_refused_before_it_is_sent(box, call):
    assert status_on(call(as_the_gm(box, "POST /backups/restore", "Content-Length: 9000000000\r\n"))) == 413


def test_a_command_may_come_in_chunks_but_not_too_many(box):
    assert ask(box.port, "POST", "/api/commands", iter([b'{"do": ', b'"again"}']), box.code)[0] == 200
    assert ask(box.port, "POST", "/api/commands", iter([bytes(10**6)] * 9), box.code)[0] == 413


@pytest.mark.parametrize("rest", [b"fffffff\r\n{", b"ff\r\n", b"nonsense\r\n", b""])
def test_a_sender_that_hangs_up_in_mid_chunk_is_refused(call, rest):
    line = call(b"POST /pair HTTP/1.1\r\n%bTransfer-Encoding: chunked\r\n\r\n%b" % (JSON, rest))
    line.shutdown(socket.SHUT_WR)
    assert status_on(line) == 400


def test_an_endless_head_is_cut_short(call):
    assert status_on(call(b"GET /table HTTP/1.1\r\nCookie: " + b"a" * 65_000)) == 413


def test_a_connection_serves_one_request_after_another(box):
    with closing(HTTPConnection("127.0.0.1", box.port, timeout=TIMEOUT_SECONDS)) as line:
        ports = set()
        for _ in range(3):
            line.request("POST", "/api/commands", '{"do": "again"}', {"Authorization": f"Bearer {box.code}"})
            assert json.load(line.getresponse())["reader"] == "Ana"
            ports.add(line.sock.getsockname())
    assert len(ports) == 1
