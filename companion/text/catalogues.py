"""Reads gettext catalogues. A line that is missing, fuzzy or has the wrong blanks stays in English."""

import re
from collections.abc import Iterator
from functools import cache
from gettext import GNUTranslations
from io import BytesIO, StringIO

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import PoFileError, read_po

from companion.content import LOCALE
from companion.errors import BadInput
from companion.text.translation import ENGLISH, Language, gettext
from companion.text.words import BLANK

MESSAGE_BLANK = re.compile(r"%\(\w+\)[-+.\d]*[sdrf]|%%|%|</?\w[^>]*>|\{\w+\}")
"""A message of the box's must keep its blanks and its HTML."""
PO_LINE = re.compile(r'|#.*|(msg[\w\[\]]+\s*)?"[^"\\]*(\\.[^"\\]*)*"')
"""Babel takes a line with a missing quote, and drops some of its letters."""


@cache
def language_names() -> dict[str, str]:
    """Each language that the box has, by its code, as its speakers write it."""
    codes = [ENGLISH, *sorted(path.stem for path in LOCALE.glob("*.po"))]
    return {code: str(Locale.parse(code).get_display_name()) for code in codes}


@cache
def language_called(code: str) -> Language:
    if code == ENGLISH or code not in language_names():
        return Language()
    catalogue = parse_catalogue(content := (LOCALE / f"{code}.po").read_bytes())
    for message in [message for message in catalogue if message.id and wrong_blanks(message)]:
        catalogue.delete(message.id, message.context)
    write_mo(compiled := BytesIO(), catalogue)
    voice = re.search(rb"X-Voice: *([\w-]+)", content)  # Babel drops the headers that it does not know
    return Language(code, GNUTranslations(BytesIO(compiled.getvalue())), voice[1].decode() if voice else None)


def parse_catalogue(content: bytes) -> Catalog:
    try:
        text = content.decode("utf-8-sig").replace("\r\n", "\n")
        for number, line in enumerate(text.split("\n"), 1):
            if not PO_LINE.fullmatch(line.strip()):
                problem = gettext(
                    'line %(number)s needs quotes round its text, and \\" within it', number=number
                )
                raise ValueError(problem)
        return read_po(StringIO(text), abort_invalid=True)
    except UnicodeDecodeError:
        raise BadInput(gettext("it is not UTF-8 text: save it again with that encoding")) from None
    except (PoFileError, UnknownLocaleError, ValueError, LookupError) as error:
        raise BadInput(gettext("it is not a gettext catalogue (%(cause).80s)", cause=str(error))) from None


def forms_of(text: object) -> list[str]:
    """The singular and any plurals."""
    return [*text] if isinstance(text, tuple | list) else [str(text or "")]


def is_translated(message: Message) -> bool:
    return all(forms_of(message.string)) and not message.fuzzy


def wrong_blanks(message: Message) -> list[str]:
    """Those that it adds or lacks. One form of a plural may leave the number out."""
    pattern = BLANK if message.context else MESSAGE_BLANK
    wanted = {found[0] for source in forms_of(message.id) for found in pattern.finditer(source)}
    optional = {"%%", "%(num)s"} if message.pluralizable else {"%%"}

    def differences() -> Iterator[str]:
        for form in filter(None, forms_of(message.string)):
            yield from ({found[0] for found in pattern.finditer(form)} ^ wanted) - optional

    return sorted({*differences()})
