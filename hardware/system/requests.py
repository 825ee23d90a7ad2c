"""All that the table may ask of the root helper, and its answers. Both ends check every field."""

import re
import unicodedata
from pathlib import Path
from typing import Annotated, Literal
from uuid import UUID

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from companion.errors import BadInput
from companion.text.translation import gettext
from companion.text.validation import problems_in

COUNTRIES = Path("/usr/share/zoneinfo/iso3166.tab")
HOTSPOT_ADDRESS, HOTSPOT_NETWORK = "10.42.0.1", "10.42.0.0/24"
MAX_CLIENTS = 19
"""With the firmware that the installer selects."""
TRIAL_MINUTES = 5
MAX_SSID = 32


def countries() -> dict[str, str]:
    """By code, in the order of their names. raspi-config goes by the same list."""
    rows = [line.split("\t") for line in COUNTRIES.read_text("utf-8").splitlines() if line[0] != "#"]
    return dict(sorted(((code, name) for code, name in rows), key=lambda row: row[1]))


def _country(code: str) -> str:
    if code not in countries():
        raise ValueError(gettext("Choose a country from the list."))
    return code


def _name(name: str) -> str:
    """It is a host's name and the hotspot's too."""
    if not re.fullmatch("[A-Za-z0-9]([A-Za-z0-9-]{0,30}[A-Za-z0-9])?", name) or name.lower() == "localhost":
        raise ValueError(
            gettext("The box's name takes up to 32 plain letters and digits, with hyphens between them.")
        )
    return name.lower()


def _ssid(ssid: str) -> str:
    if not 0 < len(ssid.encode()) <= MAX_SSID or "Cc" in map(unicodedata.category, ssid):
        raise ValueError(
            gettext("A network's name is one line of 1 to 32 characters, or fewer with accents.")
        )
    return ssid


def _password(password: str) -> str:
    if password and not re.fullmatch("[ -~]{8,63}|[0-9A-Fa-f]{64}", password):
        raise ValueError(gettext("A Wi-Fi password has 8 to 63 plain letters, digits and signs."))
    return password


class _Request(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)


class Report(_Request):
    do: Literal["report"] = "report"


class Reached(_Request):
    """The GM has reached the box, so a network that is on trial is good."""

    do: Literal["reached"] = "reached"


class NoteCode(_Request):
    do: Literal["note_code"] = "note_code"
    code: str = Field(pattern="^[ -~]{1,200}$")


class QuietBuzzer(_Request):
    """From power-up, hold the buzzer's pin at the level at which it is silent."""

    do: Literal["quiet_buzzer"] = "quiet_buzzer"
    pin: int | None = Field(ge=2, le=27)
    high: bool


class Rename(_Request):
    do: Literal["rename"] = "rename"
    name: Annotated[str, AfterValidator(_name)]


class SetCountry(_Request):
    do: Literal["country"] = "country"
    country: Annotated[str, AfterValidator(_country)]


class Join(_Request):
    do: Literal["join"] = "join"
    ssid: Annotated[str, AfterValidator(_ssid)]
    password: Annotated[str, AfterValidator(_password)] = ""


class Forget(_Request):
    do: Literal["forget"] = "forget"
    network: UUID


class AllowHotspot(_Request):
    do: Literal["allow_hotspot"] = "allow_hotspot"
    allowed: bool


class UseHotspot(_Request):
    do: Literal["use_hotspot"] = "use_hotspot"


class NewPassword(_Request):
    do: Literal["new_password"] = "new_password"


class ShutDown(_Request):
    do: Literal["shut_down"] = "shut_down"


Change = Rename | SetCountry | Join | Forget | AllowHotspot | UseHotspot | NewPassword
SystemRequest = Change | Report | Reached | NoteCode | QuietBuzzer | ShutDown
_REQUEST: TypeAdapter[SystemRequest] = TypeAdapter(Annotated[SystemRequest, Field(discriminator="do")])


def parse_request(json: bytes) -> SystemRequest:
    try:
        return _REQUEST.validate_json(json)
    except ValidationError as error:
        problem = problems_in(error)[0]
        if problem.kind == "value_error":
            raise BadInput(problem.reason) from None
        if problem.kind == "missing":
            raise BadInput(gettext("The %(field)s is missing.", field=problem.path[-1])) from None
        raise BadInput(gettext("That is not something that the box can be asked.")) from None


Radio = Literal["on", "off", "absent"]


class Network(BaseModel):
    id: UUID
    ssid: str
    in_use: bool


class Status(BaseModel):
    name: str
    country: str | None
    radio: Radio
    hotspot_allowed: bool
    hotspot_in_use: bool
    hotspot_password: str
    known: list[Network]
    nearby: list[str]
    fault: str | None
    """What became of the last change, if it failed after its answer had gone."""


class Answer(BaseModel):
    refusal: str | None = None
    status: Status | None = None
    trying: str | None = None
    """The network that is on trial."""
