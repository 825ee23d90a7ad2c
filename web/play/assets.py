"""The pictures that the screens show: cards, and the display's QR code."""

from collections.abc import Callable

import segno
from flask import Blueprint, Response, abort, request, url_for

from companion.decks.builtin import BUILTIN_DECKS
from companion.decks.builtin_faces import builtin_face
from companion.decks.catalogue import DeckCatalogue
from companion.errors import BadInput
from companion.text.translation import gettext, language
from web.auth.guard import Guard
from web.play.screens import Screens
from web.server.caching import A_DAY

MAX_HOST = 260


def routes(
    decks: DeckCatalogue, guard: Guard, screens: Screens, origins: Callable[[], list[str]]
) -> Blueprint:
    assets = Blueprint("assets", __name__)

    @assets.get("/card.jpg")
    def card() -> Response:
        """Of a built-in deck or the one in use. A browser keeps it only if the address says which.

        A taught card's picture is the owner's photo, so a stranger gets it only while the display shows it.
        """
        name, card_id = request.args.get("deck", decks.in_use.name), request.args["id"]
        deck = decks.in_use if name == decks.in_use.name else BUILTIN_DECKS.get(name)
        if not (deck and deck.card(card_id)):
            abort(404, gettext("The deck has no such card."))
        if name not in BUILTIN_DECKS and not guard.is_paired() and not screens.shows_in_public(card_id):
            if "Authorization" not in request.headers:
                abort(404, gettext("The deck has no such card."))
            guard.require_gm()
        is_builtin = name in BUILTIN_DECKS
        version = language().code if is_builtin else decks.version
        pinned = "deck" in request.args and request.args.get("v") == version
        try:
            face = builtin_face(name, card_id, translated=True) if is_builtin else decks.face_in_use(card_id)
        except BadInput:
            abort(404, gettext("That card's picture is gone."))
        return Response(face, mimetype="image/jpeg", headers=A_DAY if pinned else {})

    @assets.get("/table-qr.svg")
    def table_qr() -> Response:
        if len(request.host) > MAX_HOST:
            abort(400, gettext("That is no address of this box."))
        # The box's own screen knows it by an address that is no use to a phone.
        origin, is_local = (
            request.host_url.rstrip("/"),
            request.host.partition(":")[0] in ("127.0.0.1", "localhost"),
        )
        code = segno.make_qr(
            (next(iter(origins()), origin) if is_local else origin) + url_for("display.page")
        )
        svg = code.svg_inline(light="white", border=2, omitsize=True)
        return Response(
            svg.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"'), mimetype="image/svg+xml"
        )

    return assets
