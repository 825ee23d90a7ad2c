"""Commands are declared by the rules that answer them.

    @move("ask")
    def ask(self, scene: Scene, target: Seat, answer: Flag) -> None: ...

accepts `{"do": "ask", "target": "Ana", "answer": true}`, and the signature is its schema.
A field that is a Python keyword takes a trailing underscore: `as_`.
"""

import inspect
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from companion.rules.fields import Names
from companion.rules.refusal import Malformed

Rule = Callable[..., Any]
AnyRule = TypeVar("AnyRule", bound=Rule)

_COMMAND = ConfigDict(extra="forbid", alias_generator=lambda name: name.removesuffix("_"))


def move(do: str) -> Callable[[AnyRule], AnyRule]:
    def declare(rule: AnyRule) -> AnyRule:
        vars(rule)["do"] = do
        return rule

    return declare


def rule_for(do: str, owner: object) -> Rule | None:
    """The method of an object or a class that answers this command."""
    method = _moves_of(owner if isinstance(owner, type) else type(owner)).get(do)
    return getattr(owner, method) if method else None


def parse(rule: Rule, fields: Mapping[str, object], names: Names) -> BaseModel:
    """Check a command's fields against a rule's signature, turning names into seats."""
    try:
        return _schema_of(getattr(rule, "__func__", rule)).model_validate(fields, context=names)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        raise Malformed(f'The field "{place}" is wrong: {fault["msg"]}.') from None


@cache
def _moves_of(kind: type) -> dict[str, str]:
    return {
        vars(member)["do"]: name
        for base in reversed(kind.__mro__)
        for name, member in vars(base).items()
        if inspect.isfunction(member) and "do" in vars(member)
    }


@cache
def _schema_of(rule: Rule) -> type[BaseModel]:
    types = get_type_hints(rule, include_extras=True)
    fields: dict[str, Any] = {
        name: (types[name], ... if parameter.default is parameter.empty else parameter.default)
        for name, parameter in inspect.signature(rule).parameters.items()
        if name not in {"self", "cls", "scene"}
    }
    return create_model(rule.__name__, __config__=_COMMAND, **fields)
