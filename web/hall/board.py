"""The hall's board: an app of its own, which anyone may watch and the organiser may speak through."""

from math import ceil
from typing import TYPE_CHECKING

from flask import Flask, Response, abort, jsonify, render_template, request
from jinja2 import StrictUndefined
from pydantic import BaseModel, ValidationError

from companion.convention.hall.board import Board, TooSoon, free_next, needs_someone
from companion.convention.hall.messages import MAX_ANNOUNCEMENT
from companion.rules.games import GAMES
from companion.text.words import builtin_words
from web.app import MAX_REQUEST_BYTES, add_error_replies
from web.auth.pairing import Pairing, TooManyGuesses
from web.play import assets

if TYPE_CHECKING:
    from companion.convention.hall.connection import BrokerConnection


class Order(BaseModel):
    code: str = ""
    text: str = ""


def create_board(board: Board, link: "BrokerConnection", pairing: Pairing) -> Flask:
    app = Flask("web")
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.add_template_filter(lambda seconds: ceil(seconds / 60), "minutes")
    app.register_blueprint(assets.fonts())
    add_error_replies(app)
    titles = {name: builtin_words().say(f"{name}.title") for name in GAMES}
    titles |= {"tale": "An encounter", "journey": "A journey"}

    def render(template: str) -> str:
        tables = board.tables()
        in_need = [name for name, row in tables.items() if needs_someone(row)]
        return render_template(
            template,
            tables=tables,
            in_need=sorted(in_need, key=lambda name: _calls_first(tables[name].get("help_seconds"))),
            free_next=free_next(tables),
            announcement=board.announcement,
            link=link,
            titles=titles,
            GAMES=(),
            MAX_ANNOUNCEMENT=MAX_ANNOUNCEMENT,
        )

    def order() -> Order:
        try:
            sent = Order.model_validate(request.get_json())
            code = sent.code or request.headers.get("Authorization", "").partition(" ")[2]
            if not pairing.accepts(code.encode(errors="replace").decode(), request.remote_addr or ""):
                abort(401, "That is not the organiser's code.")
        except ValidationError:
            abort(400, 'Send one JSON object, whose "code" and "text" are text.')
        except TooManyGuesses:
            abort(429, "Too many wrong codes. Wait a minute, then try again.")
        if not link.connected:
            abort(503, "The broker is out of reach, so nothing was sent.")
        return sent

    @app.get("/")
    def page() -> str:
        return render("hall/board.html")

    @app.get("/tables")
    def tables() -> Response:
        response = Response(render("hall/tables.html"))
        response.add_etag()
        response.make_conditional(request)
        return response

    @app.get("/api/hall")
    def hall() -> Response:
        return jsonify(tables=board.tables())

    @app.post("/api/announcements")
    def announce() -> Response:
        try:
            board.announce(order().text)
        except TooSoon as error:
            abort(429, str(error))
        return jsonify()

    @app.post("/api/forget")
    def forget() -> Response:
        order()
        board.forget_the_offline()
        return jsonify()

    return app


def _calls_first(help_seconds: int | None) -> int:
    return 1 if help_seconds is None else -help_seconds
