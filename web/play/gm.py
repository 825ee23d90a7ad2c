"""The GM's panel, and what only the GM may fetch."""

from flask import Blueprint, Response, abort, jsonify, request
from pydantic import BaseModel, ValidationError

from companion.cli.running_box import Box
from companion.engine.table import Table
from companion.engine.views import Json, Snapshot
from companion.rules.games.infected import Infected
from web.play.screens import BEAT, Screens
from web.play.streams import Streams


class DemoCards(BaseModel):
    cards: list[str] = []
    fitting: bool = False
    """In place of `cards`: one that the traveller who must show theirs could be holding."""


def _card_that_fits(table: Table) -> list[str]:
    state = table.handler.position.state
    awaited = state.awaited()
    if isinstance(state.game, Infected) and awaited and awaited.do == "show" and awaited.player is not None:
        return [state.game.record().card_that_fits(awaited.player)]
    return []


def routes(box: Box, screens: Screens, streams: Streams) -> Blueprint:
    gm = Blueprint("gm", __name__)

    @gm.get("/")
    def panel() -> str:
        return screens.page("gm")

    @gm.get("/live/gm")
    def live() -> Response:
        return streams.open(lambda snapshot: screens.update("gm", snapshot), gm=True, beat=BEAT)

    @gm.get("/camera.jpg")
    def camera() -> Response:
        return preview(secret=False)

    @gm.get("/secrets/camera.jpg")
    def secret_camera() -> Response:
        return preview(secret=True)

    def preview(secret: bool) -> Response:
        # The picture first: one taken for a secret deal must not go out under a later snapshot's leave.
        before, jpeg, after = (
            box.broadcast.latest.awaits,
            box.camera_loop.preview(),
            box.broadcast.latest.awaits,
        )
        if jpeg and before and before == after and before["secret"] == secret:
            return Response(jpeg, mimetype="image/jpeg")
        return Response(status=204)

    @gm.get("/secrets")
    def secrets() -> str:
        def fetch(table: Table) -> tuple[Snapshot, Json | None]:
            return table.snapshot, table.secrets()

        snapshot, secrets = box.queue.call(fetch)
        return screens.render("play/secrets.html", snapshot, secrets=secrets)

    @gm.post("/secrets/role")
    def role() -> str:
        player = request.args["player"]
        return screens.render("play/role.html", dark=box.queue.call(lambda table: table.look(player)))

    @gm.post("/demo")
    def lay_on_the_demo_table() -> Response:
        if box.demo is None:
            abort(409, "The camera in use is not the demo table.")
        try:
            wanted = DemoCards.model_validate_json(request.get_data())
        except ValidationError:
            abort(400, 'The field "cards" must list the cards to lay.')
        cards = box.queue.call(_card_that_fits) if wanted.fitting else wanted.cards
        if not all(map(box.table.deck.card, cards)):
            abort(400, "The demo table has only the cards of the deck in use.")
        box.demo.lay(cards)
        box.queue.call(Table.publish)
        return jsonify()

    return gm
