"""Pairing a browser with the GM's code."""

from flask import Blueprint, jsonify, redirect, request
from werkzeug import Response

from web.guard import Guard
from web.screens import Screens


def routes(guard: Guard, screens: Screens) -> Blueprint:
    pair = Blueprint("pair", __name__)

    @pair.get("/pair")
    def form() -> Response | str:
        return redirect("/") if guard.is_paired() else screens.render("pair.html")

    @pair.post("/pair")
    def with_code() -> Response:
        guard.require_own_page()
        sent = request.get_json()
        guard.require_code(str(sent.get("code", "")) if isinstance(sent, dict) else "")
        return guard.pair(jsonify(go="/"))

    return pair
