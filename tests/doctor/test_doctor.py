import re
import subprocess
import threading
from importlib import metadata

import cv2
import pytest
from click.testing import CliRunner
from gpiozero.pins.mock import MockFactory, MockPWMPin

from companion.cli.bootstrap import open_box
from companion.cli.main import main
from companion.doctor import computer, pins
from companion.engine.command import Command
from companion.errors import Refused
from hardware.panel import Beat
from hardware.vitals import read_vitals
from tests.processes import COMPANION, process
from tests.taught_decks import shelve, show, tray_of


def doctor(data, *options):
    """The exit status, and each topic's marks and texts."""
    done = CliRunner().invoke(main, ["doctor", "--data", str(data), *options], catch_exceptions=False)
    told = {}
    for line in done.stdout.splitlines()[:-2]:
        told[line[7:21].strip()] = f"{told.get(line[7:21].strip(), '')}{line[:7].strip()}: {line[21:]}"
    return done.exit_code, told


def do(box, name, /, **fields):
    box.queue.call(lambda table: table.execute(Command(do=name, **fields)))


@pytest.fixture
def birds(tmp_path):
    """A data folder whose table plays with a taught deck."""
    shelve(tmp_path / "data", "Birds", Owl=1, Rook=2, Wren=3)
    with open_box(tmp_path / "data", "none", "mock") as box:
        do(box, "seat", players=["Ana", "Bo", "Cy"])
        do(box, "deck", name="Birds")
    return tmp_path / "data"


@pytest.fixture
def header(monkeypatch):
    """Pins that the box takes for real ones."""
    factory = MockFactory(pin_class=MockPWMPin)
    monkeypatch.setattr("hardware.panel.MockFactory", type(None))
    monkeypatch.setattr("hardware.panel.header_pins", lambda chip: factory)
    monkeypatch.setattr(pins, "SHOW_SECONDS", 0.1)
    quick = {"beacon": (Beat(0.01, light=True),), "buzzer": (Beat(0.01, tone=880),)}
    monkeypatch.setattr(pins, "PATTERNS", quick)
    return factory


def test_an_ordinary_computer_with_no_camera_passes_with_notes_and_is_left_as_it_was(tmp_path, monkeypatch):
    monkeypatch.setattr("companion.cli.cameras.find_webcam", lambda: None)
    status, told = doctor(tmp_path / "data")
    marks = {topic: text.partition(":")[0] for topic, text in told.items()}
    assert (status, marks["Camera"], marks["Pins"], marks["Reader"]) == (0, "note", "note", "ok")
    assert f"numpy {metadata.version('numpy')}" in told["Libraries"]
    assert list(tmp_path.iterdir()) == []


def test_a_test_read_counts_the_cards_of_the_tables_deck_and_names_none(birds, tmp_path):
    show(tmp_path / "camera", tray_of(1, 2))
    status, told = doctor(birds, "--camera", f"folder:{tmp_path / 'camera'}")
    assert (status, told["Test read"]) == (0, "ok: 2 of 2 cards in the tray can be named.")
    assert told["Picture"].startswith("ok")
    assert not re.search("Owl|Rook", str(told))


def test_a_blurred_picture_is_told_with_its_mend(birds, tmp_path):
    show(tmp_path / "camera", cv2.GaussianBlur(tray_of(1, 2), (0, 0), 5))
    assert "wipe the lens" in doctor(birds, "--camera", f"folder:{tmp_path / 'camera'}")[1]["Picture"]


@pytest.mark.parametrize(
    ("file", "topic", "mend"),
    [
        ("journal.sqlite", "Saved games", "last good backup"),
        ("settings.toml", "Table", "not valid TOML"),
        ("decks/decks.sqlite", "Decks", "restore a backup"),
    ],
)
def test_a_damaged_file_is_a_fault_and_is_left_alone(birds, file, topic, mend):
    (birds / file).write_text("[ruin" * 100)
    status, told = doctor(birds, "--camera", "none")
    assert (status, told[topic][:5], mend in told[topic]) == (1, "FAULT", True), told
    assert (birds / file).read_text() == "[ruin" * 100


def test_a_journal_that_is_gone_from_beside_its_backups_is_a_fault(birds):
    for file in birds.glob("journal.sqlite*"):
        file.unlink()
    status, told = doctor(birds, "--camera", "none")
    assert (status, told["Saved games"][:5], "last good backup" in told["Saved games"]) == (1, "FAULT", True)


def test_a_missing_camera_and_unusable_pins_are_faults_with_mends(tmp_path, monkeypatch):
    monkeypatch.setattr("hardware.panel.header_pins", lambda chip: __import__("no_such_lgpio"))
    status, told = doctor(tmp_path, "--camera", f"folder:{tmp_path / 'gone'}", "--gpio", "lgpio")
    assert (status, "create it" in told["Camera"], "apt install" in told["Pins"]) == (1, True, True)


def test_without_a_terminal_each_output_is_driven_and_nothing_is_waited_for(tmp_path, header, monkeypatch):
    monkeypatch.setattr(header, "close", lambda: None)
    status, told = doctor(tmp_path, "--camera", "none", "--gpio", "lgpio")
    assert (status, "GPIO 27" in told["Lantern"], "terminal" in told["Button"]) == (0, True, True)
    assert [[state for _, state in header.pin(pin).states].count(True) for pin in (17, 27, 18)] == [1, 1, 1]


