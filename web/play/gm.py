"""The GM's panel, and what only the GM may fetch."""

import json

from flask import Blueprint, Response, abort, jsonify, request
from pydantic import BaseModel

from companion.camera.loop import CameraLoop
from companion.decks.model import Deck
from companion.engine import night
from companion.engine.broadcast import Broadcast
from companion.engine.command_queue import CommandQueue
from companion.engine.snapshot import Snapshot
from companion.engine.table import Table
from companion.engine.views import Json, as_json
from companion.text.translation import gettext
from hardware.cameras.demo import DemoCamera
from web.pages import Pages
from web.play.screens import BEAT, Screens
from web.play.streams import Streams
from web.server.bodies import sent

MAX_LABEL = 24


class Revision(BaseModel):
    at: int


class DemoCards(BaseModel):
    cards: list[str] = []
    fitting: bool = False
    """In place of `cards`: one that the traveller who must show theirs could be holding."""


def _card_that_fits(table: Table) -> list[str]:
    game, awaited = table.position.state.game, table.snapshot.awaits
    asked = awaited.player if awaited and not awaited.secret else None
    card = game.demo_card(asked) if game and asked is not None else None
    return [card] if card else []


def _label_of(card: str, deck: Deck) -> str:
    """Short enough to lie on the card. A taught card keeps its id when it is renamed."""
    return card if deck.is_ordinary else deck.name_of(card)[:MAX_LABEL]


def routes(
    queue: CommandQueue,
    broadcast: Broadcast,
    camera_loop: CameraLoop,
    demo: DemoCamera | None,
    pages: Pages,
    screens: Screens,
    streams: Streams,
) -> Blueprint:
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
        # The picture first: one taken for a secret deal must not go out because a later snapshot allows it.
        before, seen, after = broadcast.latest.awaits, camera_loop.preview(), broadcast.latest
        if not (seen and before and before == after.awaits and before.secret == secret and not before.quiet):
            return Response(status=204)
        labels = [(card and _label_of(card, after.deck), x, y) for card, x, y in seen.labels]
        return Response(seen.jpeg, mimetype="image/jpeg", headers={"Labels": json.dumps(labels)})

    @gm.get("/secrets")
    def secrets() -> str:
        def fetch(table: Table) -> tuple[Snapshot, Json | None]:
            return table.snapshot, table.secrets()

        snapshot, secrets = queue.call(fetch)
        return pages.render("play/secrets.html", snapshot, secrets=secrets)

    @gm.post("/secrets/role")
    def role() -> str:
        player = request.args["player"]
        secret = queue.call(lambda table: as_json(table.look(player), table.position.names))
        return pages.render("play/role.html", secret=secret)

    @gm.post("/secrets/night")
    def tap_in_the_night() -> str:
        tap = sent(night.NightTap)
        lines, is_refused = queue.call(
            lambda table: night.answer_to(table, night.called_to_the_tablet(table), tap)
        )
        return pages.render("play/night_note.html", lines=lines, is_refused=is_refused)

    @gm.post("/secrets/tray")
    def accept_tray() -> Response:
        at = sent(Revision).at
        queue.call(lambda table: table.accept_tray(at))
        return jsonify()

    @gm.post("/demo")
    def lay_on_the_demo_table() -> Response:
        if demo is None:
            abort(409, gettext("The camera in use is not the demo table."))
        wanted = sent(DemoCards)
        cards = queue.call(_card_that_fits) if wanted.fitting else wanted.cards
        if not all(map(broadcast.latest.deck.card, cards)):
            abort(400, gettext("The demo table has only the cards of the deck in use."))
        camera_loop.wait_for_first_frame()
        demo.lay(cards)
        queue.call(Table.publish)
        return jsonify()

    return gm
