"""Users, passwords and TLS, against a broker set up by the very lines of the manual."""

import re
import subprocess
from pathlib import Path

import pytest

from companion.cli.bootstrap import create_app
from companion.errors import BadInput
from companion.storage.broker_settings import Broker, Membership
from companion.storage.settings import load_settings
from tests.brokers import board_at, eventually, mosquitto
from web.auth.pairing import Keys, Pairing

MANUAL = Path(__file__).parents[2] / "docs/builder/broker.md"
PASSWORD = "wet#moss/@7"
GM = {"Authorization": "Bearer OWL"}


def block_with(words):
    return next(
        block for block in re.findall(r"```\w*\n(.*?)```", MANUAL.read_text(), re.S) if words in block
    )


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locked")
    making = block_with("openssl req").replace("192.168.1.10", "127.0.0.1")
    subprocess.run(["bash", "-ec", making], cwd=folder, check=True, capture_output=True)
    (folder / "passwords").touch(0o600)
    for user in "table", "board":
        subprocess.run(["mosquitto_passwd", "-b", folder / "passwords", user, PASSWORD], check=True)
    (folder / "acl").write_text(block_with("user board"))
    settings = re.sub(r"listener.*", "", block_with("password_file") + block_with("keyfile"))
    with mosquitto(folder, settings.replace("/etc/mosquitto", str(folder))) as broker:
        yield {
            "broker": f"mqtts://127.0.0.1:{broker.port}",
            "password": PASSWORD,
            "certificate": (folder / "ca.crt").read_text(),
        }


def board_as(user, locked):
    return board_at(locked["broker"], user=user, password=PASSWORD, certificate=locked["certificate"])


@pytest.fixture
def page(box):
    return create_app(box, Pairing(Keys(code="OWL"), box.table.now)).test_client()


def test_a_table_set_up_on_the_page_reports_over_tls_and_never_shows_its_password(box, page, locked, caplog):
    caplog.set_level("DEBUG")
    login = locked | {"user": "table", "name": "One"}
    assert page.post("/hall", json=login).status_code == 401
    page.post("/hall", json=login, headers=GM)
    del login["password"]
    page.post("/hall", json=login | {"name": "Two"}, headers=GM)
    with board_as("board", locked) as (board, _):
        eventually(lambda: board.tables().get("Two", {}).get("online"))
        board.announce("Lunch")
        eventually(lambda: box.hall.announcement)
    saved = load_settings(box.data).hall
    assert (saved.name, saved.password.get_secret_value()) == ("Two", PASSWORD)
    assert (box.data / "settings.toml").stat().st_mode & 0o077 == 0
    pages = [page.get(path, headers=GM).text for path in ("/hall", "/", "/table", "/api/health")]
    assert "On the board" in pages[0]
    assert "moss" not in "".join([*pages, caplog.text, repr(saved)])

    page.post("/hall", json=login | {"user": "other"}, headers=GM)
    assert load_settings(box.data).hall.password is None
    page.post("/hall/leave", json={}, headers=GM)
    assert load_settings(box.data).hall is None
    assert page.post("/hall/help", json={"calling": True}, headers=GM).status_code == 400


def test_the_tables_login_cannot_announce(box, locked):
    with board_as("table", locked) as (impostor, _):
        assert impostor.announce("Free pizza").result(10) is False
        assert impostor.announcement is None
    box.hall.report_to(Membership(**locked, user="table", name="Three"))
    with board_as("board", locked) as (board, _):
        eventually(lambda: "Three" in board.tables())
    assert "pizza" not in repr(box.hall.announcement)


def test_the_organiser_is_said_to_be_called_only_once_a_board_has_the_call(box, page, locked):
    box.hall.report_to(Membership(**locked, user="table", name="Four"))
    eventually(lambda: box.hall.connected)
    page.post("/hall/help", json={"calling": True}, headers=GM)
    eventually(lambda: "No board has the call yet" in page.get("/", headers=GM).text)
    with board_as("board", locked):
        eventually(lambda: "The organiser has been called" in page.get("/", headers=GM).text)


# paho leaves the socket of a failed handshake for Python to close.
@pytest.mark.filterwarnings("ignore:unclosed <ssl.SSLSocket:ResourceWarning")
@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (lambda login: {"password": "wet-moss"}, "user and password"),
        (lambda login: {"certificate": None}, "not trusted"),
        (lambda login: {"broker": login["broker"].replace("127.0.0.1", "localhost")}, "not trusted"),
        (lambda login: {"broker": login["broker"].replace("mqtts", "mqtt"), "certificate": None}, "mqtts://"),
    ],
)
def test_a_login_that_fails_says_why(box, locked, caplog, slip, cause):
    box.hall.report_to(Membership(**locked | slip(locked), user="table", name="One"))
    assert cause in eventually(lambda: box.hall.fault)
    assert "moss" not in caplog.text


def test_a_login_in_the_address_is_taken_out_of_it():
    broker = Broker(broker=" MQTT://table:wet%23moss@hall.local/ ")
    assert (broker.broker, broker.place) == ("mqtt://hall.local", ("hall.local", 1883))
    assert (broker.user, broker.password.get_secret_value()) == ("table", "wet#moss")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"broker": "http://table:moss@hall"}, "must look like"),
        ({"broker": "mqtt://table:moss#1@hall"}, "must look like"),
        ({"broker": "mqtt://hall:99999"}, "must look like"),
        ({"broker": "mqtt://hall..local"}, "must look like"),
        ({"broker": "mqtt://"}, "must look like"),
        ({"password": "moss"}, "needs a user"),
        ({"certificate": "moss"}, "mqtts://"),
        ({"broker": "mqtts://hall", "certificate": "moss é"}, "PEM"),
        ({"broker": "mqtts://hall", "certificate": "-----BEGIN PRIVATE KEY-----moss"}, "private key"),
        ({"name": " "}, "table name"),
    ],
)
def test_a_bad_set_up_gets_a_sentence_that_repeats_nothing(fields, cause):
    with pytest.raises(BadInput, match=cause) as refusal:
        Membership.checked({"broker": "mqtt://hall", "name": "One"} | fields)
    assert "moss" not in str(refusal.value)
