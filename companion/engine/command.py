"""A command as it arrives: from a tap, a program, the camera, the button or a clock."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, StrictInt, StrictStr, ValidationError

from companion.rules.refusal import Malformed
from companion.text.validation import explain


class Command(BaseModel):
    model_config = ConfigDict(extra="allow")

    do: StrictStr
    id: Annotated[StrictStr, Field(max_length=200)] | StrictInt | None = None
    """A command sent again with the same id counts once."""
    at: StrictInt | None = None
    """The revision that the sender was looking at."""

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            raise Malformed(explain(error)) from None
