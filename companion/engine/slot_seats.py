"""A slot's seats are colours, each with a symbol for those who cannot tell colours apart."""

from companion.rules.fields import Names
from companion.text.words import Words

SEATS = {
    "red": "●", "blue": "■", "yellow": "★", "green": "▲", "purple": "◆",
    "orange": "✚", "white": "◐", "pink": "✿", "teal": "▼", "brown": "✱",
}  # fmt: skip
# Together with a symbol and brackets they are a name of at most 40 characters.
MAX_COLOUR, MAX_NICKNAME = 15, 20


def seat_names(words: Words) -> Names:
    names = (f"{words.say(f'slot.seats.{colour}')[:MAX_COLOUR]} {symbol}" for colour, symbol in SEATS.items())
    return Names(dict(enumerate(names)))


def colour_of(name: str) -> str:
    """A seat's colour, by the first symbol in its name: a nickname may hold others."""
    colours = {symbol: colour for colour, symbol in SEATS.items()}
    return next((colours[letter] for letter in name if letter in colours), "")
