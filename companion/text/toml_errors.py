"""Says where a file stops being TOML, in a way that shows a character which an editor would hide."""

import re

from companion.text.translation import gettext


def place_and_cause(error: Exception, text: str) -> tuple[str, str]:
    found = re.fullmatch(r"(.*) \(at (?:line (\d+), column (\d+)|end of document)\)", str(error), re.DOTALL)
    if found is None:
        return gettext("the file"), str(error)
    cause, row, column = found.groups()
    if row is None:
        return gettext("its end"), cause
    line = text.split("\n")[int(row) - 1].removesuffix("\r")
    place = gettext("line %(line)s, column %(column)s", line=row, column=column)
    if "\xa0" in line:
        return place, gettext(
            "%(cause)s; \\xa0 is a no-break space, in %(line)r", cause=cause, line=line[:60]
        )
    return place, gettext("%(cause)s, in %(line)r", cause=cause, line=line[:60])
