"""The display that anyone may watch."""

from flask import Blueprint, Response

from web.play.screens import BEAT, Screens
from web.play.streams import Streams


def routes(screens: Screens, streams: Streams) -> Blueprint:
    display = Blueprint("display", __name__)

    @display.get("/table")
    def page() -> str:
        return screens.page("table")

    @display.get("/live/table")
    def live() -> Response:
        return streams.open(lambda snapshot: screens.update("table", snapshot), beat=BEAT)

    return display
