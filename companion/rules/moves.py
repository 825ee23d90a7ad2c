"""Commands are declared by the rules that answer them.

    @move("ask", undo=N_("the question"))
    def ask(self, scene: Scene, target: Seat, answer: Flag) -> None: ...

accepts `{"do": "ask", "target": "Ana", "answer": true}`, and the signature is its schema.
A field that is a Python keyword takes a trailing underscore: `as_`.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from companion.rules.fields import Names
from companion.rules.refusal import Malformed
from companion.text.validation import explain

Rule = Callable[..., Any]
AnyRule = TypeVar("AnyRule", bound=Rule)

GIVEN = ("self", "cls", "scene", "live")
"""Parameters that the caller supplies, and that are no part of a command."""
ENVELOPE = ("do", "id", "at")
"""Fields that every command may have, and that never reach a rule."""

_COMMAND = ConfigDict(extra="forbid", alias_generator=lambda name: name.removesuffix("_"))


class CommandClash(TypeError):
    """A game declares a command that could never reach it."""


@dataclass(frozen=True)
class Move:
    do: str
    method: str
    undo: str | None
    corrects_ledger: bool
    secret: bool


def move(
    do: str, *, undo: str | None = None, corrects_ledger: bool = False, secret: bool = False
) -> Callable[[AnyRule], AnyRule]:
    """Declare that a method answers the command `do`.

    `undo` tells the GM what Undo takes back. Everyone may read it, so it names no card or role.
    `corrects_ledger` marks a booking by hand, which is no part of any game's rewards.
    A `secret` move is saved, but makes no revision and tells no screen. It must change no public view.
    """

    def declare(rule: AnyRule) -> AnyRule:
        vars(rule)["move"] = Move(do, rule.__name__, undo, corrects_ledger, secret)
        return rule

    return declare


def moves_of(kind: type) -> dict[str, Move]:
    """By command. A subclass's move replaces its base's."""
    return _moves_of(kind)


@cache
def _moves_of(kind: type) -> dict[str, Move]:
    return {declared.do: declared for base in reversed(kind.__mro__) for declared in _declared_in(base)}


def rule_for(do: str, owner: object) -> Rule | None:
    """The method of an object or a class that answers this command."""
    declared = moves_of(owner if isinstance(owner, type) else type(owner)).get(do)
    return getattr(owner, declared.method) if declared else None


def parse(rule: Rule, fields: Mapping[str, object], names: Names) -> BaseModel:
    """Check a command's fields against a rule's signature, turning names into seats."""
    try:
        return _schema_of(getattr(rule, "__func__", rule)).model_validate(fields, context=names)
    except ValidationError as error:
        raise Malformed(explain(error)) from None


def require_no_clash(games: Iterable[type], shared: Iterable[type]) -> None:
    """Check each game against the commands of the `shared` classes. Games may have commands in common."""
    taken = {do: owner for owner in shared for do in moves_of(owner)}
    for game in games:
        own = [declared.do for declared in _declared_in(game)]
        for do, declared in moves_of(game).items():
            if do in taken or own.count(do) > 1:
                other = taken.get(do, game).__name__
                raise CommandClash(f'{game.__name__} declares "{do}", which {other} has already: rename it.')
            for field in inspect.signature(getattr(game, declared.method)).parameters:
                if field.removesuffix("_") in ENVELOPE:
                    raise CommandClash(f'{game.__name__}\'s "{do}" takes "{field}", which every command has.')


def _declared_in(kind: type) -> list[Move]:
    methods = filter(inspect.isfunction, vars(kind).values())
    return [vars(method)["move"] for method in methods if "move" in vars(method)]


@cache
def _schema_of(rule: Rule) -> type[BaseModel]:
    types = get_type_hints(rule, include_extras=True)
    fields: dict[str, Any] = {
        name: (types[name], ... if parameter.default is parameter.empty else parameter.default)
        for name, parameter in inspect.signature(rule).parameters.items()
        if name not in GIVEN
    }
    return create_model(rule.__name__, __config__=_COMMAND, **fields)
