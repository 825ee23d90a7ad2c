"""Every button, heading and error passes through here, so that a catalogue can translate it.

Write whole sentences with named blanks: `gettext("No deck is named %(name)s.", name=name)`.
A literal % is written %%. Stories and the rules' refusals are a pack's words, with keys as contexts.
Babel is imported only where it is used, so that the doctor can still report that it is missing.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from gettext import NullTranslations
from typing import Literal

ENGLISH = "en"


@dataclass(frozen=True)
class Language:
    locale: str = "en_GB"
    catalogue: NullTranslations = field(default_factory=NullTranslations)
    voice: str | None = None
    """The Piper voice that its catalogue names."""

    @property
    def code(self) -> str:
        return ENGLISH if self.locale == "en_GB" else self.locale


_language = Language()


def language() -> Language:
    return _language


def use_language(new: Language) -> None:
    """Set the language of the whole process: a box speaks one at a time."""
    global _language
    _language = new


def gettext(message: str, /, **values: object) -> str:
    return _language.catalogue.gettext(message) % values


def ngettext(singular: str, plural: str, num: int, /, **values: object) -> str:
    """The form that suits `num`, which fills the blank %(num)s."""
    return _language.catalogue.ngettext(singular, plural, num) % ({"num": num} | values)


def in_context(context: str, text: str) -> str:
    """For text that is data, such as a card's name. It has no blanks."""
    return _language.catalogue.pgettext(context, text)


def N_(message: str) -> str:  # noqa: N802  gettext's customary name
    """Mark a message for the catalogue where it is defined. Pass it to `gettext` where it is shown."""
    return message


def listed(items: Iterable[object], style: Literal["standard", "or"] = "standard") -> str:
    """Such as "A, B and C", or with the style "or", "A, B or C"."""
    from babel.lists import format_list

    return format_list([str(item) for item in items], style, _language.locale)


def number(value: int) -> str:
    """With the language's thousands separator."""
    from babel.numbers import format_decimal

    return format_decimal(value, locale=_language.locale)
