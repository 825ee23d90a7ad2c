"""The app factory."""

from flask import Flask, Response, jsonify
from werkzeug.exceptions import HTTPException

from companion.cli.running_box import Box
from companion.engine.table import Refused
from companion.errors import BadInput
from companion.rules.refusal import Malformed
from companion.storage.journal import NotSaved
from web.auth import routes as pair
from web.auth.guard import Guard
from web.auth.pairing import Pairing
from web.manage import backups, camera, decks, doctor, hall, history, packs, slots, this_box
from web.manage.host_info import NOT_INSTALLED, HostInfo
from web.play import api, assets, gm
from web.play import display as public
from web.play.screens import Screens
from web.play.streams import Streams
from web.server.limits import Turns

MAX_REQUEST_BYTES = 64_000

STATUS_OF: dict[type[Exception], int] = {Malformed: 400, BadInput: 400, Refused: 409, NotSaved: 507}

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_app(box: Box, pairing: Pairing, host_info: HostInfo = NOT_INSTALLED) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    app.json.sort_keys = False  # type: ignore[attr-defined]  # players are listed clockwise
    guard, screens, streams = Guard(pairing), Screens(box), Streams(box.broadcast)
    turns = Turns(guard.is_paired)

    app.register_blueprint(api.routes(box, guard, streams))
    app.register_blueprint(turns.taken_at(assets.routes(box, guard, screens)))
    app.register_blueprint(assets.fonts())
    app.register_blueprint(pair.routes(guard, screens))
    app.register_blueprint(turns.taken_at(public.routes(screens, streams)))
    app.register_blueprint(guard.for_the_gm(gm.routes(box, screens, streams)))
    app.register_blueprint(guard.for_the_gm(history.routes(box, screens)))
    app.register_blueprint(guard.for_the_gm(camera.routes(box, screens)))
    app.register_blueprint(guard.for_the_gm(decks.routes(box, screens)))
    app.register_blueprint(guard.for_the_gm(packs.routes(box, screens)))
    app.register_blueprint(guard.for_the_gm(slots.routes(box, screens)))
    app.register_blueprint(guard.for_the_gm(hall.routes(box, screens)))
    app.register_blueprint(guard.for_the_gm(doctor.page(box, screens)))
    app.register_blueprint(doctor.api(box, guard, host_info.doctors_pass))
    app.register_blueprint(guard.for_the_gm(backups.routes(box, screens)))
    app.register_blueprint(guard.for_the_gm(this_box.routes(box, guard, screens, host_info)))

    add_error_replies(app)
    return app


def add_error_replies(app: Flask) -> None:
    for kind in *STATUS_OF, HTTPException:
        app.register_error_handler(kind, _error_reply)
    app.after_request(_with_headers)


def _error_reply(error: Exception) -> tuple[Response, int]:
    if isinstance(error, HTTPException):
        return jsonify(error=error.description), error.code or 500
    status = next(status for kind, status in STATUS_OF.items() if isinstance(error, kind))
    return jsonify(error=str(error)), status


def _with_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
