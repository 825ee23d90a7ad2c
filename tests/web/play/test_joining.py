"""The Pi's own screen, and the hotspot's welcome."""

import re
import socket

import pytest

from companion.cli.bootstrap import create_app
from tests.hardware.fake_pi_os import FakePi
from web.auth.pairing import Pairing, keys_in
from web.manage.host_info import HostInfo

ITSELF = "http://127.0.0.1"


@pytest.fixture
def pi(tmp_path):
    return FakePi(tmp_path / "pi").power_up().power_up()


@pytest.fixture
def start(box, pi):
    with pi.open_socket() as helper:
        host = HostInfo(helper, lambda: ["http://10.42.0.1"])
        yield lambda: create_app(box, Pairing(keys_in(box.data), box.table.now, data=box.data), host)


def code_on_the_screen(app):
    found = re.search(r"Code: <strong>(\w+)", app.test_client().get("/screen", base_url=ITSELF).text)
    return found and found[1]


def test_the_screen_shows_a_code_that_pairs_one_tablet_and_opens_nothing_else(start, box, pi):
    app = start()
    code, page = code_on_the_screen(app), app.test_client().get("/screen", base_url=ITSELF).text
    assert all(part in page for part in pi.on_air)
    assert keys_in(box.data).code not in page
    assert app.test_client().get("/secrets", headers={"Authorization": f"Bearer {code}"}).status_code == 401
    assert [app.test_client().post("/pair", json={"code": code}).status_code for _ in "12"] == [200, 401]
    assert code_on_the_screen(app) is code_on_the_screen(start()) is None


def test_nobody_else_gets_that_screen(start):
    phone = start().test_client()
    assert phone.get("/screen", base_url=ITSELF, environ_base={"REMOTE_ADDR": "10.42.0.7"}).status_code == 404
    assert phone.get("/screen", base_url="http://elsewhere.test").status_code == 404


def test_a_box_that_was_paired_before_the_upgrade_shows_the_display(start, box):
    (box.data / "pairing.json").write_text('{"format": 1, "code": "RAVEN7", "secret": "abc"}')
    assert code_on_the_screen(start()) is None


def test_a_phone_on_the_hotspot_is_welcomed_and_then_told_to_stay(start):
    phone = start().test_client()
    phone.environ_base["REMOTE_ADDR"] = "10.42.0.7"
    assert phone.get("http://probe.test/generate_204").location == "http://10.42.0.1/welcome"
    assert phone.post("http://10.42.0.1/welcome").json == {"go": "/table"}
    assert phone.get("http://probe.test/generate_204").status_code == 204
    assert "Success" in phone.get("http://probe.test/hotspot-detect.html").text
    assert phone.get("http://news.test/").location == "http://10.42.0.1/table"
    assert phone.get(f"http://{socket.gethostname()}.local/table").status_code == 200


def test_off_the_hotspot_any_name_for_the_box_will_do(start):
    assert start().test_client().get("http://table.lan/table").status_code == 200


def test_the_report_holds_no_name_or_code(start, box, gm, pi):
    keys, app = keys_in(box.data), start()
    reply = app.test_client().get("/api/doctor/report", headers={"Authorization": f"Bearer {keys.code}"})
    assert all(fact in reply.text for fact in ("Libraries", "Saved games", '"radio":"on"', '"beacon":17'))
    assert not any(secret in reply.text for secret in (keys.code, *pi.on_air, "Home", "Ana", str(box.data)))
