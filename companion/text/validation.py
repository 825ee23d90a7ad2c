"""The one way from a ValidationError to a sentence. It never repeats a value, which may be secret."""

import re
from dataclasses import dataclass

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from companion.text.translation import N_, gettext, listed

_TEXT = N_("it must be text: put it in double quotes")
_WHOLE_NUMBER = N_("it must be a whole number, with no quotes")
_FLAG = N_("it must be true or false, with no quotes")
_LIST = N_('it must be a list, such as ["one", "two"]')
_TABLE = N_("it must be a set of named fields")
REASONS = {
    "missing": N_("it is missing: add it"),
    "extra_forbidden": N_("there is no such field"),
    "string_type": _TEXT,
    "int_type": _WHOLE_NUMBER,
    "int_parsing": _WHOLE_NUMBER,
    "int_from_float": _WHOLE_NUMBER,
    "bool_type": _FLAG,
    "bool_parsing": _FLAG,
    "list_type": _LIST,
    "tuple_type": _LIST,
    "dict_type": _TABLE,
    "model_type": _TABLE,
    "literal_error": N_("it should be %(expected)s"),
    "union_tag_invalid": N_("it should be one of %(expected_tags)s"),
    "string_too_short": N_("it is empty: write something"),
    "string_too_long": N_("it is too long: the limit is %(max_length)s characters"),
    "too_short": N_("it has too few entries: give at least %(min_length)s"),
    "too_long": N_("it has too many entries: give at most %(max_length)s"),
    "greater_than_equal": N_("it must be at least %(ge)s"),
    "less_than_equal": N_("it must be at most %(le)s"),
    "json_invalid": N_("it is not JSON (%(error)s)"),
}
"""By pydantic's type of error. The blanks are those of the error's context."""
PATTERNS = {r"\S": REASONS["string_too_short"], r"^\w+$": N_("a name takes only letters, digits and _")}


@dataclass(frozen=True)
class Problem:
    path: tuple[int | str, ...]
    kind: str
    """pydantic's type of error."""
    reason: str

    @property
    def field(self) -> str:
        return ".".join(str(step) for step in self.path if step != "[key]")[:200]


def problems_in(error: ValidationError) -> list[Problem]:
    return [Problem(details["loc"], details["type"], _reason(details)) for details in error.errors()]


def explain(error: ValidationError, source: str | None = None) -> str:
    """The first problem, as a sentence. `source` names the file or setting that has it."""
    problem = problems_in(error)[0]
    values = {"source": source, "field": problem.field, "reason": problem.reason}
    if source and problem.path:
        return gettext("%(source)s is wrong at %(field)s: %(reason)s.", **values)
    if source:
        return gettext("%(source)s is wrong: %(reason)s.", **values)
    if problem.path and problem.kind == "missing":
        return gettext('Nothing was given for "%(field)s".', **values)
    if problem.path:
        return gettext('The field "%(field)s" is wrong: %(reason)s.', **values)
    return gettext("What was sent cannot be used: %(reason)s.", **values)


def _reason(details: ErrorDetails) -> str:
    context = details.get("ctx", {})
    if details["type"] == "value_error":  # one of our own validators worded it
        return str(context["error"])
    if details["type"] == "string_pattern_mismatch" and context["pattern"] in PATTERNS:
        return gettext(PATTERNS[context["pattern"]])
    if details["type"] == "literal_error":  # pydantic has listed the choices in English
        context = {"expected": listed(re.split(", | or ", context["expected"]), "or")}
    if known := REASONS.get(details["type"]):
        return gettext(known, **context)
    return gettext("it is not in the expected form")
