"""Our own deck: the 52 spirits of the wood."""

import tomllib
from typing import Literal

from pydantic import BaseModel, ConfigDict

from companion.content import BUILTIN
from companion.decks.model import Card, Deck
from companion.text.translation import in_context


class Spirit(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str
    name: str
    suit: str
    number: int
    stand_in: str
    """The id of the ordinary card that can take this spirit's place."""
    bargain: str
    """The rule of behaviour that binds whoever holds this card as a Bargain."""
    role: str | None = None

    @property
    def label(self) -> str:
        return in_context("card", self.name)


class _SpiritsFile(BaseModel):
    format: Literal[1]
    spirit: list[Spirit]


_FILE = _SpiritsFile(**tomllib.loads((BUILTIN / "spirits.toml").read_text(encoding="utf-8")))

SPIRITS: dict[str, Spirit] = {spirit.id: spirit for spirit in _FILE.spirit}

BY_STAND_IN: dict[str, Spirit] = {spirit.stand_in: spirit for spirit in _FILE.spirit}
"""Each ordinary card's spirit."""

SPIRITS_DECK = Deck(
    name="spirits",
    cards=tuple(
        Card(spirit=spirit.id, **spirit.model_dump(exclude={"stand_in", "bargain"}))
        for spirit in SPIRITS.values()
    ),
)
