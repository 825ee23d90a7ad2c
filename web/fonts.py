"""The pages' font, served from its package."""

import gzip
from functools import cache
from pathlib import Path

from flask import Blueprint, Response
from font_source_serif_pro import font_files_ttf

from web.server.caching import A_DAY

FONTS = {"book": "SourceSerifPro", "italic": "SourceSerifProIt"}


def routes() -> Blueprint:
    fonts = Blueprint("fonts", __name__)

    @fonts.get("/fonts/<any(book, italic):face>.ttf")
    def font(face: str) -> Response:
        return Response(_zipped(face), mimetype="font/ttf", headers=A_DAY | {"Content-Encoding": "gzip"})

    return fonts


@cache
def _zipped(face: str) -> bytes:
    return gzip.compress(Path(font_files_ttf[FONTS[face]]).read_bytes())
