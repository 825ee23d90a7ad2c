"""The built-in pack's words, which every other pack lies over."""

import tomllib
from functools import cache
from typing import Any

from companion.content import BUILTIN
from companion.decks.spirits import SPIRITS
from companion.rules.prison_book import PrisonBook
from companion.text.words import Words, flatten

BARGAINS = {spirit.id: spirit.bargain for spirit in SPIRITS.values()}


@cache
def builtin_prison() -> PrisonBook:
    return PrisonBook.model_validate(tomllib.loads((BUILTIN / "prison.toml").read_text("utf-8")))


@cache
def builtin_words() -> Words:
    files = sorted((BUILTIN / "words").glob("*.toml"))
    tables: list[dict[str, Any]] = [
        {"bargains": BARGAINS},
        dict(builtin_prison().texts()),
        *(tomllib.loads(file.read_text("utf-8")) for file in files),
    ]
    return Words(dict(pair for table in tables for pair in flatten(table)))


@cache
def builtin_role_games() -> dict[str, str]:
    """The title of each."""
    files = sorted(BUILTIN.glob("games/*.toml"))
    return {file.stem: tomllib.loads(file.read_text("utf-8"))["title"] for file in files}
