"""The answers that a script is sure to have at some step, and the mistakes in using them."""

from collections.abc import Iterator, Mapping
from typing import Literal

from companion.rules.content import TERRAINS
from companion.rules.party import ITEMS
from companion.text.suggestions import instead_of
from companion.text.translation import gettext

Kind = Literal["players", "number", "cards", "yes or no", "secret"] | tuple[str, ...]
"""A tuple lists the words that an answer can be."""
Known = dict[str, Kind]

AT_THE_START: Known = {
    **dict.fromkeys(("everyone", "reader", "poorest", "richest", *ITEMS), "players"),
    **dict.fromkeys(("curses", "travellers", "half"), "number"),
    "terrain": TERRAINS,
}
IN_EACH: Known = {"traveller": "players", "neighbour": "players"}
TALLIES: Known = {"total": "number", "yes": "players", "no": "players", "most": "players", "least": "players"}


def misuse_of(name: str | None, known: Mapping[str, Kind], *kinds: object) -> Iterator[str]:
    """What is wrong with using this answer where one of `kinds` is needed. With no kinds, any will do."""
    fitting = [one for one, kind in known.items() if kind in kinds or (not kinds and kind != "secret")]
    if name is None or name in fitting:
        return
    if known.get(name) == "secret":
        yield gettext('"%(name)s" is still a secret here: `reveal` it first', name=name)
    elif name in known:
        yield gettext(
            '"%(name)s" is the wrong kind of answer for this: %(fix)s',
            name=name,
            fix=instead_of(name, fitting),
        )
    else:
        yield gettext(
            '"%(name)s" is not known on every way here: `keep` it in an earlier step, or %(fix)s',
            name=name,
            fix=instead_of(name, known),
        )
