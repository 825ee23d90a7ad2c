"""This box's identity, kept with the board's serial number so that a cloned SD card can be detected."""

import secrets
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from companion.errors import BadInput
from companion.text.translation import gettext
from hardware.system.requests import HOTSPOT_ADDRESS

LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that is taken for another


def _letters(count: int) -> str:
    return "".join(secrets.choice(LETTERS) for _ in range(count))


def new_name() -> str:
    return f"table-{_letters(4)}"


def new_password() -> str:
    return "-".join(_letters(4) for _ in range(3))


class Identity(BaseModel):
    format: Literal[1] = 1
    board: str | None
    password: str = Field(default_factory=new_password)
    hotspot_allowed: bool = True
    code: str = ""

    def note(self, name: str) -> str:
        return gettext(
            "This Table Companion box. It writes this note itself, and never reads it.\n\n"
            "GM's code:         %(code)s\n"
            "On your network:   http://%(name)s.local\n"
            "Hotspot:           %(name)s\n"
            "Hotspot password:  %(password)s\n"
            "On the hotspot:    http://%(address)s\n",
            code=self.code,
            name=name,
            password=self.password,
            address=HOTSPOT_ADDRESS,
        )


def identity_in(path: Path) -> Identity | None:
    try:
        return Identity.model_validate_json(path.read_bytes()) if path.exists() else None
    except ValidationError:
        raise BadInput(
            gettext("%(path)s is damaged or from a newer version: delete it to start afresh.", path=path)
        ) from None
