"""The games. Each module here holds one, and is found without being listed."""

import importlib
import pkgutil

from companion.rules.game import Game


def _game_in(name: str) -> type[Game]:
    for kind in vars(importlib.import_module(f"{__name__}.{name}")).values():
        if isinstance(kind, type) and issubclass(kind, Game) and kind.model_fields["name"].default == name:
            return kind
    raise ImportError(f'{__name__}.{name} must hold a Game with `name: str = "{name}"`.')


_FOUND = {module.name: _game_in(module.name) for module in pkgutil.iter_modules(__path__)}
GAMES = dict(sorted(_FOUND.items(), key=lambda named: named[1].list_order))
ROLE_GAMES = tuple(name for name, kind in GAMES.items() if kind.has_role_card)
"""Those that a card can stand for."""
