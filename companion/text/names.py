"""When two names are the same to a person."""

import re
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
