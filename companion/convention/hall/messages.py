"""All that goes through the broker. A status has no field for free text, so it cannot carry a name."""

import logging
import secrets
import unicodedata
from typing import Annotated, Literal, TypeVar
from urllib.parse import quote, unquote

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

log = logging.getLogger(__name__)

TABLES = "companion/tables/"
ANNOUNCEMENTS = "companion/announcement"
MAX_MESSAGE_BYTES = 4096
HEARTBEAT = 5.0
MAX_NAME, MAX_ANNOUNCEMENT = 40, 200
ANNOUNCEMENT_SECONDS = 120


def one_line(text: str, longest: int) -> str:
    line = unicodedata.normalize("NFC", " ".join(text.split()))
    if not 1 <= len(line) <= longest or any(
        unicodedata.category(message) in ("Cc", "Cs") for message in line
    ):
        raise ValueError(f"it must be 1 to {longest} characters of plain text")
    return line


TableName = Annotated[str, AfterValidator(lambda text: one_line(text, MAX_NAME))]
Mark = Annotated[str, Field(pattern=r"^[0-9a-f]{1,32}$")]
Seats = Annotated[int, Field(ge=0, le=100)]
Seconds = Annotated[int, Field(ge=0, le=10**8)]
Part = Literal["camera", "pins", "storage"]


def new_mark() -> str:
    return secrets.token_hex(6)


class Message(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True)

    format: Literal[1] = 1


class TableStatus(Message):
    """What a table tells the hall of itself."""

    state: Literal["free", "slot", "seated"] = "free"
    game: Annotated[str, Field(pattern=r"^[a-z]{1,20}$")] | None = None
    seconds_left: Seconds | None = None
    """Of the slot; outside one, of the game's clock."""
    running: bool = False
    players: Seats = 0
    seats_free: Seats = 0
    faults: tuple[Part, ...] = Field((), max_length=3)


class Status(TableStatus):
    run: Mark
    """New each time that a box starts to report. It tells a late will, or a twin, from the box itself."""
    online: bool
    help_seconds: Seconds | None = None
    """How long the table has been calling for help."""


class Announcement(Message):
    id: Mark
    text: Annotated[str, AfterValidator(lambda text: one_line(text, MAX_ANNOUNCEMENT))]


Kind = TypeVar("Kind", bound=Message)


def topic_of(table: str) -> str:
    return TABLES + quote(table, safe="")


def table_at(topic: str) -> str | None:
    try:
        table = one_line(unquote(topic.removeprefix(TABLES)), MAX_NAME)
        if topic_of(table) == topic:
            return table
    except ValueError:
        pass
    note_dropped(topic, "no table can have that name")
    return None


def read(kind: type[Kind], topic: str, payload: bytes) -> Kind | None:
    """None for a message that is dropped."""
    if len(payload) > MAX_MESSAGE_BYTES:
        note_dropped(topic, f"it is {len(payload)} bytes, and the limit is {MAX_MESSAGE_BYTES}")
        return None
    try:
        return kind.model_validate_json(payload)
    except ValidationError as error:
        place = error.errors()[0]["loc"][:1]
        note_dropped(topic, "it is in another format" if place == ("format",) else "it is malformed")
        return None


def note_dropped(topic: str, why: str) -> None:
    log.warning("Dropped a message from the broker on %.80r: %s.", topic, why)
