"""Teaching on the tablet. static/manage/teach.js is the other half."""

import re
import threading

from flask import Blueprint, Response, jsonify, request, url_for
from pydantic import BaseModel, Field

from companion.camera.setup import CameraSetup
from companion.cli.running_box import Box
from companion.decks.model import Deck
from companion.decks.tablet_teaching import MAX_AT_ONCE, CutOut, Naming, Teaching
from companion.vision.pictures import decode_picture
from web.manage.deck_changes import changing
from web.play.screens import Screens
from web.server.bodies import sent, uploaded

PHOTO_MEGABYTES = 40
PHOTO_MEGAPIXELS = 65
"""A larger one would need more memory than a small Pi can spare in the middle of an evening."""


class Namings(BaseModel):
    cards: list[Naming] = Field(min_length=1, max_length=MAX_AT_ONCE)


def add_teaching(decks: Blueprint, box: Box, screens: Screens, teaching: Teaching) -> None:
    store, camera_setup, one_photo_at_a_time = box.decks.store, CameraSetup(box), threading.Lock()

    @decks.get("/teach")
    def teach() -> str:
        name, card_id = request.args["deck"], request.args.get("card")
        shown = store.deck(name)
        return screens.render(
            "manage/decks/teach.html",
            shown=shown,
            again=store.taught(name, card_id).card if card_id else None,
            next_number=_next_number(shown),
            limits={"megabytes": PHOTO_MEGABYTES, "megapixels": PHOTO_MEGAPIXELS, "cards": MAX_AT_ONCE},
        )

    @decks.post("/cut/tray")
    def cut_from_the_tray() -> Response:
        return _listed(teaching.cut_several(camera_setup.look(whole=False)))

    @decks.post("/cut/photo")
    def cut_from_a_photo() -> Response:
        with uploaded(PHOTO_MEGABYTES, box.data) as file, one_photo_at_a_time:
            photo = decode_picture(file.read(), "That file", PHOTO_MEGAPIXELS)
            return _listed(
                teaching.cut_several(photo) if "several" in request.args else [teaching.cut_one(photo)]
            )

    @decks.get("/cut/<cut>.jpg")
    def cut_out(cut: str) -> Response:
        return Response(teaching.waiting(cut).face, mimetype="image/jpeg")

    @decks.post("/teach")
    def keep() -> Response:
        name = request.args["deck"]
        with changing(box, name):
            warnings = teaching.keep(name, sent(Namings).cards)
        shown = store.deck(name)
        return jsonify(
            count=len(box.decks.named(name).cards),
            next_number=_next_number(shown),
            warnings=screens.render("manage/decks/warnings.html", shown=shown, warnings=warnings),
        )

    @decks.post("/teach/again")
    def teach_again() -> Response:
        name, card_id = request.args["deck"], request.args["card"]
        with changing(box, name):
            teaching.teach_again(name, card_id, sent(Naming))
        return jsonify(go=url_for(".card", deck=name, card=card_id))


def _listed(cuts: list[CutOut]) -> Response:
    return jsonify(cuts=[{"id": cut.id, "flaw": cut.flaw} for cut in cuts])


def _next_number(deck: Deck) -> int:
    """For a card that is left unnamed, and so called "Card 7"."""
    numbered = (re.fullmatch(r"card (\d+)", card.name.casefold()) for card in deck.cards)
    return 1 + max([len(deck.cards), *(int(match[1]) for match in numbered if match)])
