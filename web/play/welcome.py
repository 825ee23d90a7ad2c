"""Leads a phone that joins the hotspot to the box, and keeps it there.

On the hotspot every name leads to the box, so a phone's test for the internet arrives here. It is first
sent to a welcome page, which the phone shows by itself. After that it gets the answer that it hopes for.
"""

from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address, ip_network

from flask import Blueprint, jsonify, redirect, request, url_for
from werkzeug import Response

from hardware.system.requests import HOTSPOT_ADDRESS, HOTSPOT_NETWORK
from web.pages import Pages

APPLE = "<HTML><HEAD><TITLE>Success</TITLE></HEAD><BODY>Success</BODY></HTML>"
HOPED_FOR = {
    "/generate_204": "",
    "/gen_204": "",
    "/hotspot-detect.html": APPLE,
    "/library/test/success.html": APPLE,
    "/connecttest.txt": "Microsoft Connect Test",
    "/ncsi.txt": "Microsoft NCSI",
    "/success.txt": "success\n",
}
ORIGIN = f"http://{HOTSPOT_ADDRESS}"


def routes(box_name: Callable[[], str | None], pages: Pages) -> Blueprint:
    welcome = Blueprint("welcome", __name__)
    staying: set[str] = set()

    @welcome.before_app_request
    def lead_to_the_box() -> Response | None:
        phone = request.remote_addr or ""
        if not (name := box_name()) or not _is_on_the_hotspot(phone):
            return None
        if _is_ours(request.host, name):
            if request.endpoint in ("welcome.stay", "display.live", "gm.live", "gm.panel", "pair.form"):
                staying.add(phone)
            return None
        if phone in staying and (body := HOPED_FOR.get(request.path)) is not None:
            return Response(
                body, 200 if body else 204, mimetype="text/html" if body == APPLE else "text/plain"
            )
        return redirect(ORIGIN + url_for("display.page" if phone in staying else "welcome.page"))

    @welcome.get("/welcome")
    def page() -> str:
        return pages.render("play/welcome.html", origin=ORIGIN)

    @welcome.post("/welcome")
    def stay() -> Response:
        return jsonify(go=url_for("display.page"))

    return welcome


def _is_on_the_hotspot(address: str) -> bool:
    return bool(address) and ip_address(address) in ip_network(HOTSPOT_NETWORK)


def _is_ours(host: str, name: str) -> bool:
    with suppress(ValueError):
        return bool(ip_address(host.partition(":")[0]))
    return host.lower().partition(".")[0].partition(":")[0] == name.lower()
