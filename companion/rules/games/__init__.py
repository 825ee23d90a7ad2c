"""The games. Each module here holds one, and is found without being listed."""

import importlib
import pkgutil

from companion.rules.game import Game


def _game_in(name: str) -> type[Game]:
    module = importlib.import_module(f"{__name__}.{name}")
    return next(
        kind
        for kind in vars(module).values()
        if isinstance(kind, type) and issubclass(kind, Game) and kind.model_fields["name"].default == name
    )


GAMES = {module.name: _game_in(module.name) for module in pkgutil.iter_modules(__path__)}
