"""Fonts and pictures that are made or fetched from packages. None of them is a secret."""

import gzip
from functools import cache
from pathlib import Path

import segno
from flask import Blueprint, Response, abort, request
from font_source_serif_pro import font_files_ttf

from companion.cli.running_box import Box
from companion.decks.builtin import BUILTIN_DECKS
from companion.errors import BadInput
from web.auth.guard import Guard
from web.play.screens import Screens

FONTS = {"book": "SourceSerifPro", "italic": "SourceSerifProIt"}
MAX_HOST = 260
A_DAY = {"Cache-Control": "max-age=86400"}


def fonts() -> Blueprint:
    fonts = Blueprint("fonts", __name__)

    @fonts.get("/fonts/<any(book, italic):face>.ttf")
    def font(face: str) -> Response:
        return Response(_zipped_font(face), mimetype="font/ttf", headers=A_DAY | {"Content-Encoding": "gzip"})

    return fonts


def routes(box: Box, guard: Guard, screens: Screens) -> Blueprint:
    assets = Blueprint("assets", __name__)

    @assets.get("/card.jpg")
    def card() -> Response:
        """Of a built-in deck or the one in use. A browser keeps it only if the address says which.

        A taught card's picture is the owner's photo, so a stranger gets it only while the display shows it.
        """
        name, card_id = request.args.get("deck", box.decks.in_use), request.args["id"]
        if name not in (*BUILTIN_DECKS, box.decks.in_use) or not box.decks.named(name).card(card_id):
            abort(404, "The deck has no such card.")
        if name not in BUILTIN_DECKS and not guard.is_paired() and not screens.shows_in_public(card_id):
            if "Authorization" not in request.headers:
                abort(404, "The deck has no such card.")
            guard.require_gm()
        pinned = "deck" in request.args and request.args.get("v", "") == box.decks.version_of(name)
        try:
            face = box.decks.face(name, card_id)
        except BadInput:
            abort(404, "That card's picture is gone.")
        return Response(face, mimetype="image/jpeg", headers=A_DAY if pinned else {})

    @assets.get("/table-qr.svg")
    def table_qr() -> Response:
        if len(request.host) > MAX_HOST:
            abort(400, "That is no address of this box.")
        code = segno.make_qr(f"{request.host_url}table")
        svg = code.svg_inline(light="white", border=2, omitsize=True)
        return Response(
            svg.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"'), mimetype="image/svg+xml"
        )

    return assets


@cache
def _zipped_font(face: str) -> bytes:
    return gzip.compress(Path(font_files_ttf[FONTS[face]]).read_bytes())
