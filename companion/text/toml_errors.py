"""Says where a file stops being TOML, in a way that shows a character which an editor would hide."""

import re


def place_and_cause(error: Exception, text: str) -> tuple[str, str]:
    found = re.fullmatch(r"(.*) \(at (line (\d+), column \d+|end of document)\)", str(error), re.DOTALL)
    if found is None:
        return "the file", str(error)
    cause, place, number = found.groups()
    if number is None:
        return "its end", cause
    line = text.split("\n")[int(number) - 1].removesuffix("\r")
    if "\xa0" in line:
        cause += "; \\xa0 is a no-break space"
    return place, f"{cause}, in {line[:60]!r}"
