"""Text that another machine will show, tidied to one plain line."""

import unicodedata

from companion.text.translation import gettext


def one_line(text: str, longest: int) -> str:
    line = unicodedata.normalize("NFC", " ".join(text.split()))
    if not 1 <= len(line) <= longest or any(
        unicodedata.category(character) in ("Cc", "Cs") for character in line
    ):
        raise ValueError(gettext("it must be 1 to %(longest)s characters of plain text", longest=longest))
    return line
