"""What the letter of an index means in each language."""

from collections.abc import Iterable
from typing import Literal

Language = Literal["en", "de", "fr", "nl"]
Indices = Literal["auto", "en", "de", "fr", "nl"]

NUMBERS = ("2", "3", "4", "5", "6", "7", "8", "9", "10")
RANKS = ("A", *NUMBERS, "J", "Q", "K")
UNKNOWN = "?"
"""Any other letter, or a mirrored one."""
LETTERS = (*RANKS, "B", "D", "1", "R", "V", "H", UNKNOWN)
"""What the network tells apart, in its order."""

COURTS: dict[Language, dict[str, str]] = {
    "en": {"K": "K", "Q": "Q", "J": "J"},
    "de": {"K": "K", "D": "Q", "B": "J"},
    "fr": {"R": "K", "D": "Q", "V": "J"},
    "nl": {"H": "K", "V": "Q", "B": "J"},
}
COMMON = {"A": "A", "1": "A"} | {number: number for number in NUMBERS}
"""Makers in several countries letter their aces either way."""


def languages_with(letters: Iterable[str]) -> list[Language]:
    """The languages that have all these letters."""
    courts = set(letters) - COMMON.keys()
    return [language for language, meanings in COURTS.items() if courts <= meanings.keys()]


def rank_of(letter: str, languages: Iterable[Language]) -> str | None:
    """None if the letter is in none of these languages, or means different things in them."""
    ranks = {COURTS[language][letter] for language in languages if letter in COURTS[language]}
    return ranks.pop() if len(ranks) == 1 else COMMON.get(letter)
