"""What the Pi shows on its own HDMI: how to join until a tablet is paired, and then the display."""

from collections.abc import Callable
from urllib.parse import quote

import segno
from flask import Blueprint, abort, request, url_for
from markupsafe import Markup
from segno.helpers import make_wifi_data

from web.auth.pairing import Pairing
from web.joining import Joining
from web.pages import Pages
from web.play.screens import Screens

ITSELF = "127.0.0.1"


def routes(
    pairing: Pairing, joining: Callable[[], Joining | None], screens: Screens, pages: Pages
) -> Blueprint:
    own_screen = Blueprint("own_screen", __name__)

    @own_screen.get("/screen")
    def page() -> str:
        if (request.remote_addr, request.host.partition(":")[0]) != (ITSELF, ITSELF):
            abort(404)
        if (code := pairing.first_code) is None or (ways := joining()) is None:
            return screens.page("table", own_screen=True)
        origin = next(iter(ways.origins), None)
        return pages.render(
            "play/joining.html",
            ways=ways,
            origin=origin,
            code=code,
            wifi_qr=ways.hotspot and _qr(make_wifi_data(*ways.hotspot, "WPA")),
            pairing_qr=origin and _qr(f"{origin}{url_for('gm.panel')}#code={quote(code, safe='')}"),
        )

    return own_screen


def _qr(text: str) -> Markup:
    return Markup(segno.make_qr(text).svg_inline(light="white", border=3, omitsize=True))
