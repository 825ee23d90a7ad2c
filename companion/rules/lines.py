"""A sentence as the rules give it: the key of the pack's words, and what fills its blanks."""

from companion.rules.fields import CardId, Model, Seat


class Blanks(Model):
    """By the blank's name, and sorted by how each is put into words."""

    players: dict[str, list[Seat]] = {}
    numbers: dict[str, int] = {}
    cards: dict[str, list[CardId]] = {}
    words: dict[str, str] = {}
    """Keys of the pack's words."""


class Line(Model):
    key: str
    blanks: Blanks = Blanks()
