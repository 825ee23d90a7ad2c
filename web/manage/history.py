"""The GM's pages for the saved tables, and each one's chronicle."""

from collections.abc import Callable
from pathlib import Path

from flask import Blueprint, Response, abort, request
from markupsafe import Markup

from companion.decks.model import Deck
from companion.engine.broadcast import Broadcast
from companion.engine.history import chronicle_of, saved_tables
from companion.packs.renderer import TextRenderer
from companion.packs.versions import PackVersions
from companion.rules.refusal import Refusal
from companion.rules.versions import CannotOpen
from companion.storage.journal_reader import read_journal
from companion.text.translation import gettext
from web.pages import Pages

TABLES_A_PAGE = 30
STYLESHEET = Path(__file__).parents[1] / "static" / "manage" / "chronicle.css"


def routes(data: Path, decks: Callable[[str], Deck], broadcast: Broadcast, pages: Pages) -> Blueprint:
    history = Blueprint("history", __name__)

    @history.get("/saved")
    def saved() -> str:
        most = TABLES_A_PAGE * min(max(request.args.get("pages", 1, type=int), 1), 100)
        with read_journal(data) as journal:
            tables = saved_tables(journal, most + 1)
        more = most // TABLES_A_PAGE + 1 if tables[most:] else None
        return pages.render("manage/history/saved.html", tables=tables[:most], more=more)

    @history.get("/chronicle")
    @history.get("/chronicle/<int(max=1000000000):number>")
    def chronicle(number: int | None = None) -> Response:
        snapshot = broadcast.latest
        try:
            with read_journal(data) as journal:
                packs = PackVersions(journal, decks, snapshot.chosen_pack)
                table = number or snapshot.table
                found = chronicle_of(journal, packs, table, snapshot.unveiling and table == snapshot.table)
        except Refusal:
            abort(404, gettext("There is no such saved table."))
        except CannotOpen as reason:
            abort(409, gettext("That saved game cannot be opened: %(reason)s.", reason=reason))
        # The copy to keep is one file, which needs nothing from the box.
        styles = Markup(STYLESHEET.read_text("utf-8")) if "keep" in request.args else None
        page = Response(
            pages.render(
                "manage/history/chronicle.html", chronicle=found, text_of=TextRenderer, styles=styles
            )
        )
        if styles:
            page.headers["Content-Disposition"] = "attachment; filename=chronicle.html"
        return page

    return history
