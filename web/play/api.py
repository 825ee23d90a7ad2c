"""The JSON routes. The pages send their commands through the same one as any program."""

from collections.abc import Callable

from flask import Blueprint, Response, abort, jsonify, request

from companion.camera import photos
from companion.camera.loop import CameraLoop
from companion.camera.reader_loader import ReaderLoader
from companion.engine.broadcast import Broadcast
from companion.engine.command import Command
from companion.engine.command_queue import CommandQueue
from companion.engine.snapshot import Snapshot
from companion.rules.game import Viewer
from companion.rules.scene import Cue
from companion.text.translation import gettext
from web.auth.guard import Guard
from web.play.streams import Streams
from web.server.bodies import command_sent, in_memory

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
    last_photo: tuple[int, int] | None = None  # Its hash, and the revision that it led to.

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
        command = command_sent()
        return reply_with(queue.call(lambda table: table.execute(command)))

    @api.post("/photo")
    def photo() -> Response:
        nonlocal last_photo
        guard.require_gm()
        at, upload = request.args.get("at", broadcast.latest.revision, int), in_memory(photos.MAX_MEGABYTES)
        if player := request.args.get("player"):
            card = photos.own_card_in(upload, readers.reader_of(broadcast.latest.deck))
            command = Command.model_validate({"do": "own_card", "player": player, "card": card})
            return reply_with(queue.call(lambda table: table.execute(command, [Cue.CARD_READ])))
        asked = next((one for one in broadcast.follow(1) if one and not one.unveiling), broadcast.latest)
        if asked.awaits and asked.awaits.secret and last_photo == (hash(upload), at):
            abort(409, gettext("That photo was the last one too. Take one of the next card."))
        cards = photos.cards_in(upload, readers.reader_of(asked.deck), asked.awaits)
        snapshot = queue.call(lambda table: table.see_photo(cards, at))
        last_photo = hash(upload), snapshot.revision
        return reply_with(snapshot)

    def reply_with(snapshot: Snapshot) -> Response:
        camera_loop.wait_for_first_frame(FIRST_FRAME_SECONDS)
        response = jsonify(snapshot.view_at(now(), Viewer.GM))
        response.headers["Revision"] = str(snapshot.revision)
        return response

    return api
