"""Reads TOML, and says where a file stops being that, showing any character which an editor would hide."""

import re
import tomllib
from typing import Any

from companion.text.translation import gettext

# Past these, tomllib would take gigabytes.
MAX_KEY_PARTS = 50
MAX_MARKS = 200_000
_KEY_PART = r"""[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+(?:{_KEY_PART})[ \t]*+){{{MAX_KEY_PARTS}}}")


def parse_toml(text: str) -> dict[str, Any]:
    """Raises ValueError or RecursionError."""
    if _LONG_KEY.search(text):
        raise ValueError(gettext("a key has more than %(limit)s dotted parts", limit=MAX_KEY_PARTS))
    if sum(map(text.count, ".[{=")) > MAX_MARKS:
        raise ValueError(gettext("it has too many keys and sentences for one file"))
    return tomllib.loads(text)


def place_and_cause(error: Exception, text: str) -> tuple[str, str]:
    if isinstance(error, RecursionError):
        return gettext("the file"), gettext("it is nested too deeply")
    found = re.fullmatch(r"(.*) \(at (?:line (\d+), column (\d+)|end of document)\)", str(error), re.DOTALL)
    if found is None:
        return gettext("the file"), str(error)
    cause, row, column = found.groups()
    if row is None:
        return gettext("its end"), cause
    line = text.split("\n")[int(row) - 1].removesuffix("\r")
    place = gettext("line %(line)s, column %(column)s", line=row, column=column)
    if "\0" in line:
        return place, gettext("it holds empty bytes, as a power cut can leave them")
    if "\xa0" in line:
        return place, gettext(
            "%(cause)s; \\xa0 is a no-break space, in %(line)r", cause=cause, line=line[:60]
        )
    return place, gettext("%(cause)s, in %(line)r", cause=cause, line=line[:60])
