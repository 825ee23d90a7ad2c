"""The built-in pack's words, which every other pack lies over."""

import tomllib
from functools import cache

from companion.content import BUILTIN
from companion.decks.spirits import SPIRITS
from companion.text.words import Words, flatten

BARGAINS = {spirit.id: spirit.bargain for spirit in SPIRITS.values()}


@cache
def builtin_words() -> Words:
    files = sorted((BUILTIN / "words").glob("*.toml"))
    tables = [{"bargains": BARGAINS}, *(tomllib.loads(file.read_text("utf-8")) for file in files)]
    return Words(dict(pair for table in tables for pair in flatten(table)))
