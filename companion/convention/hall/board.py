"""The organiser's end of the hall: what each table last said, and the announcements."""

import re
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from math import ceil, inf
from typing import Any

from companion.convention.hall.messages import (
    ANNOUNCEMENT_SECONDS,
    ANNOUNCEMENTS,
    MAX_ANNOUNCEMENT,
    SILENCE,
    TABLES,
    Announcement,
    CallHeard,
    Status,
    new_id,
    note_dropped,
    read,
    table_at,
    topic_of,
)
from companion.convention.hall.mqtt import MqttMessage
from companion.errors import BadInput
from companion.text.translation import gettext

MAX_TABLES = 1000
BETWEEN_ANNOUNCEMENTS = 10

Row = dict[str, Any]


class TooSoon(Exception):
    pass


@dataclass(frozen=True)
class LastStatus:
    status: Status
    """The last that it sent while online."""
    at: float
    gone: bool = False
    earlier: "LastStatus | None" = None
    """The last of the run before, which may be a second box of this name."""
    twinned_at: float = -inf

    def then(self, status: Status, now: float) -> "LastStatus":
        same_run = status.run == self.status.run
        if not status.online:
            # A restarted box may report before the broker sends the will of its last run.
            return LastStatus(self.status, self.at, gone=True) if same_run else self
        # A restart changes the run once. Only two boxes can change it back.
        twinned_at = now if self.earlier and status.run == self.earlier.status.run else self.twinned_at
        earlier = self.earlier if same_run else LastStatus(self.status, self.at, self.gone)
        return LastStatus(status, now, False, earlier, twinned_at)

    def row(self, now: float) -> Row:
        status, age = self.status, now - self.at
        if self.gone or age >= SILENCE:
            return {"online": False}
        row = status.model_dump(mode="json", exclude={"format", "run"})
        if status.seconds_left and status.running:
            row["seconds_left"] = max(0, ceil(status.seconds_left - age))
        if status.help_seconds is not None:
            row["help_seconds"] += int(age)
        elif self.earlier:  # so that the call of one of two boxes does not come and go
            row["help_seconds"] = self.earlier.row(now).get("help_seconds")
        return {"online": True} | row | {"twinned": now - self.twinned_at < SILENCE}


class Board:
    listens_to = f"{TABLES}+"
    will: MqttMessage | None = None

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._tables: dict[str, LastStatus] = {}
        self._outbox: deque[MqttMessage] = deque()
        self._announced: tuple[str | None, float] = None, -inf
        self._last_sent = -inf
        self._calls: dict[str, str] = {}
        """For each table, the run whose call for help has yet to be answered."""
        self._lock = threading.Lock()

    def tables(self) -> dict[str, Row]:
        """By name, with Table 2 before Table 10."""
        latest, now = self._tables.copy(), self._now()
        return {name: latest[name].row(now) for name in sorted(latest, key=_natural_sort_key)}

    @property
    def announcement(self) -> str | None:
        text, at = self._announced
        return text if self._now() < at + ANNOUNCEMENT_SECONDS else None

    def announce(self, text: str) -> Future[bool]:
        """The future says whether the broker took it. Only then is it shown as announced."""
        try:
            announcement = Announcement(id=new_id(), text=text)
        except ValueError:
            raise BadInput(
                gettext("An announcement is 1 to %(limit)s characters of plain text.", limit=MAX_ANNOUNCEMENT)
            ) from None
        with self._lock:
            if (wait := self._last_sent + BETWEEN_ANNOUNCEMENTS - self._now()) > 0:
                raise TooSoon(
                    gettext(
                        "The tables are still reading the last one. Wait %(seconds)s s.", seconds=ceil(wait)
                    )
                )
            self._last_sent = self._now()
        answer = Future[bool]()

        def on_answer(taken: bool) -> None:
            if taken:
                self._announced = announcement.text, self._now()
            else:
                self._last_sent = -inf
            answer.set_result(taken)

        payload = announcement.model_dump_json().encode()
        self._outbox.append(MqttMessage(ANNOUNCEMENTS, payload, ANNOUNCEMENT_SECONDS, on_answer=on_answer))
        return answer

    def forget_the_offline(self) -> None:
        """Take the offline tables off the board. One that comes back shows again."""
        self._outbox += (
            MqttMessage(topic_of(name), b"") for name, row in self.tables().items() if not row["online"]
        )

    def receive(self, message: MqttMessage) -> None:
        if (name := table_at(message.topic)) is None:
            return
        if not message.payload:
            self._tables.pop(name, None)
        elif name not in self._tables and len(self._tables) >= MAX_TABLES:
            note_dropped(message.topic, f"the board holds {MAX_TABLES} tables at most")
        elif status := read(Status, message.topic, message.payload):
            last, now = self._tables.get(name), self._now()
            self._tables[name] = (
                last.then(status, now) if last else LastStatus(status, now, gone=not status.online)
            )
            if status.online and status.help_seconds is not None:
                self._calls[name] = status.run

    def outgoing(self) -> Iterator[MqttMessage]:
        while self._outbox:
            yield self._outbox.popleft()
        while self._calls:
            heard = CallHeard(heard=self._calls.popitem()[1])
            yield MqttMessage(ANNOUNCEMENTS, heard.model_dump_json().encode(), retained=False)

    def closing_message(self) -> None:
        return None

    def connection_changed(self) -> None:
        """Drop what could not be sent: an announcement that comes late would mislead."""
        self._outbox.clear()


def needs_someone(row: Row) -> bool:
    return not row["online"] or row["help_seconds"] is not None or bool(row["faults"]) or row["twinned"]


def free_next(tables: dict[str, Row]) -> list[str]:
    """The tables that are free, then those whose slot ends soonest. Open-ended games are left out."""
    waits = {
        name: -1 if row["state"] == "free" else row["seconds_left"] or 0
        for name, row in tables.items()
        if row["online"] and row["state"] != "seated"
    }
    return sorted(waits, key=waits.__getitem__)


def _natural_sort_key(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(40), name.casefold())
