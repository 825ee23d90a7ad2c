"""Two whole boxes on clocks that the test turns, and all that the room could see or hear of each."""

import logging
from contextlib import ExitStack, closing, contextmanager
from types import SimpleNamespace
from unittest.mock import patch

from companion.cli import bootstrap
from companion.cli.bootstrap import create_app
from tests.hardware.recording import Recording
from tests.random_play import do
from web.auth.pairing import Keys, Pairing

PAGES = "/", "/table", "/api/table", "/api/health", "/camera.jpg"
STREAMS = "/api/events", "/live/table", "/live/gm"
GM = {"Authorization": "Bearer RAVEN7"}


class Witness(logging.Handler):
    """The whole box on a clock that the test turns, and all that the room could see or hear of it."""

    def __init__(self, box, pins):
        super().__init__()
        self.box, self.pins = box, pins
        self.client = create_app(box, Pairing(Keys(code="RAVEN7"), box.table.now)).test_client()
        self.replies, self.logs, self.events = [], [], []
        box.camera_loop.step()  # the tray's first report would otherwise come at a time of its own
        self.narration = []
        """When each sentence began, what sounded with it, and what the voice was given to make ahead."""
        box.queue.call(lambda table: table.listeners.extend([self.events.append, self._listen]))

    def _listen(self, snapshot):
        ahead = [sentence.speech for sentence in snapshot.telling.upcoming]
        self.narration.append((self.pins.now, snapshot.narration, snapshot.loops, ahead))

    def emit(self, record):
        self.logs.append(record.getMessage())

    @property
    def view(self):
        return self.box.broadcast.latest.view

    def post(self, url, command=None):
        root = logging.getLogger()
        root.addHandler(self)
        try:
            return self.client.post(url, json=command, headers=GM)
        finally:
            root.removeHandler(self)

    def send(self, command):
        reply = self.post("/api/commands", command)
        assert reply.status_code == 200, (command, reply.text)
        self.replies.append((reply.text, reply.headers["Revision"]))

    def wait(self, seconds):
        def pass_time(table):
            for _ in range(round(seconds * 10)):
                self.pins.advance(0.1)
                table.tick()

        self.box.queue.call(pass_time)

    def seen(self):
        seen = {url: self.client.get(url, headers=GM).text for url in PAGES}
        for url in STREAMS:
            with closing(self.client.get(url, headers=GM)) as stream:
                seen[url] = next(stream.response)
        events = [(event.view, event.cues) for event in self.events]
        heard = {"beacon": self.pins.beacon, "buzzer": self.pins.buzzer, "narration": self.narration}
        return seen | heard | {"replies": self.replies, "events": events, "logs": self.logs}


@contextmanager
def witnessed(data, secret):
    with Recording(has_lantern=False) as pins, ExitStack() as stack:
        with patch.multiple(
            bootstrap,
            open_panel=lambda *_: pins.panel,
            time=SimpleNamespace(monotonic=lambda: pins.now),
            secrets=SimpleNamespace(token_hex=lambda: secret),
        ):
            box = stack.enter_context(bootstrap.open_box(data, "none", "mock"))
        yield Witness(box, pins)


class Twins:
    def __init__(self, one, other):
        self.both = one, other

    @property
    def view(self):
        return self.both[0].view

    @property
    def game(self):
        return self.view["game"]

    def send(self, command, others_command=None):
        for witness, its_command in zip(self.both, (command, others_command or command), strict=True):
            witness.send(its_command)
        self.wait(2.1)

    def wait(self, seconds):
        for witness in self.both:
            witness.wait(seconds)
        assert self.differences() == []

    def differences(self):
        one, other = (witness.seen() for witness in self.both)
        return [channel for channel in one if one[channel] != other[channel]]

    def seat(self, players="ABCDEF"):
        self.send(do("seat", players=list(players)))
        self.send(do("narrator", on=True))
        self.send(do("give", player="B", item="knife"))
        self.send(do("give", player="C", item="mask"))

    def secrets(self, field):
        return [getattr(witness.box.table.position.state.game, field) for witness in self.both]

    def pass_the_lantern(self):
        """Every other player uses the button, and the rest the tablet."""
        self.send(do("lantern_pass"))
        while lantern := self.view["lantern"]:
            for witness in self.both:
                if lantern["to_come"] % 2:
                    witness.pins.press()
                else:
                    witness.replies.append(
                        len(witness.post(f"/secrets/role?player={lantern['player']}").data)
                    )
            self.wait(1)
            for witness in self.both:
                witness.wait(4.5 if lantern["to_come"] % 2 or self.game["name"] != "cells" else 10.5)
                witness.pins.release()


@contextmanager
def twin_boxes(folder, caplog):
    """They draw from different seeds."""
    caplog.set_level(logging.INFO, "markdown_it")  # the twins share its cache, so only one would parse
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.DEBUG, "companion")  # `companion doctor` quietens it
    with witnessed(folder / "one", "one") as one, witnessed(folder / "other", "twin") as other:
        yield Twins(one, other)
