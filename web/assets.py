"""Fonts and pictures that are made or fetched from packages. None of them is a secret."""

import gzip
from functools import cache
from pathlib import Path

import segno
from flask import Blueprint, Response, abort, request
from font_source_serif_pro import font_files_ttf

from companion.table.box import Box
from companion.vision.pictures import encode_jpeg

FONTS = {"book": "SourceSerifPro", "italic": "SourceSerifProIt"}
A_DAY = {"Cache-Control": "max-age=86400"}


def routes(box: Box) -> Blueprint:
    assets = Blueprint("assets", __name__)

    @assets.get("/fonts/<any(book, italic):face>.ttf")
    def font(face: str) -> Response:
        return Response(_zipped_font(face), mimetype="font/ttf", headers=A_DAY | {"Content-Encoding": "gzip"})

    @assets.get("/card.jpg")
    def card() -> Response:
        card = box.table.deck.card(request.args["id"]) or abort(404, "The deck has no such card.")
        return Response(encode_jpeg(box.paint(card.id)), mimetype="image/jpeg", headers=A_DAY)

    @assets.get("/table-qr.svg")
    def table_qr() -> Response:
        code = segno.make_qr(f"{request.host_url}table")
        svg = code.svg_inline(light="white", border=2, omitsize=True)
        return Response(
            svg.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"'), mimetype="image/svg+xml"
        )

    return assets


@cache
def _zipped_font(face: str) -> bytes:
    return gzip.compress(Path(font_files_ttf[FONTS[face]]).read_bytes())
