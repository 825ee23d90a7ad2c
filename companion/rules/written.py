"""The base of whatever a pack's author writes in TOML."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, StringConstraints

Text = Annotated[str, StringConstraints(strict=True, pattern=r"\S", max_length=20_000)]
Word = Annotated[str, StringConstraints(strict=True, pattern=r"^\w+$", max_length=40)]


class Written(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", serialize_by_alias=True)
