"""The display that anyone may watch."""

from flask import Blueprint, Response

from web.play.screens import BEAT, Screens
from web.play.streams import Streams


def routes(screens: Screens, streams: Streams) -> Blueprint:
    public = Blueprint("public", __name__)

    @public.get("/table")
    def display() -> str:
        return screens.page("table")

    @public.get("/live/table")
    def live() -> Response:
        return streams.open(lambda snapshot: screens.update("table", snapshot), beat=BEAT)

    return public
