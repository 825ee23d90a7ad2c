import json
import re
import subprocess
import sys
from contextlib import contextmanager
from urllib.request import urlopen

import pytest
from click.testing import CliRunner

from companion.cli.main import main
from companion.convention.hall.reporter import Reporter
from companion.storage import broker_settings as broker_module
from companion.storage.broker_settings import Membership
from tests.brokers import eventually, mosquitto

COMPANION = [sys.executable, "-c", "from companion.cli.main import main; main()"]
SERVE = ["serve", "--gpio", "mock", "--camera", "none", "--port", "0"]


@contextmanager
def running(*arguments):
    with subprocess.Popen([*COMPANION, *map(str, arguments)], stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = next(line for line in process.stdout if "Open" in line)
            yield process, re.search(r"http://127.0.0.1:\d+", printed)[0]
        finally:
            process.kill()


def test_tables_report_by_flag_or_by_their_settings_and_one_that_dies_goes_offline(tmp_path):
    def online():
        with urlopen(f"{origin}/api/hall") as reply:
            return {name: row["online"] for name, row in json.load(reply)["tables"].items()}

    with (
        mosquitto(tmp_path) as broker,
        running("hall", "--broker", broker.url, "--port", 0) as (board, origin),
    ):
        with running(*SERVE, "--data", tmp_path, "--hall", broker.url, "--name", "Oak"):
            eventually(lambda: online() == {"Oak": True})
        (tmp_path / "settings.toml").write_text(f'[hall]\nbroker = "{broker.url}"\nname = "Elm"')
        with running(*SERVE, "--data", tmp_path):
            eventually(lambda: online() == {"Elm": True, "Oak": False})
        board.terminate()
        assert board.wait(60) == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([*SERVE, "--hall", "mqtt://127.0.0.1:1"], "both --hall"),
        ([*SERVE, "--name", "Oak"], "both --hall"),
        (["hall", "--broker", "ws://table:moss@127.0.0.1"], "must look like"),
        (["hall", "--broker", "mqtts://127.0.0.1", "--hall-ca", "absent.crt"], "absent.crt"),
    ],
)
def test_a_bad_option_gets_one_sentence(arguments, cause):
    done = CliRunner().invoke(main, arguments)
    assert (done.exit_code, len(done.output.splitlines())) == (1, 1)
    assert cause in done.output
    assert "moss" not in done.output


def test_without_paho_a_flag_is_refused_and_a_saved_setting_only_says_so(monkeypatch):
    monkeypatch.setattr(broker_module, "find_spec", lambda name: None)
    url = "mqtt://127.0.0.1:1"
    for arguments in ["hall", "--broker", url], [*SERVE, "--hall", url, "--name", "Oak"]:
        assert CliRunner().invoke(main, arguments).output == f"Error: {broker_module.NO_PAHO}\n"
    reporter = Reporter(table_status=None, now=None, redraw=lambda: None)
    reporter.report_to(Membership(broker=url, name="Oak"))
    assert reporter.fault == broker_module.NO_PAHO


def test_a_table_needs_no_paho_to_start():
    check = "import sys, companion.cli.serve; sys.exit('paho' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
