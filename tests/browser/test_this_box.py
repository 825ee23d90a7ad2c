import threading
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from companion.cli.bootstrap import create_app, open_box
from tests.hardware.fake_pi_os import FakePi
from tests.serving import Served
from web.auth.pairing import Pairing, keys_in
from web.manage.host_info import HostInfo
from web.server.listening import listening


@pytest.fixture
def installed(tmp_path):
    with ExitStack() as stack:
        pi = FakePi(tmp_path / "pi").power_up().power_up()
        server = stack.enter_context(listening("127.0.0.1", 0))
        box = stack.enter_context(open_box(tmp_path / "data", "none", "mock"))
        pairing = Pairing(keys_in(box.data), box.table.now)
        host_info = HostInfo(stack.enter_context(pi.open_socket()), lambda: ["http://10.42.0.1"])
        server.wsgi_app = create_app(box, pairing, host_info)
        threading.Thread(target=server.serve, daemon=True).start()
        yield Served(box, server.bind_addr[1], pairing.keys.code, clock=None), pi, pairing


def test_a_tablet_paired_by_the_button_sets_the_box_up_and_shuts_it_down(installed, visit, look):
    served, pi, pairing = installed
    pi.country, pi.in_reach = None, {'<b>"Inn"</b>': "open sesame"}
    pairing.open_pairing_window()
    page = visit(served, "/", "phone")
    look(page, "welcome")
    page.get_by_role("button", name="This is the GM’s tablet").click()
    page.get_by_text("Menu", exact=True).click()
    page.get_by_role("link", name="This box").click()

    page.get_by_label("Where the box is used").select_option(label="New Zealand")
    page.get_by_role("button", name="Set the country").click()
    expect(page.get_by_text("Country: New Zealand")).to_be_visible()

    page.get_by_label("The box’s name").fill("Attic")
    page.get_by_role("button", name="Rename").click()
    expect(page.get_by_text("The table is at http://attic.local")).to_be_visible()

    page.get_by_text("Join a network").click()
    page.get_by_label("Network", exact=True).fill('<b>"Inn"</b>')
    page.get_by_label("Its password").fill("open barley")
    look(page, "joining", audit=True)
    page.get_by_role("button", name="Join").click()
    expect(page.get_by_role("alert").first).to_contain_text('could not use <b>"Inn"</b>')

    page.get_by_role("button", name="Unpair all other tablets").click()
    expect(page.locator("#unpaired strong")).to_be_visible()
    expect(page.locator("#unpaired strong")).to_have_text(pairing.keys.code)
    look(page, "unpaired")

    page.get_by_role("button", name="Shut down").click()
    expect(page.get_by_text("Unplug it in")).to_be_visible()
    assert ("systemctl", "--no-block", "poweroff") in pi.commands
