"""`companion serve` as the unit runs it, with this test for systemd. The real one is in tests/rigs."""

import os
import shutil
import socket
import subprocess
import sys
import uuid
from pathlib import Path

import pytest
from click.testing import CliRunner

from companion.cli.main import main
from hardware import panel
from hardware.system.service import Service
from hardware.wiring import Wiring
from tests.hardware.recording import Recording

CHECKOUT = Path(__file__).parents[2]
COMPANION = [sys.executable, "-c", "from companion.cli.main import main; main()"]


def needing(program):
    return shutil.which(program) or pytest.skip(f"no {program}")


def test_it_says_when_it_is_ready_alive_and_stopping(tmp_path):
    name = f"companion-test-{uuid.uuid4()}"
    unit = {"NOTIFY_SOCKET": f"@{name}", "WATCHDOG_USEC": "300000", "RUNTIME_DIRECTORY": str(tmp_path)}
    serve = [*COMPANION, "serve", "--port=0", "--camera=none", "--gpio=mock", f"--data={tmp_path}/data"]
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"\0{name}")
        systemd.settimeout(60)
        heard = iter(lambda: systemd.recv(100), None)
        with subprocess.Popen(serve, env=os.environ | unit, stdout=subprocess.DEVNULL) as service:
            try:
                assert b"READY=1" in heard
                assert [next(heard), next(heard)] == [b"WATCHDOG=1"] * 2
                service.terminate()
                assert b"STOPPING=1" in heard
                assert service.wait(60) == 0
            finally:
                service.kill()
    assert Service(unit).pins_last_used() == Wiring(buzzer_sounds_low=False)


def test_after_a_death_the_pins_that_were_in_use_are_driven_off(tmp_path, monkeypatch):
    unit = {"RUNTIME_DIRECTORY": str(tmp_path)}
    Service(unit).note_pins(Wiring(buzzer=12))
    with Recording() as board:
        pass
    board.pins.pin(12).output_with_state(True)
    monkeypatch.setattr(panel, "mock_pins", lambda: board.pins)
    monkeypatch.setattr(panel, "on_a_pi", lambda: False)
    assert CliRunner().invoke(main, ["box", "pins-off"], env=unit).exit_code == 0
    assert [output for _, output in board.pins.records["GPIO12"]] == [True, False]


@pytest.mark.parametrize(
    ("command", "why"), [("steward", "only on a Pi"), ("address", "No box is installed")]
)
def test_started_by_hand_it_touches_nothing(tmp_path, command, why):
    result = CliRunner().invoke(main, ["box", command], env={"COMPANION_DATA": str(tmp_path)})
    assert (result.exit_code, why in result.output, list(tmp_path.iterdir())) == (1, True, [])


@pytest.mark.parametrize("unit", ["table-companion.service", "table-companion-steward.service"])
def test_a_unit_has_an_exposure_of_four_and_a_half_or_less(unit):
    security = [needing("systemd-analyze"), "security", "--offline=true", "--threshold=45"]
    done = subprocess.run([*security, CHECKOUT / "systemd" / unit], capture_output=True, text=True)
    assert (done.returncode, "Overall exposure" in done.stdout) == (0, True), done.stderr


def test_the_scripts_pass_shellcheck():
    scripts = ["systemd/install.sh", "systemd/companion", "tests/rigs/apart.sh"]
    done = subprocess.run([needing("shellcheck"), *scripts], cwd=CHECKOUT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
