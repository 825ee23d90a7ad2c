"""What `BrokerConnection` needs of a table or the board. Every call comes from its thread."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class MqttMessage:
    """An empty one takes back the last that was retained on its topic."""

    topic: str
    payload: bytes
    lasts: int | None = None
    """Seconds until the broker forgets it."""
    retained: bool = True
    on_answer: Callable[[bool], None] | None = None
    """Told whether the broker took it. It is never called if the broker does not answer."""


class MqttHandler(Protocol):
    listens_to: str
    will: MqttMessage | None

    def receive(self, message: MqttMessage) -> None: ...

    def outgoing(self) -> Iterator[MqttMessage]:
        """What is due to be sent. Asked several times a second while the broker keeps up."""

    def closing_message(self) -> MqttMessage | None: ...

    def connection_changed(self) -> None: ...
