"""The whole product on loopback, in this process, so that a test can see its mock pins too."""

import json
import threading
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import count
from types import SimpleNamespace
from unittest.mock import patch
from urllib.request import Request, urlopen

from companion.cli import bootstrap
from companion.cli.bootstrap import Box, create_app, open_box
from web.auth.pairing import Pairing, keys_in
from web.server.listening import listening


class Clock:
    """The real one, which a test may put forward."""

    ahead = 0.0

    def monotonic(self):
        return time.monotonic() + self.ahead


@dataclass
class Served:
    box: Box
    port: int
    code: str
    clock: Clock | None

    def listen(self):
        """Let time fly until the narrator has said all that it has, and done all that it does by itself."""

        def fly(table):
            for _ in range(10_000):
                if not (table.snapshot.narration or table.snapshot.unveiling or table.will_go_on):
                    return
                self.clock.ahead += 0.5
                table.tick()
            raise TimeoutError

        self.box.queue.call(fly)

    @property
    def view(self):
        return self.box.broadcast.latest.view

    def do(self, do, **fields):
        return self._post(
            "commands", {"do": do, **{name.removesuffix("_"): one for name, one in fields.items()}}
        )

    def seat_url(self, player):
        return "/seat#token=" + self._post("seats", {"player": player})["token"]

    def _post(self, route, fields):
        body, headers = json.dumps(fields).encode(), {"Authorization": f"Bearer {self.code}"}
        with urlopen(Request(f"http://127.0.0.1:{self.port}/api/{route}", body, headers)) as reply:
            return json.load(reply)


@contextmanager
def served(data, camera="none", port=0):
    with ExitStack() as stack:
        server = stack.enter_context(listening("127.0.0.1", port))
        seeds = SimpleNamespace(token_hex=map("seed {}".format, count()).__next__)  # the same draws each run
        with patch.multiple(bootstrap, time=(clock := Clock()), secrets=seeds):
            box = stack.enter_context(open_box(data, camera, "mock"))
        pairing = Pairing(keys_in(data), box.table.now, data=data)
        server.wsgi_app = create_app(box, pairing)
        threading.Thread(target=server.serve, daemon=True).start()
        yield Served(box, server.bind_addr[1], pairing.keys.code, clock)
