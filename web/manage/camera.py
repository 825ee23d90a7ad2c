"""Setting up the camera from the tablet."""

from random import Random

from flask import Blueprint, Response, abort, jsonify
from pydantic import BaseModel

from companion.camera.setup import CameraSetup
from companion.engine.broadcast import Broadcast
from companion.text.translation import gettext
from companion.vision.crop import Crop
from companion.vision.detection import Point
from companion.vision.preview import Preview
from hardware.cameras.demo import DemoCamera
from web.pages import Pages
from web.server.bodies import sent

DEMO_CARDS = 6


class TrayCorners(BaseModel):
    corners: list[Point] | None


def routes(
    camera_setup: CameraSetup, demo: DemoCamera | None, broadcast: Broadcast, pages: Pages
) -> Blueprint:
    camera = Blueprint("camera", __name__, url_prefix="/camera")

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
        return pages.render("manage/camera/test_read.html", test=camera_setup.test_read())

    @camera.post("/tray")
    def set_tray() -> Response:
        return jsonify(corners=camera_setup.set_tray(sent(TrayCorners).corners))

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
