"""Raspberry Pi OS in a folder: the steward's commands, answered from the files that it writes."""

import configparser
import socket
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

from hardware.system import helper_socket
from hardware.system.pi_os import CommandFailed, PiOs
from hardware.system.profiles import HOTSPOT
from hardware.system.root_helper import RootHelper

CABLE = "00000000-0000-4000-8000-000000000001"


class FakePi:
    def __init__(self, root, name="raspberrypi"):
        self.root = root
        self.country = "GB"
        self.in_reach = {"Home": "open sesame"}
        self.active = None
        self.profiles = {}
        self.commands = []
        self.while_waiting = lambda: None
        for folder in "etc/NetworkManager/system-connections", "boot/firmware":
            (root / folder).mkdir(parents=True)
        (root / "etc/hostname").write_text(f"{name}\n")

    def power_up(self, board="one"):
        self.reload()
        if str(HOTSPOT) in self.profiles:
            self.connect(str(HOTSPOT))
        self.steward = RootHelper(PiOs(self.root, self.run), self.root / "identity.json", board, self.sleep)
        return self

    def sleep(self, seconds):
        self.while_waiting()

    @property
    def hotspot(self):
        return self.profiles[str(HOTSPOT)]

    @property
    def on_air(self):
        """The name and password in use, as they were when it connected."""
        return self.active and (ssid_of(self.active), self.active.get("wifi-security", "psk", fallback=""))

    @property
    def note(self):
        return (self.root / "boot/firmware/table-companion.txt").read_text()

    def run(self, *command):
        self.commands.append(command)
        match command:
            case "hostnamectl", "set-hostname", name:
                (self.root / "etc/hostname").write_text(f"{name}\n")
            case "raspi-config", "nonint", "get_wifi_country":
                return self.country or "00"
            case "raspi-config", "nonint", "do_wifi_country", code:
                self.country = code
            case "nmcli", "connection", "reload":
                self.reload()
            case "nmcli", "--wait", _, "connection", "up", "uuid", id:
                self.connect(id)
            case "nmcli", "connection", "delete", "uuid", id:
                next(self.root.glob(f"etc/**/*{id}*")).unlink()
                self.reload()
            case "nmcli", "--escape", "no", "--get-values", field, *_, last:
                return self.values(field, last)
            case _:
                assert command[0] == "systemctl", command
        return ""

    def values(self, field, id):
        active = self.active and self.active["connection"]["uuid"]
        rows = [f"{one}:802-11-wireless:{'yes' if one == active else 'no'}" for one in self.profiles]
        if field == "802-11-wireless.ssid":
            return ssid_of(self.profiles[id])
        return {
            "UUID,TYPE,ACTIVE": "\n".join([f"{CABLE}:802-3-ethernet:no", *rows]),
            "SSID": "\n".join(self.in_reach),
            "IP4.ADDRESS": "192.0.2.7/24",
        }[field]

    def reload(self):
        self.profiles = {}
        for path in sorted(self.root.glob("*/NetworkManager/system-connections/*")):  # run comes after etc
            assert path.stat().st_mode & 0o077 == 0, "NetworkManager ignores a file that others can read"
            profile = configparser.ConfigParser(interpolation=None)
            profile.read(path, "utf-8")
            self.profiles[profile["connection"]["uuid"]] = profile

    def connect(self, id):
        self.active = self.profiles[id]
        if (
            id != str(HOTSPOT)
            and (self.on_air[0], self.on_air[1].replace(r"\s", " ")) not in self.in_reach.items()
        ):
            self.active = None
            raise CommandFailed("Secrets were required.")

    @contextmanager
    def open_hatch(self):
        # A socket's path must be short.
        with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
            listener.bind(f"{folder}/hatch")
            listener.listen()
            server = threading.Thread(target=helper_socket.serve, args=(listener, self.steward.handle))
            server.start()
            try:
                yield helper_socket.HelperSocket(Path(folder, "hatch"))
            finally:
                listener.shutdown(socket.SHUT_RDWR)
                server.join()


def ssid_of(profile):
    return bytes(map(int, profile["wifi"]["ssid"].split(";")[:-1])).decode()
