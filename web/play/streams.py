"""Server-sent events. Each one carries the whole state, so a screen that missed some loses nothing."""

import json
from collections.abc import Callable, Iterator
from itertools import islice

from flask import Response, abort, request

from companion.engine.broadcast import Broadcast
from companion.engine.snapshot import Snapshot
from companion.engine.views import Json
from companion.text.translation import gettext
from web.play.places import Place, Places
from web.server.limits import protect_connection

HEARTBEAT = 2.0
# A phone that vanished can take hours to fill its socket, so every stream ends, and browsers reconnect.
MAX_EVENTS = 300
# Together well under the server's connections, and separate, so that viewers cannot use up the GM's.
MAX_VIEWERS, MAX_SEATED, MAX_GMS = 40, 32, 16


class Streams:
    def __init__(self, broadcast: Broadcast) -> None:
        self._broadcast = broadcast
        self._viewers = Places(MAX_VIEWERS)
        self._seated = Places(MAX_SEATED)
        self._gms = Places(MAX_GMS)

    def open(
        self,
        event_for: Callable[[Snapshot], Json],
        *,
        gm: bool = False,
        seated: bool = False,
        beat: str = ":",
    ) -> Response:
        places = self._gms if gm else self._seated if seated else self._viewers
        if (place := places.take(request.remote_addr or "")) is None:
            abort(503, gettext("Too many screens are watching this table."))
        if request.method == "GET":  # a HEAD gives its place back at once
            protect_connection()
        response = Response(self._events(place, event_for, beat), mimetype="text/event-stream")
        response.call_on_close(lambda: places.give_back(place))
        return response

    def _events(self, place: Place, event_for: Callable[[Snapshot], Json], beat: str) -> Iterator[str]:
        sent = None
        for snapshot in islice(self._broadcast.follow(HEARTBEAT), MAX_EVENTS):
            if place.taken_away:
                return
            event = snapshot and event_for(snapshot)
            if event is None or event == sent:
                yield f"{beat}\n\n"
            else:
                yield f"data: {json.dumps(event)}\n\n"
                sent = event
