"""Setting up the camera from the tablet."""

from random import Random

from flask import Blueprint, Response, abort, jsonify, request, url_for
from pydantic import BaseModel, StrictBool

from companion.camera import photos
from companion.camera.setup import CameraSetup
from companion.decks.catalogue import DeckCatalogue
from companion.decks.model import Deck
from companion.engine.broadcast import Broadcast
from companion.engine.command_queue import CommandQueue
from companion.engine.table import Table
from companion.text.translation import gettext
from companion.vision.crop import Crop
from companion.vision.detection import Picture, Point
from companion.vision.preview import Preview
from companion.vision.standard.letters import Indices
from hardware.cameras.demo import DemoCamera
from web.pages import Pages
from web.server.bodies import in_memory, sent

DEMO_CARDS = 6


class TrayCorners(BaseModel):
    corners: list[Point] | None


class IndicesChoice(BaseModel):
    indices: Indices


class WindowChoice(BaseModel):
    on: StrictBool


def routes(
    camera_setup: CameraSetup,
    decks: DeckCatalogue,
    demo: DemoCamera | None,
    queue: CommandQueue,
    broadcast: Broadcast,
    pages: Pages,
) -> Blueprint:
    camera = Blueprint("camera", __name__, url_prefix="/camera")

    def deck_to_test() -> Deck:
        return decks.named(request.args["deck"]) if "deck" in request.args else broadcast.latest.deck

    def report_on(photo: Picture | None) -> str:
        tested = deck_to_test()
        test = camera_setup.test_read(tested, photo)
        names = [tested.name_of(card) for card in test.named]
        return pages.render("manage/camera/test_read.html", tested=tested, test=test, names=names)

    @camera.get("")
    def page() -> str:
        corners = Crop.around(camera_setup.settings.tray).corners
        return pages.render(
            "manage/camera/set_up.html", corners=corners, locked=camera_setup.settings.lock_camera
        )

    @camera.get("/<any(whole, tray):part>.jpg")
    def picture(part: str) -> Response:
        frame = camera_setup.look(whole=part == "whole")
        return Response(Preview(frame, Crop(), ()).jpeg, mimetype="image/jpeg")

    @camera.get("/test")
    def test_read() -> str:
        camera_setup.require_free()
        return report_on(None)

    @camera.post("/test")
    def test_read_a_photo() -> str:
        upload = in_memory(photos.MAX_MEGABYTES)
        with photos.one_at_a_time:
            return report_on(photos.picture_in(upload))

    @camera.post("/indices")
    def set_indices() -> Response:
        camera_setup.set_indices(sent(IndicesChoice).indices)
        return jsonify(note=gettext("The language of the letters is saved."))

    @camera.post("/tray")
    def set_tray() -> Response:
        return jsonify(corners=camera_setup.set_tray(sent(TrayCorners).corners))

    @camera.post("/window")
    def set_window() -> Response:
        camera_setup.set_window(broadcast.latest.deck, sent(WindowChoice).on)
        queue.call(Table.publish)
        return jsonify(go=url_for(".page"))

    @camera.post("/lock")
    def lock() -> Response:
        camera_setup.lock()
        return jsonify()

    @camera.post("/demo")
    def lay_some_cards() -> Response:
        if demo is None:
            abort(409, gettext("The camera in use is not the demo table."))
        camera_setup.require_free()
        cards = [card.id for card in broadcast.latest.deck.cards]
        demo.lay(Random().sample(cards, min(DEMO_CARDS, len(cards))))
        return jsonify()

    return camera
