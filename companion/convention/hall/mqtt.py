"""What `BrokerConnection` needs of a table or the board. Every call comes from its thread."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class MqttMessage:
    """A retained message. An empty one takes back the last on its topic."""

    topic: str
    payload: bytes
    lasts: int | None = None
    """Seconds until the broker forgets it."""


class MqttHandler(Protocol):
    listens_to: str
    will: MqttMessage | None

    def receive(self, message: MqttMessage) -> None: ...

    def outgoing(self) -> Iterator[MqttMessage]:
        """What is due to be sent. Asked several times a second while the broker keeps up."""

    def closing_message(self) -> MqttMessage | None: ...

    def connection_changed(self) -> None: ...
