"""Pages are made from snapshots, which hold no secret, and are drawn once for all who watch."""

import threading
from dataclasses import astuple
from random import Random
from typing import Literal
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from companion.cli.running_box import Box
from companion.decks.spirits import BY_STAND_IN, Spirit
from companion.decks.standard import STANDARD
from companion.engine.signals import PATTERNS
from companion.engine.slot_commands import SEATS, colour_of
from companion.engine.table import card_name
from companion.engine.views import Json, Snapshot
from companion.packs.renderer import TextRenderer
from companion.rules.games import GAMES
from companion.rules.party import ITEMS, TOKEN, card_behind

Screen = Literal["gm", "table"]

BEAT = "event: beat\ndata:"
"""A heartbeat that a page can hear, so that it knows when the box has gone."""


class Screens:
    def __init__(self, box: Box) -> None:
        self._box = box
        self._drawn: dict[Screen, tuple[Snapshot, str]] = {}
        self._drawing = threading.Lock()
        self.templates = Environment(
            loader=PackageLoader("web"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self.templates.policies["json.dumps_kwargs"] = {"sort_keys": False}
        self.templates.filters |= {
            "card_name": lambda entry: card_name(box.table.deck, entry),
            "seat_colour": colour_of,
            "card_picture": self._card_picture,
            "stands_for": self._stands_for,
            "bargain_rule": lambda entry: TextRenderer(box.table.pack_version).bargain_rule(entry),
        }
        self.templates.tests["token"] = lambda entry: entry.startswith(TOKEN)
        self.templates.globals |= {
            "say": lambda key, /, **values: box.table.words.say(key, **values),
            "prose": lambda key, /, **values: Markup(box.table.words.html(key, **values)),
            "demo_hand": self._demo_hand,
            "GAMES": GAMES,
            "ITEMS": ITEMS,
            "SEATS": SEATS,
        }

    def render(self, template: str, snapshot: Snapshot | None = None, **values: object) -> str:
        box, snapshot = self._box, snapshot or self._box.broadcast.latest
        view = snapshot.on_screen
        return self.templates.get_template(template).render(
            snapshot=snapshot,
            view=view,
            game=view["game"],
            deck=box.table.deck,
            text=TextRenderer(box.table.pack_version),
            pack_broken=box.table.handler.pack_versions.chosen_is_broken,
            decks=box.decks,
            camera=box.camera_loop,
            panel=box.panel,
            demo=box.demo,
            hall=box.hall,
            backups=box.backups,
            **{"gm": False} | values,
        )

    def page(self, screen: Screen) -> str:
        snapshot = self._box.broadcast.latest
        return self.render(
            "play/live.html", snapshot, screen=screen, body=Markup(self._body(screen, snapshot))
        )

    def shows_in_public(self, card_id: str) -> bool:
        picture = self._card_picture(card_id)
        return picture is not None and escape(picture) in self._body("table", self._box.broadcast.latest)

    def update(self, screen: Screen, snapshot: Snapshot) -> Json:
        clock = snapshot.clock
        return {
            "html": self._body(screen, snapshot),
            "revision": snapshot.revision,
            "beacon": snapshot.beacon,
            "clock": clock
            and {
                "left": clock.left(self._box.table.now()),
                "running": clock.running,
                "counts_up_to": clock.countdown.seconds if clock.countdown.counts_up else None,
            },
            "slot_clock": snapshot.slot_clock
            and {
                "left": snapshot.slot_clock.at(self._box.table.now()).left,
                "running": snapshot.slot_clock.running,
            },
            "cue_number": snapshot.cue_number,
            "cues": [{"name": cue, "beats": list(map(astuple, PATTERNS[cue]))} for cue in snapshot.cues],
        }

    def _body(self, screen: Screen, snapshot: Snapshot) -> str:
        with self._drawing:
            if screen not in self._drawn or self._drawn[screen][0] is not snapshot:
                self._drawn[screen] = (
                    snapshot,
                    self.render(f"play/{screen}.html", snapshot, gm=screen == "gm"),
                )
            return self._drawn[screen][1]

    def _card_picture(self, entry: str) -> str | None:
        deck = self._box.table.deck
        card = deck.card(card_behind(entry))
        if card is None or deck.gone:
            return None
        version = self._box.decks.version_of(deck.name)
        return f"/card.jpg?{urlencode({'deck': deck.name, 'id': card.id, 'v': version})}"

    def _stands_for(self, entry: str) -> Spirit | None:
        """The spirit whose place an ordinary card takes."""
        return BY_STAND_IN.get(card_behind(entry)) if self._box.table.deck.name == STANDARD.name else None

    def _demo_hand(self, snapshot: Snapshot, role: str, count: int) -> list[str]:
        """Cards for the demo table's one-tap deal: the role, and others that are still in the deck."""
        piles = [one[pile] for one in snapshot.view["players"].values() for pile in ("blessings", "bargains")]
        taken = {role, *snapshot.view["curse_cards"], *(card for pile in piles for card in pile)}
        free = [card.id for card in self._box.table.deck.cards if card.id not in taken]
        return [role, *Random(snapshot.revision).sample(free, min(count - 1, len(free)))]
