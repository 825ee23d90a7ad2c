"""`companion serve` as a process of its own on loopback, so that it can be killed and measured."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

COMPANION = [sys.executable, "-c", "from companion.cli.main import main; main()"]
CODE = "RAVEN7"


def ask(port, method, path, body=None, code=CODE, seconds=60):
    """The status and the body."""
    with closing(HTTPConnection("127.0.0.1", port, timeout=seconds)) as line:
        line.request(method, path, body, {"Authorization": f"Bearer {code}"} if code else {})
        reply = line.getresponse()
        return reply.status, reply.read()


class Process:
    def __init__(self, popen, port, seconds_to_start):
        self.popen, self.port, self.seconds_to_start = popen, port, seconds_to_start

    def get(self, path):
        return json.loads(ask(self.port, "GET", path)[1])

    def send(self, command):
        status, body = ask(self.port, "POST", "/api/commands", json.dumps(command))
        assert status == 200, (command, body)
        return json.loads(body)

    @property
    def cpu_seconds(self):
        user, system = Path(f"/proc/{self.popen.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def status(self, field):
        """Such as Threads, or VmRSS in kB."""
        return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{self.popen.pid}/status").read_text())[1])


def launch(data, camera="none"):
    options = ["--port", "0", "--data", str(data), "--camera", camera, "--gpio", "mock", "--code", CODE]
    return subprocess.Popen([*COMPANION, "serve", *options], stdout=subprocess.PIPE, text=True)


@contextmanager
def process(data, camera="none"):
    """Ready once it has answered a request. It is killed at the end."""
    began = time.monotonic()
    with launch(data, camera) as popen:
        try:
            port = int(re.search(r":(\d+)/", next(line for line in popen.stdout if "Open" in line))[1])
            assert ask(port, "GET", "/")[0] == 200
            yield Process(popen, port, time.monotonic() - began)
        finally:
            popen.kill()
