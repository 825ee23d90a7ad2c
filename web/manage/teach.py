"""Teaching on the tablet. static/manage/teach.js is the other half."""

import re

from flask import Blueprint, Response, jsonify, request, url_for
from pydantic import BaseModel, Field

from companion.camera import photos
from companion.camera.setup import CameraSetup
from companion.decks.catalogue import DeckCatalogue
from companion.decks.model import Deck
from companion.decks.sheets import faces_in_pdf, faces_in_picture, is_a_pdf
from companion.decks.tablet_teaching import MAX_AT_ONCE, CutOut, Naming, Teaching
from companion.errors import BadInput
from companion.packs.links import untaught_titles
from companion.text.translation import gettext
from companion.vision.taught.cutting import cut_out
from web.manage.deck_changes import DeckChanges
from web.manage.decks import missing_or_bad
from web.pages import Pages
from web.server.bodies import sent, uploaded


class Namings(BaseModel):
    cards: list[Naming] = Field(min_length=1, max_length=MAX_AT_ONCE)


def routes(
    catalogue: DeckCatalogue,
    changes: DeckChanges,
    teaching: Teaching,
    camera_setup: CameraSetup,
    pages: Pages,
) -> Blueprint:
    teach = Blueprint("teach", __name__, url_prefix="/decks")
    teach.register_error_handler(BadInput, missing_or_bad)
    store = catalogue.store

    @teach.get("/teach")
    def page() -> str:
        name, card_id = request.args["deck"], request.args.get("card")
        shown = store.deck(name)
        return pages.render(
            "manage/decks/teach.html",
            decks=catalogue,
            shown=shown,
            again=store.taught(name, card_id).card if card_id else None,
            titles=untaught_titles(pages.latest.chosen_pack, shown),
            next_number=_next_number(shown),
            limits={
                "megabytes": photos.MAX_MEGABYTES,
                "megapixels": photos.MAX_MEGAPIXELS,
                "cards": MAX_AT_ONCE,
            },
        )

    @teach.post("/cut/tray")
    def cut_from_the_tray() -> Response:
        return _listed(teaching.hold(cut_out(camera_setup.look(whole=False))))

    @teach.post("/cut/photo")
    def cut_from_a_photo() -> Response:
        with uploaded(photos.MAX_MEGABYTES) as file, photos.one_at_a_time:
            if is_a_pdf(data := file.read()):
                return _listed(teaching.hold(faces_in_pdf(data, gettext("That file"))))
            photo = photos.picture_in(data)
            several = "several" in request.args
            return _listed(teaching.hold(faces_in_picture(photo)) if several else [teaching.cut_one(photo)])

    @teach.get("/cut/<cut>.jpg")
    def face_of(cut: str) -> Response:
        return Response(teaching.waiting(cut).face, mimetype="image/jpeg")

    @teach.post("/teach")
    def keep() -> Response:
        name = request.args["deck"]
        with changes.changing(name):
            warnings = teaching.keep(name, sent(Namings).cards)
        shown = store.deck(name)
        return jsonify(
            count=len(catalogue.named(name).cards),
            titles=untaught_titles(pages.latest.chosen_pack, shown),
            next_number=_next_number(shown),
            warnings=pages.render("manage/decks/warnings.html", shown=shown, warnings=warnings),
        )

    @teach.post("/teach/again")
    def teach_again() -> Response:
        name, card_id = request.args["deck"], request.args["card"]
        with changes.changing(name):
            teaching.teach_again(name, card_id, sent(Naming))
        return jsonify(go=url_for("decks.card", deck=name, card=card_id))

    return teach


def _listed(cuts: list[CutOut]) -> Response:
    return jsonify(cuts=[{"id": cut.id, "flaw": cut.flaw} for cut in cuts])


def _next_number(deck: Deck) -> int:
    """For a card that is left unnamed, and so called "Card 7"."""
    pattern = re.escape(gettext("Card %(number)s", number=0)).replace("0", r"(\d+)")
    numbered = (re.fullmatch(pattern, card.name, re.IGNORECASE) for card in deck.cards)
    return 1 + max([len(deck.cards), *(int(match[1]) for match in numbered if match)])
