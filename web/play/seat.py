"""A player's own phone: its page, and the API behind it."""

import secrets
from collections.abc import Callable
from typing import TypeVar

from flask import Blueprint, Response, abort, jsonify, make_response, request, url_for
from pydantic import BaseModel, StrictStr
from werkzeug.exceptions import ServiceUnavailable

from companion.camera import photos
from companion.camera.reader_loader import ReaderLoader
from companion.engine import night, seats
from companion.engine.broadcast import Broadcast
from companion.engine.command import Command
from companion.engine.command_queue import CommandQueue
from companion.engine.phones import key_of
from companion.engine.snapshot import Snapshot
from companion.engine.table import Table
from companion.engine.views import Json, as_json
from companion.text.translation import gettext
from web.auth.guard import SEAT_TOKEN, YEAR, Guard
from web.pages import Pages
from web.play.screens import BEAT, Screens
from web.play.streams import Streams
from web.server.bodies import command_sent, in_memory, sent
from web.server.limits import protect_connection

Answer = TypeVar("Answer")


class Player(BaseModel):
    player: StrictStr


class Token(BaseModel):
    token: StrictStr


def api(
    queue: CommandQueue,
    broadcast: Broadcast,
    readers: ReaderLoader,
    guard: Guard,
    origins: Callable[[], list[str]],
) -> Blueprint:
    api = Blueprint("seat_api", __name__, url_prefix="/api")

    def reply_after(key: str, job: Callable[[Table], object]) -> Response:
        def run(table: Table) -> tuple[Json, int]:
            job(table)
            return seats.private_view(table, key), table.snapshot.revision

        view, revision = _once_unveiled(queue, broadcast, run)
        return make_response(view, {"Revision": str(revision)})

    @api.post("/seats")
    def give() -> Response:
        guard.require_gm()
        token, player = _new_token(), sent(Player).player
        command = Command.model_validate({"do": "give_seat", "player": player, "key": key_of(token)})
        queue.call(lambda table: table.execute(command))
        is_local = request.host.partition(":")[0] in ("127.0.0.1", "localhost")
        origin = next(iter(origins() if is_local else ()), request.host_url.rstrip("/"))
        return jsonify(token=token, url=f"{origin}{url_for('seat.page')}#token={token}")

    @api.get("/seat")
    def view() -> Response:
        key = _seated_key(guard, broadcast)
        return jsonify(queue.call(lambda table: seats.private_view(table, key)))

    @api.post("/seat/commands")
    def commands() -> Response:
        key, command = _seated_key(guard, broadcast), command_sent()
        return reply_after(key, lambda table: seats.make_move(table, key, command))

    @api.post("/seat/photo")
    def photo() -> Response:
        key, asked = _seated_key(guard, broadcast), broadcast.latest
        card = photos.own_card_in(in_memory(photos.MAX_MEGABYTES), readers.reader_of(asked.deck))
        return reply_after(key, lambda table: seats.take_own_card(table, key, card, asked.rounds))

    return api


def pages(
    queue: CommandQueue, broadcast: Broadcast, guard: Guard, pages: Pages, screens: Screens, streams: Streams
) -> Blueprint:
    seat = Blueprint("seat", __name__)

    def keeping(token: str, response: Response) -> Response:
        response.set_cookie(guard.seat_cookie, token, max_age=YEAR, httponly=True, samesite="Lax")
        return response

    @seat.get("/seat")
    def page() -> Response:
        """A phone gets its token first. It opens nothing until the GM lets it in."""
        token = guard.seat_token() or _new_token()
        return keeping(token, make_response(screens.seat_page(key_of(token))))

    @seat.get("/live/seat")
    def live() -> Response:
        key = key_of(guard.seat_token())
        is_seated = key in broadcast.latest.phones.seats

        def update(snapshot: Snapshot) -> Json:
            return screens.seat_update(key, snapshot)

        return streams.open(update, seated=is_seated, beat=BEAT)

    @seat.post("/seat/ask")
    def ask() -> Response:
        guard.require_own_page()
        token = guard.seat_token() or abort(
            400, gettext("This page needs cookies: allow them, and reload it.")
        )
        asked = {"do": "ask_seat", "player": sent(Player).player, "key": key_of(token)}
        command = Command.model_validate(asked | {"sender": request.remote_addr or ""})
        _once_unveiled(queue, broadcast, lambda table: table.execute(command))
        return jsonify()

    @seat.post("/seat/enter")
    def enter() -> Response:
        guard.require_own_page()
        token = sent(Token).token
        seats.seat_of(broadcast.latest, key_of(token))
        return keeping(token, jsonify(go=url_for(".page")))

    @seat.get("/seat/secret")
    def secret() -> str:
        key = _seated_key(guard, broadcast)
        snapshot, secret = queue.call(lambda table: (table.snapshot, seats.secret_of(table, key)))
        return pages.render(
            "play/seat/secret.html", snapshot, secret=secret and as_json(secret, snapshot.names)
        )

    @seat.post("/seat/night")
    def tap_in_the_night() -> str:
        key, tap = _seated_key(guard, broadcast), sent(night.NightTap)
        lines, is_refused = _once_unveiled(
            queue, broadcast, lambda table: night.answer_to(table, seats.seat_of(table.snapshot, key), tap)
        )
        return pages.render("play/night_note.html", lines=lines, is_refused=is_refused)

    return seat


def _new_token() -> str:
    return SEAT_TOKEN + secrets.token_urlsafe(24)


def _seated_key(guard: Guard, broadcast: Broadcast) -> str:
    seats.seat_of(broadcast.latest, key := key_of(guard.seat_token()))
    if "Authorization" not in request.headers:
        guard.require_own_page()
    protect_connection()
    return key


def _once_unveiled(queue: CommandQueue, broadcast: Broadcast, job: Callable[[Table], Answer]) -> Answer:
    """During an unveiling, even a refusal could tell how it ends."""
    for snapshot in broadcast.follow(1):
        if snapshot and not snapshot.unveiling:
            for answer in queue.call(lambda table: [] if table.snapshot.unveiling else [job(table)]):
                return answer
    raise ServiceUnavailable(gettext("The box is too busy."))
