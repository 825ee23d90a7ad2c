"""Who betrays, in each of the four modes."""

from typing import Annotated

from pydantic import Field, StrictInt

from companion.rules.chance import Chance
from companion.rules.fields import Model, Seat
from companion.rules.refusal import require
from companion.rules.slot_fit import Betrayal

Stones = Annotated[StrictInt, Field(ge=0, le=50)]


class Pouch(Model):
    black: Stones
    """Each stands for a betrayer."""
    white: Stones


def draw_betrayers(
    chance: Chance, vampires: list[Seat], mode: Betrayal, picked: list[Seat] | None, pouch: Pouch | None
) -> list[Seat]:
    require(picked is None or mode == "easy", "cells.picked_or_drawn")
    require(pouch is None or mode == "medium", "cells.no_pouch")
    match mode:
        case "super_easy":
            return []
        case "easy" if picked is not None:
            require(set(picked) <= set(vampires), "cells.betrayer_is_a_vampire")
            return [seat for seat in vampires if seat in picked]
        case "easy":
            return chance.shuffled("betrayer", vampires)[:1]
        case "medium":
            pouch = pouch or Pouch(black=1, white=len(vampires))
            require(pouch.black + pouch.white >= len(vampires), "cells.small_pouch", fewest=len(vampires))
            stones = chance.shuffled("stones", [True] * pouch.black + [False] * pouch.white)
            return [seat for seat, black in zip(vampires, stones, strict=False) if black]
        case "hard":
            return [seat for seat in vampires if chance.roll(f"coin {seat}", 2) == 1]
