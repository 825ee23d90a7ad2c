"""A real Mosquitto on loopback, and a wire to it that can fail as a hall's network does."""

import getpass
import os
import shutil
import socket
import subprocess
import threading
import time
from contextlib import closing, contextmanager, suppress

import pytest
from paho.mqtt import publish

from companion.convention.hall.board import Board
from companion.convention.hall.connection import BrokerConnection
from companion.storage.broker_settings import Broker

MOSQUITTO = shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin")


def eventually(check, seconds=30):
    """The first true answer. The limit is no measure of speed: it only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while not (answer := check()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.01)
    return answer


class Mosquitto:
    def __init__(self, folder, settings):
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self.port = spare.getsockname()[1]
        self.url = f"mqtt://127.0.0.1:{self.port}"
        self._file = folder / "mosquitto.conf"
        # Started by root, it would become a user who cannot read the test's folder.
        self._file.write_text(f"user {getpass.getuser()}\nlistener {self.port} 127.0.0.1\n{settings}\n")

    def start(self):
        self.process = subprocess.Popen([MOSQUITTO, "-c", self._file], stderr=subprocess.DEVNULL)
        eventually(self._answers)

    def stop(self):
        self.process.kill()
        self.process.wait()

    def publish(self, topic, payload):
        publish.single(topic, payload, qos=1, hostname="127.0.0.1", port=self.port)

    def _answers(self):
        assert self.process.poll() is None, "Mosquitto would not start"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


@contextmanager
def mosquitto(folder, settings="allow_anonymous true"):
    if not MOSQUITTO:
        pytest.skip("no Mosquitto: install it with `sudo apt install mosquitto`")
    broker = Mosquitto(folder, settings)
    broker.start()
    try:
        yield broker
    finally:
        broker.stop()


@contextmanager
def board_at(url, now=time.monotonic, **login):
    board = Board(now)
    with closing(BrokerConnection(Broker(broker=url, **login), board)) as link:
        link.open()
        eventually(lambda: link.connected or link.fault)
        yield board, link


class Wire:
    """Carries bytes to the broker and keeps a copy. Once cut it carries nothing, and closes nothing."""

    def __init__(self, broker):
        self.carried = b""
        self.cut = False
        self._port = broker.port
        self._door = socket.create_server(("127.0.0.1", 0))
        self._sockets = [self._door]
        self.url = f"mqtt://127.0.0.1:{self._door.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        for one in self._sockets:
            with suppress(OSError):
                one.shutdown(socket.SHUT_RDWR)
            one.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                self._sockets.append(near := self._door.accept()[0])
                self._sockets.append(far := socket.create_connection(("127.0.0.1", self._port)))
                for ends in (near, far), (far, near):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, sink):
        with suppress(OSError):
            while (chunk := source.recv(65536)) and not self.cut:
                self.carried += chunk
                sink.sendall(chunk)
