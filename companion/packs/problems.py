"""Mistakes in a pack: each names the file, the place and the mend."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches

from pydantic import BaseModel, ValidationError

from companion.errors import BadInput
from companion.rules.scripted.steps import KINDS

MENDS = {
    "missing": "it is missing: add it",
    "string_type": "it must be text: put it in double quotes",
    "int_type": "it must be a whole number, with no quotes",
    "bool_type": "it must be true or false, with no quotes",
    "tuple_type": 'it must be a list, such as ["one", "two"]',
    "list_type": "a part is a list of steps: head each step with double brackets, as in [[steps.start]]",
    "union_tag_not_found": f"a step needs one of these keys: {', '.join(KINDS)}",
}


@dataclass(frozen=True)
class Fault:
    file: str
    place: str
    mend: str

    def __str__(self) -> str:
        return f"{self.file}: {self.place}: {self.mend}."


class BrokenPack(BadInput):
    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = list(dict.fromkeys(faults))
        more = f" (And {len(self.faults) - 1} more.)" if self.faults[1:] else ""
        super().__init__(f"{self.faults[0]}{more}")


def instead_of(wrong: str, known: Iterable[str]) -> str:
    """The mend for a name that is not among those known."""
    choices = sorted(known)
    if close := get_close_matches(wrong[:100].casefold(), choices, n=1):
        return f'write "{close[0]}"'
    return f"choose from {', '.join(choices)}" if 0 < len(choices) <= 30 else "correct it or remove it"


def step_place(part: str, index: int) -> str:
    return f"[[steps.{part}]] number {index + 1}"


def faults_from(error: ValidationError, file: str, model: type[BaseModel], at: str = "") -> Iterator[Fault]:
    faults = error.errors()
    for fault in faults:
        if fault["type"] == "too_short" and any(other["loc"][:-1] == fault["loc"] for other in faults):
            continue  # a list is short only of the entries that were wrong
        path, place, owner = list(fault["loc"]), [at], model
        if path[:1] == ["steps"] and len(path) > 2 and isinstance(path[2], int):
            place.append(step_place(str(path[1]), path[2]))
            owner, path = KINDS.get(str(path[3]), model) if path[3:] else model, path[4:5]
        key = ".".join(str(piece) for piece in path if isinstance(piece, str) and piece != "[key]")
        if fault["type"] == "extra_forbidden":
            keys = (field.alias or name for name, field in owner.model_fields.items())
            mend = f"there is no such key here: {instead_of(key, keys)}"
        elif fault["type"] == "string_pattern_mismatch":
            is_text = fault["ctx"]["pattern"] == r"\S"
            mend = "it is empty: write something" if is_text else "a name takes only letters, digits and _"
        elif fault["type"] == "too_short":
            mend = f"it has too few entries: give at least {fault['ctx']['min_length']}"
        else:
            said = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should")
            mend = MENDS.get(fault["type"], said)
        yield Fault(file, ", ".join(filter(None, [*place, key])) or "its start", mend)
