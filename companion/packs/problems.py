"""Problems in a pack: each names the file, the place and the fix."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeGuard, get_args, get_origin

from pydantic import BaseModel, ValidationError

from companion.errors import BadInput
from companion.rules.scripted.steps import KINDS
from companion.text.suggestions import instead_of
from companion.text.translation import gettext, ngettext
from companion.text.validation import Problem, problems_in


@dataclass(frozen=True)
class Fault:
    file: str
    place: str
    fix: str

    def __str__(self) -> str:
        return f"{self.file}: {self.place}: {self.fix}."


class BrokenPack(BadInput):
    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = list(dict.fromkeys(faults))
        message = str(self.faults[0])
        if more := len(self.faults) - 1:
            message = ngettext(
                "%(problem)s (And %(num)s more.)", "%(problem)s (And %(num)s more.)", more, problem=message
            )
        super().__init__(message)


def step_place(part: str, index: int) -> str:
    return gettext("[[steps.%(part)s]] number %(number)s", part=part, number=index + 1)


def faults_from(error: ValidationError, file: str, model: type[BaseModel], at: str = "") -> Iterator[Fault]:
    problems = problems_in(error)
    for problem in problems:
        if problem.kind == "too_short" and any(other.path[:-1] == problem.path for other in problems):
            continue  # a list is short only of the entries that were wrong
        path, place, owner = list(problem.path), [at], model
        if path[:1] == ["steps"] and len(path) > 2 and isinstance(path[2], int):
            place.append(step_place(str(path[1]), path[2]))
            owner, path = KINDS.get(str(path[3]), model) if path[3:] else model, path[4:5]
        else:
            owner = _owner_of(path, model)
        key = ".".join(str(piece) for piece in path if isinstance(piece, str) and piece != "[key]")
        where = ", ".join(filter(None, [*place, key])) or gettext("its start")
        yield Fault(file, where, _fix_for(problem, key, owner))


def _owner_of(path: list[str | int], model: type[BaseModel]) -> type[BaseModel]:
    """The model of the table that holds the path's last key."""
    pieces = iter(path[:-1])
    for piece in pieces:
        if field := model.model_fields.get(str(piece)):
            inner = (one for one in (field.annotation, *get_args(field.annotation)) if _is_model(one))
            model = next(inner, model)
            if get_origin(field.annotation) is dict:
                next(pieces, None)  # the name of one of its tables
    return model


def _is_model(kind: object) -> TypeGuard[type[BaseModel]]:
    return get_origin(kind) is None and isinstance(kind, type) and issubclass(kind, BaseModel)


def _fix_for(problem: Problem, key: str, owner: type[BaseModel]) -> str:
    """How to fix a problem: advice on the pack's format if there is any, else the general reason."""
    match problem.kind:
        case "extra_forbidden":
            keys = (field.alias or name for name, field in owner.model_fields.items())
            return gettext("there is no such key here: %(fix)s", fix=instead_of(key.rpartition(".")[2], keys))
        case "list_type":
            return gettext(
                "a part is a list of steps: head each step with double brackets, as in [[steps.start]]"
            )
        case "union_tag_not_found":
            return gettext("a step needs one of these keys: %(keys)s", keys=", ".join(KINDS))
    return problem.reason
