"""The GM's pages for decks: choosing, looking through, mending, and carrying them in and out."""

import threading
from functools import cache
from math import ceil
from tempfile import TemporaryFile

from flask import Blueprint, Response, abort, jsonify, request, send_file, url_for
from pydantic import BaseModel

from companion.cli.running_box import Box
from companion.decks.spirits import BY_STAND_IN
from companion.decks.standard import STANDARD
from companion.decks.store import MAX_CARDS
from companion.decks.tablet_teaching import CardDetails, Teaching
from companion.decks.teaching import warnings
from companion.decks.zip_file import MAX_MEGABYTES, export_deck, import_deck
from companion.errors import BadInput
from companion.vision.detection import FACE_DOWN
from web.manage.deck_changes import changing, require_card_unused, require_deck_unused
from web.manage.teach import add_teaching
from web.play.assets import A_DAY
from web.play.screens import Screens
from web.server.bodies import sent, uploaded

CARDS_ON_A_PAGE = 60

_printing = threading.Lock()


class Named(BaseModel):
    name: str = ""


def routes(box: Box, screens: Screens) -> Blueprint:
    """Decks and cards are named in the query, where any text is safe."""
    decks = Blueprint("decks", __name__, url_prefix="/decks")
    teaching = Teaching(box.decks.store)
    _add_the_shelf(decks, box, screens)
    _add_a_deck(decks, box, screens)
    _add_a_card(decks, box, screens, teaching)
    add_teaching(decks, box, screens, teaching)

    @decks.errorhandler(BadInput)
    def refuse(error: BadInput) -> tuple[Response | str, int]:
        if request.method == "GET" and "text/html" in request.accept_mimetypes.values():
            return screens.render("manage/decks/missing.html", fault=str(error)), 404
        return jsonify(error=str(error)), 400

    return decks


def _add_the_shelf(decks: Blueprint, box: Box, screens: Screens) -> None:
    @decks.get("")
    def store() -> str:
        box.decks.notice_changes()
        return screens.render("manage/decks/list.html", MAX_MEGABYTES=MAX_MEGABYTES, MAX_CARDS=MAX_CARDS)

    @decks.post("/new")
    def new() -> Response:
        name = sent(Named).name
        with changing(box):
            box.decks.store.create(name)
        return jsonify(go=url_for(".teach", deck=name))

    @decks.post("/import")
    def import_zip() -> Response:
        with uploaded(MAX_MEGABYTES, box.data) as file, changing(box):
            name = import_deck(box.decks.store, file, request.args.get("name") or None)
        return jsonify(go=url_for(".deck", deck=name))

    @decks.get("/spirits")
    def spirits() -> str:
        return screens.render("manage/decks/spirits.html", ordinary=STANDARD, spirits=BY_STAND_IN)

    @decks.get("/spirits.pdf")
    def print_and_play() -> Response:
        paper = request.args.get("paper")
        if paper not in (None, "a4", "letter"):
            abort(400, "The paper is a4 or letter.")
        with _printing:
            pdf = _deck_pdf(paper)
        attachment = {"Content-Disposition": "attachment; filename=spirits.pdf"}
        return Response(pdf, mimetype="application/pdf", headers=attachment)


def _add_a_deck(decks: Blueprint, box: Box, screens: Screens) -> None:
    store = box.decks.store

    @decks.get("/deck")
    def deck() -> str:
        box.decks.notice_changes()
        shown, find = store.deck(request.args["deck"]), request.args.get("find", "").strip()
        found = [card for card in shown.cards if find.casefold() in card.name.casefold()]
        pages = max(1, ceil(len(found) / CARDS_ON_A_PAGE))
        page = min(max(1, request.args.get("page", 1, int)), pages)
        cards = found[(page - 1) * CARDS_ON_A_PAGE : page * CARDS_ON_A_PAGE]
        return screens.render(
            "manage/decks/deck.html", shown=shown, cards=cards, find=find, page=page, pages=pages
        )

    @decks.get("/export")
    def export() -> Response:
        name, file = request.args["deck"], TemporaryFile(dir=box.data)  # noqa: SIM115  the reply closes it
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
        require_deck_unused(box, name)
        with changing(box):
            store.rename(name, new_name)
        return jsonify(go=url_for(".deck", deck=new_name))

    @decks.post("/delete")
    def delete() -> Response:
        require_deck_unused(box, request.args["deck"])
        with changing(box):
            store.delete(request.args["deck"])
        return jsonify(go="/decks")


def _add_a_card(decks: Blueprint, box: Box, screens: Screens, teaching: Teaching) -> None:
    store = box.decks.store

    @decks.get("/card")
    def card() -> str:
        name, card_id = request.args["deck"], request.args["card"]
        return screens.render(
            "manage/decks/card.html",
            shown=store.deck(name),
            card=store.taught(name, card_id).card,
            is_the_back=card_id == FACE_DOWN,
            warnings=list(warnings(store, name, [card_id])),
        )

    @decks.get("/face.jpg")
    def face() -> Response:
        pinned = request.args.get("v") == box.decks.version
        jpeg = store.taught(request.args["deck"], request.args["card"]).face
        return Response(jpeg, mimetype="image/jpeg", headers=A_DAY if pinned else {})

    @decks.post("/card")
    def describe() -> Response:
        name = request.args["deck"]
        with changing(box, name):
            teaching.describe(name, request.args["card"], sent(CardDetails))
        return jsonify(go=url_for(".deck", deck=name))

    @decks.post("/card/delete")
    def delete_card() -> Response:
        name, card_id = request.args["deck"], request.args["card"]
        require_card_unused(box, name, card_id)
        with changing(box, name):
            store.delete_card(name, card_id)
        return jsonify(go=url_for(".deck", deck=name))


@cache
def _deck_pdf(paper: str | None) -> bytes:
    from companion.decks.printing import deck_pdf  # the table need not wait for fpdf to start

    return deck_pdf(paper)
