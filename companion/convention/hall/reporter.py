"""Reports a table's status to the hall. The connection's thread fetches it, so the table never waits."""

import threading
from collections.abc import Callable, Iterator
from math import inf
from typing import TYPE_CHECKING

from companion.convention.hall.messages import (
    ANNOUNCEMENT_SECONDS,
    ANNOUNCEMENTS,
    HEARTBEAT,
    SILENCE,
    Announcement,
    Status,
    TableStatus,
    heard_in,
    new_id,
    read,
    topic_of,
)
from companion.convention.hall.mqtt import MqttMessage
from companion.errors import BadInput
from companion.storage.broker_settings import Membership, require_paho
from companion.text.translation import gettext

if TYPE_CHECKING:
    from companion.convention.hall.connection import BrokerConnection

MAX_DRIFT_SECONDS = 2
"""The board runs each clock itself, and is told again when it would be this many seconds out."""
MIN_REDRAW_SECONDS = 0.5
"""However fast messages arrive, the table's screens are redrawn for them no more often."""


class Reporter:
    def __init__(
        self, table_status: Callable[[], TableStatus], now: Callable[[], float], redraw: Callable[[], None]
    ) -> None:
        """`redraw` asks for the screens to be drawn again, and is all that the hall can do to a table."""
        self.table_status = table_status
        self.now = now
        self.redraw = redraw
        self.membership: Membership | None = None
        self.calling_since: float | None = None
        self._setup_fault: str | None = None
        self._session: tuple[_TableClient, BrokerConnection] | None = None
        self._changing = threading.Lock()

    def report_to(self, membership: Membership | None) -> None:
        """Join a hall, or leave it with None. Leaving or renaming takes the old name off the board."""
        with self._changing:
            self.close(for_good=True)
            self.membership, self._setup_fault = membership, None
            if membership:
                self._join(membership)
            else:
                self.calling_since = None
        self.redraw()

    def _join(self, membership: Membership) -> None:
        try:
            require_paho()
        except BadInput as error:
            self._setup_fault = str(error)
            return
        from companion.convention.hall.connection import BrokerConnection

        client = _TableClient(self, membership.name)
        self._session = client, BrokerConnection(membership, client)
        self._session[1].open()

    def close(self, for_good: bool = False) -> None:
        if self._session:
            (client, connection), self._session = self._session, None
            client.leaves_for_good = for_good
            connection.close()

    @property
    def connected(self) -> bool:
        return bool((session := self._session) and session[1].connected)

    @property
    def fault(self) -> str | None:
        return session[1].fault if (session := self._session) else self._setup_fault

    @property
    def announcement(self) -> Announcement | None:
        return session[0].announcement if (session := self._session) else None

    @property
    def heard(self) -> bool:
        """Whether a board has said lately that it has this table's call for help."""
        since, session = self.calling_since, self._session
        if since is None or session is None or not self.connected:
            return False
        return session[0].heard_at >= since and self.now() < session[0].heard_at + SILENCE

    def call_for_help(self, calling: bool) -> None:
        if not self.membership:
            raise BadInput(gettext("This table reports to no hall, so nobody would hear the call."))
        if calling != (self.calling_since is not None):
            self.calling_since = self.now() if calling else None
        self.redraw()


class _TableClient:
    """The MQTT handler for the table, under one name."""

    listens_to = ANNOUNCEMENTS

    def __init__(self, reporter: Reporter, name: str) -> None:
        self.leaves_for_good = False
        self.heard_at = -inf
        self._reporter = reporter
        self._now = reporter.now
        self._topic, self._run = topic_of(name), new_id()
        self.will: MqttMessage | None = self._message(Status(run=self._run, online=False))
        self._sent: tuple[Status, float] | None = None
        self._received: tuple[Announcement | None, float] = None, -inf
        self._drawn: tuple[object, float] = None, -inf

    @property
    def announcement(self) -> Announcement | None:
        announcement, ends = self._received
        return announcement if self._now() < ends else None

    def receive(self, message: MqttMessage) -> None:
        if not message.payload:
            self._received = None, -inf
        elif call := heard_in(message.payload):
            if call.heard == self._run:
                self.heard_at = self._now()
        elif announcement := read(Announcement, message.topic, message.payload):
            lasts = (
                ANNOUNCEMENT_SECONDS if message.lasts is None else min(message.lasts, ANNOUNCEMENT_SECONDS)
            )
            self._received = announcement, self._now() + lasts

    def outgoing(self) -> Iterator[MqttMessage]:
        self._redraw_if_changed()
        now, since = self._now(), self._reporter.calling_since
        waited = None if since is None else max(0, int(now - since))
        status = Status(
            **dict(self._reporter.table_status()), run=self._run, online=True, help_seconds=waited
        )
        if self._sent is None or _is_worth_sending(status, self._sent[0], age=now - self._sent[1]):
            self._sent = status, now
            yield self._message(status)

    def closing_message(self) -> MqttMessage | None:
        return MqttMessage(self._topic, b"") if self.leaves_for_good else self.will

    def connection_changed(self) -> None:
        self._sent = None
        self._redraw_if_changed()

    def _redraw_if_changed(self) -> None:
        shown = self.announcement, self._reporter.connected, self._reporter.fault, self._reporter.heard
        if shown != self._drawn[0] and self._now() >= self._drawn[1] + MIN_REDRAW_SECONDS:
            self._drawn = shown, self._now()
            self._reporter.redraw()

    def _message(self, status: Status) -> MqttMessage:
        return MqttMessage(self._topic, status.model_dump_json().encode())


def _is_worth_sending(status: Status, last: Status, age: float) -> bool:
    def steady(one: Status) -> object:
        ticking = {"seconds_left": one.seconds_left is None, "help_seconds": one.help_seconds is None}
        return dict(one) | ticking

    expected = max(0, (last.seconds_left or 0) - (age if last.running else 0))
    drifted = abs((status.seconds_left or 0) - expected) >= MAX_DRIFT_SECONDS
    return age >= HEARTBEAT or drifted or steady(status) != steady(last)
