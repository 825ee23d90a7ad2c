"""The pack's words, by key. Rules give keys and values; only here do they become sentences."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from itertools import count, takewhile
from typing import Any

from markdown_it import MarkdownIt

from companion.text.translation import in_context

# Not str.format, which would let a pack reach into the attributes of its values.
BLANK = re.compile(r"\{(\w+)\}")
_WRAP = re.compile(r"(?<!\n) *\n *(?![ \n]|[-*] |\d+\. )")

# A pack's text stays text: no HTML, and no link or picture that leads out of the box.
MARKDOWN = MarkdownIt("commonmark", {"html": False, "typographer": True}).enable("smartquotes")
MARKDOWN.disable(["link", "image", "autolink", "reference"])


def unwrapped(text: str) -> str:
    """With each paragraph and each item of a list on one line, as a catalogue has it."""
    return _WRAP.sub(" ", text.strip())


def translated(key: str, text: str) -> str:
    """As the box's catalogue has it. Words that a pack has changed are not there, and stay as they are."""
    found = in_context(key, source := unwrapped(text))
    return text if found == source else found


def fill(text: str, values: Mapping[str, object]) -> str:
    return BLANK.sub(lambda blank: str(values.get(blank[1], blank[0])), text)


def to_html(markdown: str, values: Mapping[str, object]) -> str:
    """Blanks are filled last, so that a name is never read as Markdown."""
    return fill(_render(markdown), {name: escape(str(value)) for name, value in values.items()})


@lru_cache(maxsize=512)
def _render(markdown: str) -> str:
    return str(MARKDOWN.render(markdown))


def flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


@dataclass(frozen=True)
class Words:
    texts: Mapping[str, str]

    def varied(self, key: str, variation: int) -> str:
        """The key of one of a text's tellings: KEY, KEY_2, KEY_3 and so on, going round."""
        keys = [key, *takewhile(self.texts.__contains__, (f"{key}_{number}" for number in count(2)))]
        return keys[variation % len(keys)]

    def over(self, base: "Words") -> "Words":
        """Words that replace one of the base's texts replace its other tellings too."""
        changed = {key for key, text in self.texts.items() if base.texts.get(key) != text}
        texts = {**base.texts, **self.texts}
        outdone = {f"{key}_{number}" for key in changed for number in range(2, 10)} - changed
        return Words({key: text for key, text in texts.items() if key not in outdone})

    def say(self, key: str, /, **values: object) -> str:
        return fill(self.texts[key], values)

    def html(self, key: str, /, **values: object) -> str:
        return to_html(self.texts[key], values)