def test_the_button_is_tried_and_one_that_is_stuck_or_dead_is_a_fault(tmp_path, header, monkeypatch):
    with open_box(tmp_path, "none", "lgpio") as box:
        threading.Timer(0.3, header.pin(23).drive_low).start()
        assert box.doctor.try_part("button").verdict == "ok"
        assert [one.topic for one in box.doctor.examine().findings if one.verdict == "fault"] == ["Button"]
        header.pin(23).drive_high()
        monkeypatch.setattr(pins, "PRESS_SECONDS", 0.05)
        assert "GPIO 23" in box.doctor.try_part("button").text


def test_during_a_game_it_takes_no_look_and_gives_no_signal(birds, tmp_path, header, monkeypatch):
    show(tmp_path / "camera", tray_of(1))
    with open_box(birds, f"folder:{tmp_path / 'camera'}", "lgpio") as box:
        do(box, "start", game="infected", role="Owl")
        monkeypatch.setattr(box.camera_loop, "look", lambda whole: pytest.fail("it looked"))
        checkup = box.doctor.examine()
        assert (checkup.to_try, "does not look" in str(checkup), "Owl" in str(checkup)) == ([], True, False)
        assert [one.verdict for one in checkup.findings if one.topic == "Camera"] == ["note"]
        with pytest.raises(Refused, match="being played"):
            box.doctor.try_part("lantern")


def test_a_running_table_is_asked_and_its_parts_are_not_called_busy(tmp_path):
    (tmp_path / "camera").mkdir()
    with process(tmp_path / "data", f"folder:{tmp_path / 'camera'}"):
        command = [*COMPANION, "doctor", "--data", tmp_path / "data", "--camera", "usb:99", "--gpio", "lgpio"]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120)
        assert (done.returncode, "folder camera" in done.stdout) == (0, True), done.stdout
    assert "Table" not in doctor(tmp_path / "data", "--camera", "none")[1]


@pytest.mark.parametrize(
    ("flags", "degrees", "power", "heat"),
    [("0x0", 48, "ok", "ok"), ("0x50005", 74, "fault", "note"), ("0x10000", 83, "fault", "fault")],
)
def test_a_pis_power_and_heat_are_read(tmp_path, monkeypatch, flags, degrees, power, heat):
    (tmp_path / "vcgencmd").write_text(f"#!/bin/sh\necho throttled={flags}\n")
    (tmp_path / "vcgencmd").chmod(0o755)
    (tmp_path / "temp").write_text(f"{degrees}000\n")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("hardware.vitals.THERMOMETER", tmp_path / "temp")
    monkeypatch.setattr(computer, "on_a_pi", lambda: True)
    verdicts = {finding.topic: finding.verdict for finding in computer.check_the_computer(tmp_path)}
    assert (verdicts["Power"], verdicts["Heat"]) == (power, heat)
    (tmp_path / "vcgencmd").unlink()
    assert computer.check_power(read_vitals()).verdict == "note"


def test_a_library_that_is_too_old_is_a_fault(monkeypatch):
    real = metadata.version
    monkeypatch.setattr(metadata, "version", lambda name: "2.0.1" if name == "gpiozero" else real(name))
    assert "gpiozero 2.0.1 is older than 2.0.1.post3" in next(computer.check_libraries()).text


def test_a_library_that_will_not_load_is_a_fault_and_no_traceback(tmp_path):
    broken = "import sys; sys.modules['cv2'] = None; from companion.cli.main import main; main()"
    done = subprocess.run([COMPANION[0], "-c", broken, "doctor", "--data", tmp_path], capture_output=True)
    assert (done.returncode, done.stderr, b"will not load" in done.stdout) == (1, b"", True)


def test_a_mirrored_picture_is_a_fault_with_a_deck_that_no_table_has_chosen(tmp_path):
    shelve(tmp_path / "data", "Birds", Owl=1, Rook=2)
    show(tmp_path / "camera", cv2.flip(tray_of(1, 2), 1))
    status, told = doctor(tmp_path / "data", "--camera", f"folder:{tmp_path / 'camera'}", "--deck", "Birds")
    assert (status, told["Picture"].startswith("FAULT: The picture is mirrored")) == (1, True)


def test_cards_of_which_none_reads_are_a_fault(birds, tmp_path):
    show(tmp_path / "camera", tray_of(8, 9))
    status, told = doctor(birds, "--camera", f"folder:{tmp_path / 'camera'}")
    assert (status, "good" in str(told["Picture"])) == (1, False)


def test_the_report_is_one_file_that_names_no_deck_player_or_folder(birds, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = ["--data", str(birds), "--camera", f"folder:{tmp_path}/gone", "--report"]
    assert CliRunner().invoke(main, ["doctor", *options], catch_exceptions=False).exit_code == 0
    report = (tmp_path / "table-companion-report.txt").read_text()
    assert all(fact in report for fact in ("Python 3", "Reader", "Video devices"))
    assert not any(name in report for name in ("Birds", "Owl", "Ana", tmp_path.name))
