"""Which pin each part of the panel is wired to."""

from typing import Literal, Self, get_args

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    ValidationInfo,
    field_validator,
    model_validator,
)

from companion.text.translation import gettext

HEADER_PINS = range(2, 28)  # 0 and 1 are kept for a HAT's identity

Part = Literal["beacon", "lantern", "buzzer", "button", "table_button"]
PARTS: tuple[Part, ...] = get_args(Part)
USUAL_PINS: dict[Part, int] = {"beacon": 17, "lantern": 27, "buzzer": 18, "button": 23, "table_button": 24}

Pin = int | Literal[False]
BuzzerKind = Literal["active", "passive"]


class Wiring(BaseModel):
    """The settings file's [pins] table, in BCM numbers. A part that is not there is false.

    Each LED goes from its pin through a resistor to ground, and each button from its pin to ground.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    beacon: Pin = USUAL_PINS["beacon"]
    lantern: Pin = USUAL_PINS["lantern"]
    buzzer: Pin = USUAL_PINS["buzzer"]
    button: Pin = USUAL_PINS["button"]
    """The lantern's."""
    table_button: Pin = False
    buzzer_kind: BuzzerKind = "active"
    buzzer_sounds_low: StrictBool | None = None
    """Whether it is a module that sounds while its pin is low. If that is not said, the pin is sensed."""
    chip: int | None = Field(default=None, ge=0, strict=True)
    """The N of /dev/gpiochipN, for a board on which the header's chip is not found by its label."""

    @property
    def pins(self) -> dict[Part, int]:
        """The pin of each part that is wired."""
        return {part: pin for part in PARTS if (pin := getattr(self, part))}

    @field_validator(*PARTS, mode="before")
    @classmethod
    def _is_on_the_header(cls, pin: object, info: ValidationInfo) -> object:
        if pin is False or (type(pin) is int and pin in HEADER_PINS):
            return pin
        raise ValueError(
            gettext(
                "the %(part)s needs a GPIO number from 2 to 27, or false if it is not wired",
                part=info.field_name,
            )
        )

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
