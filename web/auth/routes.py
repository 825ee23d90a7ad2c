"""Pairing a browser with the GM's code, or after the box's button was held at power-up."""

from flask import Blueprint, abort, jsonify, redirect, url_for
from pydantic import BaseModel
from werkzeug import Response

from companion.engine.broadcast import Broadcast
from companion.text.translation import gettext
from web.auth.guard import Guard
from web.pages import Pages
from web.server.bodies import sent


class PairingForm(BaseModel, coerce_numbers_to_str=True):
    code: str = ""


def routes(guard: Guard, pages: Pages, broadcast: Broadcast) -> Blueprint:
    pair = Blueprint("pair", __name__)

    def paired() -> Response:
        first_page = "parts.page" if broadcast.latest.box.first_start else "gm.panel"
        return guard.pair(jsonify(go=url_for(first_page)))

    @pair.get("/pair")
    def form() -> Response | str:
        if guard.is_paired():
            return redirect(url_for("gm.panel"))
        return pages.render("auth/pair.html", pairing_window_open=guard.pairing.pairing_window_open)

    @pair.post("/pair")
    def with_code() -> Response:
        guard.require_own_page()
        guard.require_code(sent(PairingForm).code, to_pair=True)
        return paired()

    @pair.post("/pair/button")
    def by_the_button() -> Response:
        guard.require_own_page()
        if not guard.pairing.claim_pairing_window():
            abort(
                401,
                gettext(
                    "The time has run out, or another tablet was first. Power up with the button held again."
                ),
            )
        return paired()

    return pair
