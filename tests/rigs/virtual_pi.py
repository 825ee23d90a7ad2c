"""The installed box in its virtual machine, and the people around it."""

import json
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from tests.rigs.machine import Machine
from tests.rigs.pi_root import eventually
from tests.rigs.sd_card import BUTTON, TABLE_BUTTON

HOTSPOT = "Table Companion hotspot"


class VirtualPi(Machine):
    serial = "1000000000000001"

    def start(self, high=(BUTTON, TABLE_BUTTON)):
        self.power_up(self.serial, high)
        self.await_the_table()

    def await_the_table(self):
        eventually(lambda: self.get("/api/health", code=""), 600)
        self.code = json.loads(self.sh("cat /var/lib/table-companion/pairing.json"))["code"]

    def shut_down(self):
        self.post("/box", do="shut_down")
        assert self.process.wait(300) == 0
        self.pull_the_plug()

    def get(self, path, code=None):
        """As the GM, by the cable."""
        return self._send(path, None, code).decode()

    def fetch(self, path):
        return self._send(path, None)

    def post(self, path, **fields):
        try:
            return json.loads(self._send(path, json.dumps(fields).encode()))
        except HTTPError as refusal:
            with refusal:
                return json.load(refusal)

    def do(self, do, **fields):
        view = self.post("/api/commands", do=do, **fields)
        assert "error" not in view, view
        return view

    @property
    def view(self):
        return json.loads(self.get("/api/table"))

    @property
    def name(self):
        return self.sh("hostname")

    @property
    def password(self):
        return self.sh('nmcli -s -g 802-11-wireless-security.psk connection show "$1"', HOTSPOT)

    @property
    def network(self):
        """The Wi-Fi that it is on, or being."""
        state, _, name = self.sh("nmcli -g GENERAL.STATE,GENERAL.CONNECTION device show wlan0").partition(
            "\n"
        )
        return name if state.startswith("100") else None

    def join_the_hotspot(self, device):
        """Returns the device's address."""
        self.sh('join "$@"', device, self.name, self.password)
        return self.sh('ip -n "$1" -4 -brief address show air', device).split()[2].partition("/")[0]

    def curl(self, device, *arguments):
        """As that device's browser, which keeps its cookies."""
        script = 'on=$1; shift; ip netns exec $on curl -sS -m 60 -b /run/$on.jar -c /run/$on.jar "$@"'
        return self.sh(script, device, *arguments)

    def _send(self, path, body, code=None):
        code = self.code if code is None else code
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {code}"} if code else {})
        request = Request(f"http://127.0.0.1:{self.port}{path}", body, headers)
        with build_opener(ProxyHandler({})).open(request, timeout=120 if code else 5) as reply:
            return reply.read()
