"""The types that commands, states and views are made of."""

from dataclasses import dataclass, field
from typing import Annotated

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


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid")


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
        for seat, known in self.by_seat.items():
            if name in (known, self.shown(seat)):
                return seat
        raise Refusal("party.unknown_name", name=name)

    def admit(self, name: str) -> int:
        if name not in self.by_seat.values():
            self.by_seat[len(self.by_seat)] = name
        return self.seat_of(name)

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
