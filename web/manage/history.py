"""The GM's pages for evenings past: the saved tables, and each one's chronicle."""

from pathlib import Path

from flask import Blueprint, Response, abort, request
from markupsafe import Markup

from companion.cli.running_box import Box
from companion.engine.history import chronicle_of, saved_tables
from companion.packs.renderer import TextRenderer
from companion.rules.refusal import Refusal
from companion.rules.versions import CannotOpen
from web.play.screens import Screens

TABLES_A_PAGE = 30
PAPER = Path(__file__).parents[1] / "static" / "manage" / "chronicle.css"


def routes(box: Box, screens: Screens) -> Blueprint:
    history = Blueprint("evenings", __name__)

    @history.get("/saved")
    def saved() -> str:
        most = TABLES_A_PAGE * min(max(request.args.get("pages", 1, type=int), 1), 100)
        tables = box.queue.call(lambda table: saved_tables(table.handler.journal, most + 1))
        more = most // TABLES_A_PAGE + 1 if tables[most:] else None
        return screens.render("manage/history/saved.html", tables=tables[:most], more=more)

    @history.get("/chronicle")
    @history.get("/chronicle/<int(max=1000000000):number>")
    def chronicle(number: int | None = None) -> Response:
        try:
            told = box.queue.call(
                lambda table: chronicle_of(table.handler, number or table.handler.position.table)
            )
        except Refusal:
            abort(404, "There is no such saved table.")
        except CannotOpen as reason:
            abort(409, f"That saved game cannot be opened: {reason}.")
        # The copy to keep is one file, which needs nothing from the box.
        styles = Markup(PAPER.read_text("utf-8")) if "keep" in request.args else None
        page = Response(
            screens.render(
                "manage/history/chronicle.html", chronicle=told, text_of=TextRenderer, styles=styles
            )
        )
        if styles:
            page.headers["Content-Disposition"] = "attachment; filename=chronicle.html"
        return page

    return history
