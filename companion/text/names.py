"""When two names are the same to a person."""

from unicodedata import normalize


def name_key(name: str) -> str:
    """The same whatever the case, the spacing, or the way in which accents are encoded."""
    return " ".join(normalize("NFC", name).casefold().split())
