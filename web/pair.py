"""Pairing a browser with the GM's code, or after the box's button was held at power-up."""

from flask import Blueprint, abort, jsonify, redirect, request
from werkzeug import Response

from web.guard import Guard
from web.screens import Screens


def routes(guard: Guard, screens: Screens) -> Blueprint:
    pair = Blueprint("pair", __name__)

    @pair.get("/pair")
    def form() -> Response | str:
        if guard.is_paired():
            return redirect("/")
        return screens.render("pair.html", welcoming=guard.pairing.welcoming)

    @pair.post("/pair")
    def with_code() -> Response:
        guard.require_own_page()
        sent = request.get_json()
        guard.require_code(str(sent.get("code", "")) if isinstance(sent, dict) else "")
        return guard.pair(jsonify(go="/"))

    @pair.post("/pair/button")
    def by_the_button() -> Response:
        guard.require_own_page()
        if not guard.pairing.take_the_welcome():
            abort(
                401, "The time has run out, or another tablet was first. Power up with the button held again."
            )
        return guard.pair(jsonify(go="/"))

    return pair
