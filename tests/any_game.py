"""Players of a game that they have never heard of. They try its commands, built from their signatures."""

from typing import Annotated, Literal, get_args, get_origin

from companion.rules.fields import CardId, Seat
from companion.rules.games import GAMES
from companion.rules.moves import _schema_of, moves_of, rule_for
from companion.rules.state import KINDS

CARDS = ["QS", "AS", "2H", "3H"]
BY_HAND = ("result", "overrule")


def starts(name):
    """Ways to start it: with only what is required, and then with each flag."""
    fields = _schema_of(GAMES[name].start.__func__).model_fields
    plain = {"do": "start", "game": name} | {
        field: CARDS[0] for field in fields if fields[field].is_required()
    }
    return [plain, *(plain | {field: True} for field in fields if fields[field].default is False)]


def tries(rng, view, step):
    """Commands for the game in this view, most of which will be refused. It is ended by hand only late."""
    kind = KINDS[view["game"]["name"]]
    moves = [do for do in moves_of(kind) if do not in BY_HAND or (do == "result" and step > 25)]
    for do in rng.choices(moves, k=300):
        fields = _schema_of(rule_for(do, kind)).model_fields
        needed = {field.alias: field.rebuild_annotation() for field in fields.values() if field.is_required()}
        yield {"do": do} | {name: _any(rng, kind, list(view["players"])) for name, kind in needed.items()}


def _any(rng, kind, players):
    origin, parts = get_origin(kind), get_args(kind)
    if kind in (Seat, CardId):
        return rng.choice(players if kind == Seat else CARDS)
    if origin is Annotated:
        return _any(rng, parts[0], players)
    if origin is Literal:
        return rng.choice(parts)
    if origin is list:
        return list(dict.fromkeys(_any(rng, parts[0], players) for _ in range(rng.choice([1, 2, 20]))))
    if origin is dict:
        return {_any(rng, parts[0], players): _any(rng, parts[1], players)}
    if parts:
        return _any(rng, rng.choice(parts), players)
    return {bool: rng.random() < 0.5, int: rng.randint(0, 4)}.get(kind, "word")
