"""Comparing names as a person would, and making new ones."""

import re
from collections.abc import Iterator
from itertools import count
from unicodedata import normalize


def composed(name: str) -> str:
    """With each accent joined to its letter. A Mac's file names keep the two apart."""
    return normalize("NFC", name)


def name_key(name: str) -> str:
    """The same whatever the case, the spacing, or the way in which accents are encoded."""
    return " ".join(composed(name).casefold().split())


def slug(name: str) -> str:
    """Its words alone, joined by hyphens, for a file's name."""
    return "-".join(re.findall(r"[^\W_]+", re.sub("['’]", "", name_key(name))))


def numbered(stem: str, separator: str) -> Iterator[str]:
    """The stem, then the stem with 2, 3 and so on, for the caller to take the first that is free."""
    yield stem
    yield from (f"{stem}{separator}{number}" for number in count(2))
