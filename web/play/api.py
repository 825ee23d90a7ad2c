"""The JSON routes. The pages send their commands through the same one as any program."""

from collections.abc import Callable
from contextlib import suppress

from flask import Blueprint, Response, jsonify, request
from werkzeug.exceptions import RequestEntityTooLarge

from companion.camera import photos
from companion.camera.loop import CameraLoop
from companion.camera.reader_loader import ReaderLoader
from companion.engine.broadcast import Broadcast
from companion.engine.command import Command
from companion.engine.command_queue import CommandQueue
from companion.engine.snapshot import Snapshot
from companion.rules.game import Viewer
from companion.text.translation import gettext
from web.auth.guard import Guard
from web.play.streams import Streams
from web.server.bodies import in_memory

FIRST_FRAME_SECONDS = 0.2
"""The longest that a reply waits for the camera, so that a card laid at once is not taken for a leftover."""


def routes(
    queue: CommandQueue,
    broadcast: Broadcast,
    camera_loop: CameraLoop,
    readers: ReaderLoader,
    guard: Guard,
    streams: Streams,
    now: Callable[[], float],
) -> Blueprint:
    api = Blueprint("api", __name__, url_prefix="/api")

    @api.get("/table")
    def table() -> Response:
        return jsonify(broadcast.latest.view_at(now(), guard.viewer()))

    @api.get("/events")
    def events() -> Response:
        viewer = guard.viewer()
        return streams.open(lambda snapshot: snapshot.view_at(now(), viewer))

    @api.post("/commands")
    def commands() -> Response:
        guard.require_gm()
        command = Command.from_json(_whole_body())
        return reply_with(queue.call(lambda table: table.execute(command)))

    @api.post("/photo")
    def photo() -> Response:
        guard.require_gm()
        asked, upload = broadcast.latest, in_memory(photos.MAX_MEGABYTES)
        at = request.args.get("at", asked.revision, int)
        cards = photos.cards_in(upload, readers.reader_of(asked.deck), asked.awaits)
        return reply_with(queue.call(lambda table: table.see_photo(cards, at)))

    def reply_with(snapshot: Snapshot) -> Response:
        camera_loop.wait_for_first_frame(FIRST_FRAME_SECONDS)
        response = jsonify(snapshot.view_at(now(), Viewer.GM))
        response.headers["Revision"] = str(snapshot.revision)
        return response

    return api


def _whole_body() -> bytes:
    limit = request.max_content_length or 0
    with suppress(RequestEntityTooLarge):
        body = request.get_data()
        # A chunked body is cut at the limit, where one of a stated length is refused.
        if len(body) < limit:
            return body
    raise RequestEntityTooLarge(gettext("A command must be under %(kilobytes)s kB.", kilobytes=limit // 1000))
