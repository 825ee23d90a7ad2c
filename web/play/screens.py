"""The live screens. The panel and the display are drawn once a snapshot, for all who watch."""

import threading
from collections.abc import Callable
from dataclasses import astuple
from typing import Literal

from flask import Flask
from markupsafe import Markup, escape

from companion.engine import seats
from companion.engine.broadcast import Broadcast
from companion.engine.clock import Clock
from companion.engine.phones import Request
from companion.engine.signals import PATTERNS
from companion.engine.snapshot import Snapshot
from companion.engine.views import Json
from companion.narrator.library import sound_of
from companion.rules.fields import Seat
from web.pages import Pages, card_picture
from web.play import ring, route
from web.play.soundtrack import soundtrack

Screen = Literal["gm", "table"]

BEAT = "event: beat\ndata:"
"""A heartbeat that a page can hear, so that it knows when the box has gone."""


class Screens:
    def __init__(
        self,
        app: Flask,
        pages: Pages,
        broadcast: Broadcast,
        now: Callable[[], float],
        hotspot: Callable[[], str | None],
    ) -> None:
        self._hotspot = hotspot
        self._app = app
        self._pages = pages
        self._broadcast = broadcast
        self._now = now
        self._drawn: dict[Screen, tuple[Snapshot, str, Json]] = {}
        self._seats: dict[tuple[Seat | None, Request | None], str] = {}
        self._seats_drawn_from: Snapshot | None = None
        self._drawing = threading.Lock()

    def page(self, screen: Screen, own_screen: bool = False) -> str:
        snapshot = self._broadcast.latest
        body = Markup(self._drawn_from(screen, snapshot)[0])
        return self._pages.render(
            "play/live.html",
            snapshot,
            screen=screen,
            body=body,
            own_screen=own_screen,
            hotspot=self._hotspot(),
        )

    def seat_page(self, key: str) -> str:
        snapshot = self._broadcast.latest
        return self._pages.render(
            "play/seat/page.html", snapshot, body=Markup(self.seat_update(key, snapshot)["html"])
        )

    def seat_update(self, key: str, snapshot: Snapshot) -> Json:
        seat, asking = snapshot.phones.seats.get(key), snapshot.phones.request_of(key)
        with self._drawing:  # one at a time is quicker than all at once
            if self._seats_drawn_from is not snapshot:
                self._seats_drawn_from, self._seats = snapshot, {}
            if (seat, asking) not in self._seats:
                moves = {} if seat is None else seats.moves_of(snapshot, seat)
                values = {"seat": seat, "asking": asking, "moves": moves, "page": seats.page_of(snapshot)}
                with self._app.test_request_context():
                    self._seats[seat, asking] = self._pages.render("play/seat/body.html", snapshot, **values)
            return {
                "html": self._seats[seat, asking],
                "revision": snapshot.revision,
                "language": snapshot.hosting.language,
            }

    def shows_in_public(self, card_id: str) -> bool:
        snapshot = self._broadcast.latest
        picture = card_picture(snapshot, card_id)
        return picture is not None and escape(picture) in self._drawn_from("table", snapshot)[0]

    def update(self, screen: Screen, snapshot: Snapshot) -> Json:
        """One event of the screen's stream. static/play/live.js takes it."""
        html, sound = self._drawn_from(screen, snapshot)
        view = snapshot.public
        return {
            "html": html,
            "sound": sound,
            "flashes": snapshot.hosting.flash or view.slot is not None or "deaf" in view.needs,
            "revision": snapshot.revision,
            "language": snapshot.hosting.language,
            "beacon": snapshot.beacon,
            "clock": self._time_on(snapshot.clock),
            "slot_clock": self._time_on(snapshot.slot_clock),
            "stopwatch": self._time_on(snapshot.stopwatch),
            "cue_number": snapshot.cue_number,
            "cues": [
                {"name": cue, "sound": sound_of(cue), "beats": list(map(astuple, PATTERNS[cue]))}
                for cue in snapshot.cues
            ],
        }

    def _time_on(self, clock: Clock | None) -> Json | None:
        if clock is None or clock.countdown.hidden:
            return None
        counts_up_to = clock.countdown.seconds if clock.countdown.counts_up else None
        return {"left": clock.left(self._now()), "running": clock.running, "counts_up_to": counts_up_to}

    def _drawn_from(self, screen: Screen, snapshot: Snapshot) -> tuple[str, Json]:
        with self._drawing:
            if screen not in self._drawn or self._drawn[screen][0] is not snapshot:
                # A blank request: `url_for` needs one, and no viewer's own may shape what all will get.
                with self._app.test_request_context():
                    html = self._pages.render(
                        f"play/{screen}.html", snapshot, gm=screen == "gm", ring=ring, route=route
                    )
                    self._drawn[screen] = snapshot, html, soundtrack(snapshot)
            return self._drawn[screen][1:]
