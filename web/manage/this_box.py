"""The "This box" page: pairing, the table card, Wi-Fi, the name and the power."""

import threading
from pathlib import Path

from flask import Blueprint, abort, jsonify, request, url_for
from werkzeug import Response

from companion.errors import BadInput
from companion.text.translation import N_, gettext
from hardware.system import requests
from hardware.system.requests import HOTSPOT_ADDRESS, MAX_CLIENTS, TRIAL_MINUTES, Answer, parse_request
from web.auth.guard import Guard
from web.manage.host_info import HostInfo
from web.pages import Pages

SHUTTING_DOWN = N_("The game is saved, and the box is shutting down. Unplug it in 20 seconds.")


def routes(data: Path, guard: Guard, host_info: HostInfo, pages: Pages) -> Blueprint:
    this_box = Blueprint("this_box", __name__)
    on_trial = threading.Event()

    def ask(asked: requests.SystemRequest) -> Answer:
        answer = host_info.ask(asked)
        (on_trial.set if answer.trying else on_trial.clear)()
        return answer

    @this_box.before_app_request
    def confirm_the_network_on_trial() -> None:
        if on_trial.is_set() and guard.is_paired():
            try:
                ask(requests.Reached())
            except BadInput:  # a helper that is gone must not slow every tap
                on_trial.clear()

    @this_box.get("/box")
    def page() -> str:
        answer = Answer()
        try:
            answer = ask(requests.Report()) if host_info.helper else answer
        except BadInput as error:
            answer.refusal = str(error)
        return pages.render(
            "manage/box/page.html",
            **dict(answer),
            installed=host_info.helper is not None,
            origins=host_info.origins(),
            code=guard.pairing.keys.code,
            code_is_fixed=guard.pairing.code_is_fixed,
            unpaired="unpaired" in request.args,
            countries=requests.countries() if answer.status else {},
            MAX_CLIENTS=MAX_CLIENTS,
            TRIAL_MINUTES=TRIAL_MINUTES,
        )

    @this_box.post("/box")
    def change() -> Response:
        asked = parse_request(request.get_data())
        ask(asked)
        return (
            jsonify(note=gettext(SHUTTING_DOWN))
            if isinstance(asked, requests.ShutDown)
            else jsonify(go=url_for(".page"))
        )

    @this_box.post("/box/unpair")
    def unpair_all() -> Response:
        guard.pairing.unpair_all(data)
        host_info.note_code(guard.pairing.keys.code)
        return guard.pair(jsonify(go=url_for(".page", unpaired="")))

    @this_box.get("/box/hotspot-card.pdf")
    def hotspot_card() -> Response:
        status = ask(requests.Report()).status or abort(503)
        return _card(f"http://{HOTSPOT_ADDRESS}", (status.name, status.hotspot_password))

    @this_box.get("/box/card.pdf")
    def card() -> Response:
        origins, asked_at = host_info.origins(), request.host_url.rstrip("/")
        if not origins:
            abort(409, gettext("Only this computer can reach the table, so a card would lead nowhere."))
        return _card(asked_at if asked_at in origins else origins[0])

    return this_box


def _card(origin: str, hotspot: tuple[str, str] | None = None) -> Response:
    from web.manage.table_card import table_card  # the table need not wait for fpdf to start

    return Response(table_card(origin + url_for("display.page"), hotspot), mimetype="application/pdf")
