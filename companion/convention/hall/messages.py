"""All that goes through the broker. A status has no field for free text, so it cannot carry a name."""

import logging
import secrets
from contextlib import suppress
from typing import Annotated, Literal, TypeVar
from urllib.parse import quote, unquote

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from companion.storage.broker_settings import MAX_TABLE_NAME
from companion.text.one_line import one_line
from companion.text.validation import problems_in

log = logging.getLogger(__name__)

TABLES = "companion/tables/"
ANNOUNCEMENTS = "companion/announcement"
MAX_MESSAGE_BYTES = 4096
HEARTBEAT = 5.0
SILENCE = 3 * HEARTBEAT + 1
"""Seconds without a message after which its sender is taken to be gone, even if no MQTT will came."""
MAX_ANNOUNCEMENT = 200
ANNOUNCEMENT_SECONDS = 120


RandomId = Annotated[str, Field(pattern=r"^[0-9a-f]{1,32}$")]
Seats = Annotated[int, Field(ge=0, le=100)]
Seconds = Annotated[int, Field(ge=0, le=10**8)]
Part = Literal["camera", "pins", "storage"]


def new_id() -> str:
    return secrets.token_hex(6)


class Message(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True)

    format: Literal[1] = 1


class TableStatus(Message):
    """What a table tells the hall of itself."""

    state: Literal["free", "slot", "seated"] = "free"
    game: Annotated[str, Field(pattern=r"^\w{1,64}$")] | None = None
    """The name of its module, or "journey"."""
    seconds_left: Seconds | None = None
    """Of the slot; outside one, of the game's clock."""
    running: bool = False
    players: Seats = 0
    seats_free: Seats = 0
    faults: tuple[Part, ...] = Field((), max_length=3)


class Status(TableStatus):
    run: RandomId
    """New each time that a box starts to report, to recognise a late will, or two boxes with one name."""
    online: bool
    help_seconds: Seconds | None = None
    """How long the table has been calling for help."""


class Announcement(Message):
    id: RandomId
    text: Annotated[str, AfterValidator(lambda text: one_line(text, MAX_ANNOUNCEMENT))]


class CallHeard(Message):
    """A board has this run's call for help. It uses the announcements' topic, which tables cannot write."""

    heard: RandomId


Kind = TypeVar("Kind", bound=Message)


def topic_of(table: str) -> str:
    return TABLES + quote(table, safe="")


def table_at(topic: str) -> str | None:
    try:
        table = one_line(unquote(topic.removeprefix(TABLES)), MAX_TABLE_NAME)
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
        place = problems_in(error)[0].path[:1]
        note_dropped(topic, "it is in another format" if place == ("format",) else "it is malformed")
        return None


def heard_in(payload: bytes) -> CallHeard | None:
    with suppress(ValidationError):
        return CallHeard.model_validate_json(payload[:MAX_MESSAGE_BYTES])
    return None


def note_dropped(topic: str, why: str) -> None:
    log.warning("Dropped a message from the broker on %.80r: %s.", topic, why)
