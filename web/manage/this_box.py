"""The "This box" page: pairing, the table card, Wi-Fi, the name and the power."""

import threading

from flask import Blueprint, abort, jsonify, request
from werkzeug import Response

from companion.cli.running_box import Box
from companion.errors import BadInput
from hardware.system import requests
from hardware.system.requests import HOTSPOT_ADDRESS, TRIAL_MINUTES, Answer, parse_request
from web.auth.guard import Guard
from web.manage.host_info import HostInfo
from web.play.screens import Screens

SHUTTING_DOWN = "The game is saved, and the box is shutting down. Unplug it in 20 seconds."


def routes(box: Box, guard: Guard, screens: Screens, host_info: HostInfo) -> Blueprint:
    this_box = Blueprint("this_box", __name__)
    on_trial = threading.Event()

    def ask(asked: requests.SystemRequest) -> Answer:
        answer = host_info.ask(asked)
        (on_trial.set if answer.trying else on_trial.clear)()
        return answer

    @this_box.before_app_request
    def vouch_for_the_network() -> None:
        if on_trial.is_set() and guard.is_paired():
            try:
                ask(requests.Reached())
            except BadInput:  # a steward that is gone must not slow every tap
                on_trial.clear()

    @this_box.get("/box")
    def page() -> str:
        answer = Answer()
        try:
            answer = ask(requests.Report()) if host_info.helper else answer
        except BadInput as error:
            answer.refusal = str(error)
        return screens.render(
            "manage/box/page.html",
            **dict(answer),
            installed=host_info.helper is not None,
            origins=host_info.origins(),
            code=guard.pairing.keys.code,
            code_is_fixed=guard.pairing.code_is_fixed,
            unpaired="unpaired" in request.args,
            countries=requests.countries() if answer.status else {},
            HOTSPOT_ADDRESS=HOTSPOT_ADDRESS,
            TRIAL_MINUTES=TRIAL_MINUTES,
        )

    @this_box.post("/box")
    def change() -> Response:
        asked = parse_request(request.get_data())
        ask(asked)
        return jsonify(note=SHUTTING_DOWN) if isinstance(asked, requests.ShutDown) else jsonify(go="/box")

    @this_box.post("/box/unpair")
    def unpair_all() -> Response:
        guard.pairing.unpair_all(box.data)
        host_info.note_code(guard.pairing.keys.code)
        return guard.pair(jsonify(go="/box?unpaired"))

    @this_box.get("/box/hotspot-card.pdf")
    def hotspot_card() -> Response:
        status = ask(requests.Report()).status or abort(503)
        return _card(f"http://{HOTSPOT_ADDRESS}", (status.name, status.hotspot_password))

    @this_box.get("/box/card.pdf")
    def card() -> Response:
        origins, asked_at = host_info.origins(), request.host_url.rstrip("/")
        if not origins:
            abort(409, "Only this computer can reach the table, so a card would lead nowhere.")
        return _card(asked_at if asked_at in origins else origins[0])

    return this_box


def _card(origin: str, hotspot: tuple[str, str] | None = None) -> Response:
    from web.manage.table_card import table_card  # the table need not wait for fpdf to start

    return Response(table_card(f"{origin}/table", hotspot), mimetype="application/pdf")
