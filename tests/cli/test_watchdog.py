import socket
import uuid
from types import SimpleNamespace

import pytest

from companion.cli.watchdog import BETWEEN_CAMERA_RESTARTS, Watchdog
from hardware.system.service import Service


class Watched:
    def __init__(self, sitting, runtime, systemd):
        self.sitting, self.systemd, self.restarts = sitting, systemd, 0
        self.table = sitting.table
        self.queue = SimpleNamespace(turned_at=0.0)
        self.camera_loop = SimpleNamespace(beyond_recovery=False)
        name = f"companion-test-{uuid.uuid4()}"
        systemd.bind(f"\0{name}")
        systemd.setblocking(False)
        self.service = Service({"NOTIFY_SOCKET": f"@{name}", "RUNTIME_DIRECTORY": str(runtime)})
        self.restart()
        self.restarts = 0

    def game_on(self):
        return self.table.snapshot.game_on

    def restart(self):
        self.restarts += 1
        self.watchdog = Watchdog(
            self.queue, self.camera_loop, self.game_on, self.table.now, self.service, self.restart
        )

    def vouches(self):
        self.watchdog.look()
        try:
            return self.systemd.recv(100) == b"WATCHDOG=1"
        except BlockingIOError:
            return False


@pytest.fixture
def box(table, tmp_path):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        yield Watched(table, tmp_path, systemd)


def test_it_vouches_only_for_a_writer_that_has_come_round_again(box):
    assert box.vouches()
    assert not box.vouches()
    box.queue.turned_at += 1
    assert box.vouches()


def test_a_lost_camera_restarts_the_table_only_once_the_encounter_is_over(box):
    box.sitting.do("start", game="infected", role="QS")
    box.camera_loop.beyond_recovery = True
    assert box.vouches()
    assert box.restarts == 0
    box.sitting.do("void")
    box.watchdog.look()
    assert box.restarts == 1


def test_a_camera_that_is_lost_again_after_the_restart_leaves_the_table_in_peace_for_a_while(box):
    box.camera_loop.beyond_recovery = True
    box.watchdog.look()
    box.sitting.time += BETWEEN_CAMERA_RESTARTS - 1
    box.watchdog.look()
    assert box.restarts == 1
    box.sitting.time += 1
    box.watchdog.look()
    assert box.restarts == 2
