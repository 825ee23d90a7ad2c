import threading

import cv2
import numpy as np
import pypdfium2
import pytest

from companion.cli.bootstrap import create_app
from tests.hardware.fake_pi_os import FakePi
from web.auth.pairing import Pairing, keys_in
from web.manage.host_info import HostInfo

HOME = "http://192.0.2.7"


@pytest.fixture
def pi(tmp_path):
    return FakePi(tmp_path / "pi").power_up().power_up()


@pytest.fixture
def pairing(box):
    return Pairing(keys_in(box.data), box.table.now)


@pytest.fixture
def installed(box, pi, pairing):
    with pi.open_socket() as helper:
        yield create_app(box, pairing, HostInfo(helper, lambda: [HOME]))


def paired(app, pairing):
    tablet = app.test_client()
    assert tablet.post("/pair", json={"code": pairing.keys.code}).status_code == 200
    return tablet


def read(card, codes):
    """What the QR codes and the text say on the side that stands upright."""
    with pypdfium2.PdfDocument(card.data) as pdf:
        [page] = pdf
        side = np.asarray(page.render(scale=2).to_pil().convert("L"))[int(page.get_height()) :]
        text = page.get_textpage().get_text_bounded(top=page.get_height() / 2)
    columns = np.array_split(side, codes, axis=1)
    return [cv2.QRCodeDetector().detectAndDecode(column.copy())[0] for column in columns], text


def test_a_stranger_can_read_and_change_nothing(installed, pi):
    stranger, commands = installed.test_client(), list(pi.commands)
    replies = [stranger.get(path) for path in ("/box", "/box/card.pdf", "/box/hotspot-card.pdf")]
    replies += [
        stranger.post(path, json={"do": "shut_down"}) for path in ("/box", "/box/unpair", "/pair/button")
    ]
    assert {reply.status_code for reply in replies} == {401}
    assert pi.commands == commands


def test_off_a_pi_the_page_says_what_is_not_available(gm):
    assert "not available here" in gm.get("/box").text
    assert "Shut down" not in gm.get("/box").text
    refused = gm.post("/box", json={"do": "shut_down"})
    assert (refused.status_code, "only on an installed Pi" in refused.json["error"]) == (400, True)
    assert gm.get("/box/card.pdf").status_code == 409


def test_without_its_steward_the_page_says_so(box, pi, pairing):
    with pi.open_socket() as helper:
        tablet = paired(create_app(box, pairing, HostInfo(helper, list)), pairing)
    assert "does not answer" in tablet.get("/box").text


def test_the_hotspots_card_joins_opens_the_display_and_holds_no_code(installed, pi, pairing):
    name, password = pi.on_air
    codes, text = read(paired(installed, pairing).get("/box/hotspot-card.pdf"), codes=2)
    assert codes == [f"WIFI:T:WPA;S:{name};P:{password};;", "http://10.42.0.1/table"]
    assert all(part in text for part in (name, password, "records nothing"))
    assert pairing.keys.code not in text


def test_a_networks_card_has_the_address_in_numbers(installed, pairing):
    assert read(paired(installed, pairing).get("/box/card.pdf"), codes=1)[0] == [f"{HOME}/table"]


def test_the_gms_next_request_keeps_a_new_network_and_a_strangers_does_not(installed, pi, pairing):
    gm, turns, waiting = paired(installed, pairing), threading.Semaphore(0), threading.Semaphore(0)
    pi.while_waiting = lambda: (waiting.release(), turns.acquire())

    def a_second_passes():
        turns.release()
        return waiting.acquire(timeout=10)

    gm.post("/box", json={"do": "join", "ssid": "Home", "password": "open sesame"})
    assert waiting.acquire(timeout=10)
    assert "is trying" in gm.get("/box").text
    assert a_second_passes()
    installed.test_client().get("/table")
    assert a_second_passes()
    gm.get("/api/table")
    turns.release()
    while "is trying" in gm.get("/box").text:
        assert not waiting.acquire(blocking=False)
    assert len(list(pi.root.glob("etc/**/*.nmconnection"))) == 2


def test_unpairing_shuts_out_the_old_code_other_tablets_and_their_streams(installed, box, pi, pairing):
    gm, other, old_code = paired(installed, pairing), paired(installed, pairing), pairing.keys.code
    with other.get("/live/gm") as stream:
        assert next(stream.response).startswith(b"data:")
        assert gm.post("/box/unpair", json={}).status_code == 200
        gm.post("/api/commands", json={"do": "seat", "players": ["Ana", "Bo", "Cy"]})
        assert list(stream.response) == []
    assert (gm.get("/box").status_code, other.get("/box").status_code) == (200, 401)
    assert other.post("/pair", json={"code": old_code}).status_code == 401
    assert keys_in(box.data) == pairing.keys
    assert pairing.keys.code in pi.note


@pytest.mark.parametrize(("given", "said"), [(None, "The new one is <strong>{}<"), ("OWL", "it still works")])
def test_unpairing_says_what_became_of_the_code(box, given, said):
    pairing = Pairing(keys_in(box.data), box.table.now, given)
    gm = paired(create_app(box, pairing), pairing)
    page = gm.get(gm.post("/box/unpair", json={}).json["go"]).text
    assert said.format(pairing.keys.code) in page
    assert "is unpaired" not in gm.get("/box").text


def test_another_site_cannot_take_the_buttons_welcome(installed, pairing):
    pairing.open_pairing_window()
    reply = installed.test_client().post("/pair/button", headers={"Origin": "http://other.test"})
    assert (reply.status_code, pairing.pairing_window_open) == (403, True)
