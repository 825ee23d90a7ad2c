"""The types that commands, states and views are made of."""

from dataclasses import dataclass, field
from itertools import chain
from typing import Annotated, Any, Self
from unicodedata import normalize

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    SerializationInfo,
    StrictBool,
    StrictInt,
    StringConstraints,
    TypeAdapter,
    ValidationInfo,
)

from companion.rules.refusal import Refusal
from companion.text.names import name_key


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Record(Model):
    """A line in a game's log. It never changes, so each move's copy of the state can share it."""

    model_config = ConfigDict(frozen=True)

    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> Self:
        return self


Name = Annotated[str, StringConstraints(strict=True, min_length=1, max_length=40)]
CardId = Annotated[str, StringConstraints(strict=True, min_length=1, max_length=255)]
Flag = StrictBool
Seconds = Annotated[StrictInt, Field(ge=1, le=3600)]

_NAME = TypeAdapter(Name)


@dataclass
class Names:
    """Who is in which seat. It is the one place where names live, so they can be changed or erased."""

    by_seat: dict[int, str] = field(default_factory=dict)
    nicknames: dict[int, str] = field(default_factory=dict)
    """A slot's, which are shown beside the names and never stored."""

    def shown(self, seat: int) -> str:
        return self.by_seat[seat] + (f" ({self.nicknames[seat]})" if seat in self.nicknames else "")

    def seat_of(self, name: str) -> int:
        """An exact match comes first, since an old table may seat both "Ana" and "ana"."""
        exact = (seat for seat, known in self.by_seat.items() if name in (known, self.shown(seat)))
        composed = (
            seat for seat, known in self.by_seat.items() if normalize("NFC", known) == normalize("NFC", name)
        )
        for seat in chain(exact, composed):
            return seat
        raise Refusal("party.unknown_name", name=name)

    def namesakes(self, name: str) -> list[int]:
        """The seats whose names people could not tell from this one."""
        return [seat for seat, known in self.by_seat.items() if name_key(known) == name_key(name)]

    def admit(self, name: str) -> int:
        """A name that has sat here before gets its old seat, spelt as it is now."""
        known = [seat for seat in self.namesakes(name) if self.by_seat[seat] == name] or self.namesakes(name)
        seat = known[0] if known else len(self.by_seat)
        self.by_seat[seat] = name
        return seat

    def copy(self) -> "Names":
        return Names(dict(self.by_seat), dict(self.nicknames))


def _seat_of(value: object, info: ValidationInfo) -> object:
    return info.context.seat_of(_NAME.validate_python(value)) if info.context else value


def _admit(value: object, info: ValidationInfo) -> object:
    return info.context.admit(_NAME.validate_python(value)) if info.context else value


def _name_of(seat: int, info: SerializationInfo) -> int | str:
    return str(info.context.shown(seat)) if info.context else seat


Seat = Annotated[int, BeforeValidator(_seat_of), PlainSerializer(_name_of)]
"""A number in the rules and the journal; a name in commands and views, given `Names` as the context."""

NewSeat = Annotated[int, BeforeValidator(_admit)]
"""A name that need not be known yet."""
