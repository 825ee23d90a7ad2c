"""What to write in place of a name that is not known."""

from collections.abc import Iterable
from difflib import get_close_matches

from companion.text.translation import gettext

MAX_CHOICES = 30


def instead_of(wrong: str, known: Iterable[str]) -> str:
    choices = sorted(known)
    if close := get_close_matches(wrong[:100].casefold(), choices, n=1):
        return gettext('write "%(name)s"', name=close[0])
    if 0 < len(choices) <= MAX_CHOICES:
        return gettext("choose from %(names)s", names=", ".join(choices))
    return gettext("correct it or remove it")
