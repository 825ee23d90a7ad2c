"""One connection to the broker, on a thread of its own, which reconnects by itself.

Only this module needs paho-mqtt, so import it after `require_paho`.
"""

import logging
import random
import ssl
import threading
from collections.abc import Callable

from paho.mqtt.client import Client, MQTTMessage, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

from companion.convention.hall.messages import new_id
from companion.convention.hall.mqtt import MqttHandler, MqttMessage
from companion.storage.broker_settings import Broker
from companion.text.translation import gettext

log = logging.getLogger(__name__)

KEEPALIVE = 6
"""Mosquitto sends the will after one and a half of these, and looks only every five seconds."""
POLL_SECONDS = 0.1
RETRY = (1.0, 3.0)
"""The range of seconds before reconnecting. It is random, so that the tables do not all retry at once."""
MAX_PACKET_BYTES = 16 * 2**20
"""The broker keeps back anything larger, which paho would read into memory whole."""
LOGIN_FAILURES = ("Not authorized", "Bad user name or password")


class BrokerConnection:
    def __init__(self, broker: Broker, handler: MqttHandler) -> None:
        self.connected = False
        self.fault: str | None = None
        self._broker = broker
        self._handler = handler
        self._id = f"companion-{new_id()}"
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="hall", daemon=True)

    def open(self) -> None:
        self._thread.start()

    def close(self) -> None:
        """Disconnect, without waiting for a broker that does not answer."""
        self._closing.set()
        self._thread.join(timeout=1)

    def _run(self) -> None:
        while not self._closing.is_set():
            try:
                self._run_session(self._new_client())
            except ssl.SSLCertVerificationError as error:
                self._set_fault(
                    gettext(
                        "The broker's certificate is not trusted: %(cause)s.",
                        cause=error.verify_message.rstrip("."),
                    )
                )
            except OSError as error:
                cause = error.strerror or gettext("it does not answer")
                self._set_fault(
                    gettext(
                        "The broker at %(broker)s is out of reach: %(cause)s.",
                        broker=self._broker.broker,
                        cause=cause,
                    )
                )
            except Exception:
                log.exception("The connection to the hall went on after a fault.")
                self._set_fault(gettext("The broker sent something that could not be read."))
            self._closing.wait(random.uniform(*RETRY))

    def _new_client(self) -> Client:
        broker, client = self._broker, Client(CallbackAPIVersion.VERSION2, self._id, protocol=MQTTv5)
        if broker.user:
            client.username_pw_set(
                broker.user, broker.password.get_secret_value() if broker.password else None
            )
        if broker.secure:
            client.tls_set_context(broker.tls())
        if will := self._handler.will:
            client.will_set(will.topic, will.payload, retain=True)
        client.on_message = self._on_message
        return client

    def _run_session(self, client: Client) -> None:
        answers: list[ReasonCode] = []
        unanswered: dict[int, Callable[[bool], None]] = {}

        def on_publish(client: Client, data: object, number: int, answer: ReasonCode, _: Properties) -> None:
            if on_answer := unanswered.pop(number, None):
                on_answer(not answer.is_failure)

        client.on_publish = on_publish
        client.on_connect = lambda client, data, flags, answer, properties: answers.append(answer)
        limits = _properties(PacketTypes.CONNECT, MaximumPacketSize=MAX_PACKET_BYTES)
        client.connect(*self._broker.place, keepalive=KEEPALIVE, properties=limits)
        while not self._closing.is_set():
            if client.loop(POLL_SECONDS):
                return self._set_fault(_why_it_ended(answers))
            if client.is_connected() and not self.connected:
                client.subscribe(self._handler.listens_to)
                self._set_fault(None)
            # Nothing piles up for a slow broker: what is newest is asked for once the last has left.
            if self.connected and not client.want_write():
                for message in self._handler.outgoing():
                    number = _publish(client, message)
                    if message.on_answer:
                        unanswered[number] = message.on_answer
        if self.connected and (closing_message := self._handler.closing_message()):
            _publish(client, closing_message)
        client.disconnect()
        return None

    def _on_message(self, client: Client, data: object, message: MQTTMessage) -> None:
        lasts = getattr(message.properties, "MessageExpiryInterval", None)
        self._handler.receive(MqttMessage(message.topic, bytes(message.payload), lasts))

    def _set_fault(self, fault: str | None) -> None:
        if fault != self.fault:
            log.warning("%s", fault or "The broker is in reach again.")
        self.connected, self.fault = fault is None, fault
        self._handler.connection_changed()


def _why_it_ended(answers: list[ReasonCode]) -> str:
    if not answers:
        return gettext("The broker did not answer: check the port, and whether it wants mqtt:// or mqtts://.")
    if str(answers[0]) in LOGIN_FAILURES:
        return gettext("The broker did not accept the user and password.")
    if answers[0].is_failure:
        return gettext("The broker refused: %(reason)s.", reason=answers[0])
    return gettext("The broker has gone quiet.")


def _publish(client: Client, message: MqttMessage) -> int:
    expiry = _properties(PacketTypes.PUBLISH, MessageExpiryInterval=message.lasts) if message.lasts else None
    qos = 1 if message.on_answer else 0
    return client.publish(message.topic, message.payload, qos, message.retained, expiry).mid


def _properties(packet: int, **values: int) -> Properties:
    properties = Properties(packet)  # type: ignore[no-untyped-call]
    for name, value in values.items():
        setattr(properties, name, value)
    return properties
