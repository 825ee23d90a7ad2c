"""Which pin each part of the panel is wired to."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator, model_validator

from companion.text.translation import gettext

HEADER_PINS = range(2, 28)  # 0 and 1 are kept for a HAT's identity


class Wiring(BaseModel):
    """The settings file's [pins] table, in BCM numbers.

    Each LED goes from its pin through a resistor to ground, and the button from its pin to ground.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    beacon: int = 17
    lantern: int | Literal[False] = 27
    buzzer: int = 18
    button: int | Literal[False] = 23
    buzzer_kind: Literal["active", "passive"] = "active"
    chip: int | None = Field(default=None, ge=0, strict=True)
    """The N of /dev/gpiochipN, for a board on which the header's chip is not found by its label."""

    @property
    def pins(self) -> dict[str, int]:
        """The pin of each part that is wired."""
        parts = {"beacon": self.beacon, "lantern": self.lantern, "buzzer": self.buzzer, "button": self.button}
        return {part: pin for part, pin in parts.items() if pin}

    @field_validator("beacon", "lantern", "buzzer", "button", mode="before")
    @classmethod
    def _is_on_the_header(cls, pin: object, info: ValidationInfo) -> object:
        optional = info.field_name in ("lantern", "button")
        if (type(pin) is int and pin in HEADER_PINS) or (optional and pin is False):
            return pin
        part = info.field_name
        if optional:
            raise ValueError(
                gettext(
                    "the %(part)s needs a GPIO number from 2 to 27, or false if it is not wired", part=part
                )
            )
        raise ValueError(gettext("the %(part)s needs a GPIO number from 2 to 27", part=part))

    @model_validator(mode="after")
    def _gives_each_part_its_own_pin(self) -> Self:
        owners: dict[int, str] = {}
        for part, pin in self.pins.items():
            if owners.setdefault(pin, part) != part:
                raise ValueError(
                    gettext(
                        "the %(other)s and the %(part)s cannot share GPIO %(pin)s",
                        other=owners[pin],
                        part=part,
                        pin=pin,
                    )
                )
        return self
