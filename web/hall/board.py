"""The hall's board: an app of its own, which anyone may watch and the organiser sends announcements from."""

from math import ceil
from typing import TYPE_CHECKING

from flask import Flask, Response, abort, jsonify, render_template, request
from pydantic import BaseModel

from companion.convention.hall.board import Board, TooSoon, free_next, needs_someone
from companion.convention.hall.messages import MAX_ANNOUNCEMENT
from companion.packs.builtin_words import builtin_role_games, builtin_words
from companion.rules.games import GAMES
from companion.text.translation import gettext
from companion.text.words import translated
from web.app import new_app
from web.auth.pairing import Pairing, TooManyGuesses
from web.server.bodies import sent

if TYPE_CHECKING:
    from companion.convention.hall.connection import BrokerConnection

ANSWER_SECONDS = 3


class OrganiserForm(BaseModel):
    code: str = ""
    text: str = ""


def create_board(board: Board, connection: "BrokerConnection", pairing: Pairing) -> Flask:
    app = new_app()
    app.add_template_filter(lambda seconds: ceil(seconds / 60), "minutes")
    english = {name: builtin_words().say(f"{name}.title") for name in GAMES} | builtin_role_games()
    titles = {name: translated(f"{name}.title", title) for name, title in english.items()}

    def render(template: str) -> str:
        tables = board.tables()
        in_need = [name for name, row in tables.items() if needs_someone(row)]
        return render_template(
            template,
            tables=tables,
            in_need=sorted(in_need, key=lambda name: _calls_first(tables[name].get("help_seconds"))),
            free_next=free_next(tables),
            announcement=board.announcement,
            link=connection,
            titles=titles | {"tale": gettext("An encounter"), "journey": gettext("A journey")},
            MAX_ANNOUNCEMENT=MAX_ANNOUNCEMENT,
        )

    def organisers_form() -> OrganiserForm:
        request.get_json()  # refuses any other type of body, which another site's form could send
        form = sent(OrganiserForm)
        code = form.code or request.headers.get("Authorization", "").partition(" ")[2]
        try:
            if not pairing.accepts(code, request.remote_addr or ""):
                abort(401, gettext("That is not the organiser's code."))
        except TooManyGuesses:
            abort(429, gettext("Too many wrong codes. Wait a minute, then try again."))
        if not connection.connected:
            abort(503, gettext("The broker is out of reach, so nothing was sent."))
        return form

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
            taken = board.announce(organisers_form().text).result(ANSWER_SECONDS)
        except TooSoon as error:
            abort(429, str(error))
        except TimeoutError:
            abort(503, gettext("The broker has not answered, so the tables may not have it."))
        if not taken:
            abort(503, gettext("The broker refused it: the board’s user must be allowed to announce."))
        return jsonify()

    @app.post("/api/forget")
    def forget() -> Response:
        organisers_form()
        board.forget_the_offline()
        return jsonify()

    return app


def _calls_first(help_seconds: int | None) -> int:
    return 1 if help_seconds is None else -help_seconds
