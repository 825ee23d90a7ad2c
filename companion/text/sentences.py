"""Cuts a text into the paragraphs that the display shows, and the sentences that the narrator says."""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import escape
from typing import NamedTuple

from companion.text.words import MARKDOWN

MAX_PARAGRAPH = 600
"""In characters. A longer one is shown a sentence at a time."""
MAX_SENTENCE = 130
"""A longer one is said in parts, so that its first part is soon ready."""
_AFTER_A_SENTENCE = re.compile(r"(?:(?<=[.!?…])|(?<=[.!?…][”’\"“«»]))\s+(?![a-zß-ÿ])")


class Paragraph(NamedTuple):
    html: str
    sentences: tuple[str, ...]


@lru_cache(maxsize=1024)
def paragraphs_of(markdown: str) -> tuple[Paragraph, ...]:
    """Each item of a list is one too. Blanks are left unfilled, so that a name never ends a sentence."""
    paragraphs = []
    for inline in (token.children or [] for token in MARKDOWN.parse(markdown) if token.type == "inline"):
        text = "".join(" " if token.type.endswith("break") else token.content for token in inline)
        sentences = sentences_of(text)
        if len(text) <= MAX_PARAGRAPH:
            paragraphs.append(Paragraph(MARKDOWN.renderer.render(inline, MARKDOWN.options, {}), sentences))
        else:
            paragraphs += [Paragraph(escape(sentence), (sentence,)) for sentence in sentences]
    return tuple(paragraphs)


def sentences_of(text: str) -> tuple[str, ...]:
    return tuple(part for sentence in _AFTER_A_SENTENCE.split(text) for part in _parts_of(sentence))


def _parts_of(sentence: str) -> Iterator[str]:
    while len(sentence) > MAX_SENTENCE:
        pauses = (sentence.rfind(mark, 30, MAX_SENTENCE) for mark in ("; ", ": ", ", ", " "))
        cut = next((pause + 1 for pause in pauses if pause > 0), MAX_SENTENCE)
        yield sentence[:cut].strip()
        sentence = sentence[cut:]
    if sentence.strip():
        yield sentence.strip()


def for_speaking(text: str) -> str:
    """Without the signs that a voice would spell out, and with an item's capitals as a word."""
    words = re.sub(r"[^\w\s.,;:!?'’…%&+-]|_", " ", text)
    return " ".join(
        re.sub(r"\w{3,}", lambda word: word[0].capitalize() if word[0].isupper() else word[0], words).split()
    )
