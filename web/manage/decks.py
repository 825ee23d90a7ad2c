"""The GM's pages for decks: choosing, browsing, editing, importing and exporting."""

import threading
from functools import cache
from math import ceil
from tempfile import TemporaryFile

from flask import Blueprint, Response, abort, jsonify, request, send_file, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel

from companion.decks.catalogue import DeckCatalogue
from companion.decks.spirits import BY_STAND_IN
from companion.decks.standard import STANDARD
from companion.decks.store import MAX_CARDS
from companion.decks.tablet_teaching import CardDetails, Teaching
from companion.decks.teaching import warnings_for
from companion.decks.zip_file import MAX_MEGABYTES, export_deck, import_deck
from companion.errors import BadInput
from companion.text.translation import gettext, language
from companion.vision.detection import FACE_DOWN
from web.app import error_reply
from web.manage.deck_changes import DeckChanges
from web.pages import Pages
from web.server.bodies import sent, uploaded, wants_a_page
from web.server.caching import A_DAY

CARDS_ON_A_PAGE = 60

_printing = threading.Lock()


class Named(BaseModel):
    name: str = ""


def routes(catalogue: DeckCatalogue, changes: DeckChanges, teaching: Teaching, pages: Pages) -> Blueprint:
    """Decks and cards are named in the query, where any text is safe."""
    decks = Blueprint("decks", __name__, url_prefix="/decks")
    _add_the_list(decks, catalogue, changes, pages)
    _add_a_deck(decks, catalogue, changes, pages)
    _add_a_card(decks, catalogue, changes, teaching, pages)
    decks.register_error_handler(BadInput, missing_or_bad)
    return decks


def missing_or_bad(error: Exception) -> ResponseReturnValue:
    """Reply to BadInput: 404 for a page, which fails only when its deck or card is gone, and else 400."""
    return error_reply(str(error), 404 if wants_a_page() else 400)


def _add_the_list(decks: Blueprint, catalogue: DeckCatalogue, changes: DeckChanges, pages: Pages) -> None:
    @decks.get("")
    def index() -> str:
        catalogue.notice_changes()
        return pages.render(
            "manage/decks/list.html", decks=catalogue, MAX_MEGABYTES=MAX_MEGABYTES, MAX_CARDS=MAX_CARDS
        )

    @decks.post("/new")
    def new() -> Response:
        name = sent(Named).name
        with changes.changing():
            catalogue.store.create(name)
        return jsonify(go=url_for("teach.page", deck=name))

    @decks.post("/import")
    def import_zip() -> Response:
        with uploaded(MAX_MEGABYTES) as file, changes.changing():
            name = import_deck(catalogue.store, file, request.args.get("name") or None)
        return jsonify(go=url_for(".deck", deck=name))

    @decks.get("/spirits")
    def spirits() -> str:
        return pages.render("manage/decks/spirits.html", ordinary=STANDARD, spirits=BY_STAND_IN)

    @decks.get("/spirits.pdf")
    def print_and_play() -> Response:
        paper = request.args.get("paper")
        if paper not in (None, "a4", "letter"):
            abort(400, gettext("The paper is a4 or letter."))
        with _printing:
            pdf = _deck_pdf(paper, language().code)
        attachment = {"Content-Disposition": "attachment; filename=spirits.pdf"}
        return Response(pdf, mimetype="application/pdf", headers=attachment)

    @decks.get("/roles.pdf")
    def role_cards() -> Response:
        from companion.decks.printing import role_cards_pdf  # the table need not wait for fpdf to start

        version, game = pages.latest.pack_version, request.args["game"]
        book = version.links.pack.role_books.get(game) or abort(404, gettext("There is no such game."))
        with _printing:
            pdf = role_cards_pdf(game, book, version.words)
        attachment = {"Content-Disposition": "attachment; filename=roles.pdf"}
        return Response(pdf, mimetype="application/pdf", headers=attachment)


def _add_a_deck(decks: Blueprint, catalogue: DeckCatalogue, changes: DeckChanges, pages: Pages) -> None:
    store = catalogue.store

    @decks.get("/deck")
    def deck() -> str:
        catalogue.notice_changes()
        shown, find = store.deck(request.args["deck"]), request.args.get("find", "").strip()
        found = [card for card in shown.cards if find.casefold() in card.name.casefold()]
        last_page = max(1, ceil(len(found) / CARDS_ON_A_PAGE))
        page = min(max(1, request.args.get("page", 1, int)), last_page)
        cards = found[(page - 1) * CARDS_ON_A_PAGE : page * CARDS_ON_A_PAGE]
        return pages.render(
            "manage/decks/deck.html",
            decks=catalogue,
            shown=shown,
            cards=cards,
            find=find,
            page=page,
            pages=last_page,
        )

    @decks.get("/export")
    def export() -> Response:
        name, file = request.args["deck"], TemporaryFile(dir=catalogue.data)  # noqa: SIM115  the reply closes it
        try:
            export_deck(store, name, file)
        except BaseException:
            file.close()
            raise
        file.seek(0)
        return send_file(file, "application/zip", as_attachment=True, download_name=f"{name}.zip")

    @decks.post("/rename")
    def rename() -> Response:
        name, new_name = request.args["deck"], sent(Named).name
        changes.require_deck_unused(name)
        with changes.changing():
            store.rename(name, new_name)
        return jsonify(go=url_for(".deck", deck=new_name))

    @decks.post("/delete")
    def delete() -> Response:
        changes.require_deck_unused(request.args["deck"])
        with changes.changing():
            store.delete(request.args["deck"])
        return jsonify(go=url_for(".index"))


def _add_a_card(
    decks: Blueprint, catalogue: DeckCatalogue, changes: DeckChanges, teaching: Teaching, pages: Pages
) -> None:
    store = catalogue.store

    @decks.get("/card")
    def card() -> str:
        name, card_id = request.args["deck"], request.args["card"]
        return pages.render(
            "manage/decks/card.html",
            decks=catalogue,
            shown=store.deck(name),
            card=store.taught(name, card_id).card,
            is_the_back=card_id == FACE_DOWN,
            warnings=list(warnings_for(store, name, [card_id])),
        )

    @decks.get("/face.jpg")
    def face() -> Response:
        pinned = request.args.get("v") == catalogue.version
        jpeg = store.taught(request.args["deck"], request.args["card"]).face
        return Response(jpeg, mimetype="image/jpeg", headers=A_DAY if pinned else {})

    @decks.post("/card")
    def describe() -> Response:
        name = request.args["deck"]
        with changes.changing(name):
            teaching.describe(name, request.args["card"], sent(CardDetails))
        return jsonify(go=url_for(".deck", deck=name))

    @decks.post("/card/delete")
    def delete_card() -> Response:
        name, card_id = request.args["deck"], request.args["card"]
        changes.require_card_unused(name, card_id)
        with changes.changing(name):
            store.delete_card(name, card_id)
        return jsonify(go=url_for(".deck", deck=name))


@cache
def _deck_pdf(paper: str | None, language_code: str) -> bytes:
    """The language is given for the cache's sake."""
    from companion.decks.printing import deck_pdf  # the table need not wait for fpdf to start

    return deck_pdf(paper)
