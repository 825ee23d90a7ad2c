"""Draws a template from one snapshot. Every filter here reads that snapshot, and nothing that can change."""

from random import Random

from flask import Flask, g, render_template, url_for
from markupsafe import Markup

from companion.decks.builtin import BUILTIN_DECKS
from companion.decks.spirits import BY_STAND_IN, Spirit
from companion.engine.broadcast import Broadcast
from companion.engine.moments import UNTOLD
from companion.engine.slot_seats import SEATS, colour_of
from companion.engine.snapshot import Snapshot
from companion.narrator.library import version_of
from companion.packs.renderer import TextRenderer
from companion.rules.games import GAMES, ROLE_GAMES
from companion.rules.moment import Moment, Ring, Route
from companion.rules.party import ITEMS, TOKEN, card_behind
from companion.rules.state import kind_of
from companion.text.translation import language
from hardware.system.requests import HOTSPOT_ADDRESS


class Pages:
    def __init__(self, app: Flask, broadcast: Broadcast) -> None:
        self._broadcast = broadcast
        app.jinja_env.filters |= {
            "card_name": lambda entry: _text().card_name(entry),
            "card_picture": lambda entry: card_picture(_snapshot(), entry),
            "bargain_rule": lambda entry: _text().bargain_rule(entry),
            "stands_for": _stands_for,
            "seat_colour": colour_of,
            "art": _art,
            "name": lambda seat: _snapshot().names.shown(seat),
        }
        app.jinja_env.tests |= {
            "token": lambda entry: entry.startswith(TOKEN),
            "carrying": _is_carrying,
            "ring": lambda figure: isinstance(figure, Ring),
            "route": lambda figure: isinstance(figure, Route),
        }
        app.jinja_env.globals |= {
            "say": lambda key, /, **values: _text().words.say(key, **values),
            "prose": lambda key, /, **values: Markup(_text().words.html(key, **values)),
            "demo_hand": _demo_hand,
            "obstacle_picture": lambda name: _text().picture_for(Moment("", "prison", art=name)),
            "picture_of": _picture_of,
            "kind_of": kind_of,
            "UNTOLD": UNTOLD,
            "HOTSPOT_ADDRESS": HOTSPOT_ADDRESS,
            "ITEMS": ITEMS,
            "ROLE_GAMES": ROLE_GAMES,
            "SEATS": SEATS,
        }

    @property
    def latest(self) -> Snapshot:
        return self._broadcast.latest

    def render(self, template: str, snapshot: Snapshot | None = None, **values: object) -> str:
        """From the latest snapshot, unless another is given."""
        g.snapshot = snapshot = snapshot or self._broadcast.latest
        shared = {
            "snapshot": snapshot,
            "view": snapshot.on_screen,
            "game": snapshot.on_screen["game"],
            "deck": snapshot.deck,
            "text": _text(),
            "camera": snapshot.box.camera,
            "panel": snapshot.box.panel,
            "demo": snapshot.box.demo,
            "hall": snapshot.box.hall,
            "gm": False,
        }
        return render_template(template, **shared | values)


def card_picture(snapshot: Snapshot, entry: str) -> str | None:
    """The address of a card's picture, which changes when the picture does."""
    deck = snapshot.deck
    card = deck.card(card_behind(entry))
    if card is None or deck.gone:
        return None
    version = language().code if deck.name in BUILTIN_DECKS else snapshot.box.taught_version
    return url_for("assets.card", deck=deck.name, id=card.id, v=version)


def _snapshot() -> Snapshot:
    snapshot: Snapshot = g.snapshot
    return snapshot


def _text() -> TextRenderer:
    return TextRenderer(_snapshot().pack_version)


def _picture_of(choice: str) -> str:
    """For the lobby: of a game, or of the journey."""
    return _text().picture_for(
        Moment("", GAMES[choice].setting if choice in GAMES else "thicket", art=choice)
    )


def _art(name: str) -> str:
    return url_for("stage_media.art", name=name, v=version_of("picture", name, _snapshot().chosen_pack))


def _is_carrying(player: str, item: str | None = None) -> bool:
    """That item, or any."""
    items = _snapshot().on_screen["players"][player]["items"]
    return item in items if item else bool(items)


def _stands_for(entry: str) -> Spirit | None:
    """The spirit whose place an ordinary card takes."""
    return BY_STAND_IN.get(card_behind(entry)) if _snapshot().deck.is_ordinary else None


def _demo_hand(role: str, count: int) -> list[str]:
    """Cards for the demo table's one-tap deal: the role, and others that are still in the deck."""
    snapshot = _snapshot()
    won = (card for one in snapshot.public.players.values() for card in one.blessings + one.bargains)
    taken = {role, *snapshot.public.curse_cards, *won}
    free = [card.id for card in snapshot.deck.cards if card.id not in taken]
    return [role, *Random(snapshot.revision).sample(free, min(count - 1, len(free)))]
