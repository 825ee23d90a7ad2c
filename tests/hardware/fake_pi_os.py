"""Raspberry Pi OS in a folder: the root helper's commands, answered from the files that it writes."""

import configparser
import secrets
import socket
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

from hardware.system import helper_socket
from hardware.system.commands import CommandFailed
from hardware.system.pi_os import PiOs
from hardware.system.profiles import HOTSPOT
from hardware.system.root_helper import RootHelper

CABLE = "00000000-0000-4000-8000-000000000001"


class FakePi:
    def __init__(self, root, name="raspberrypi"):
        self.root = root
        self.country = "GB"
        self.in_reach = {"Home": "open sesame"}
        self.radio_on, self.clients, self.can_scan, self.now = True, 0, True, 0.0
        self.active = None
        self.profiles = {}
        self.commands = []
        self.while_waiting = lambda: None
        for folder in "etc/NetworkManager/system-connections", "etc/ssh", "boot/firmware":
            (root / folder).mkdir(parents=True)
        (root / "etc/hostname").write_text(f"{name}\n")
        (root / "etc/ssh/sshd_config").touch()
        (root / "boot/firmware/config.txt").write_text("[cm5]\ndtoverlay=dwc2\n")
        self.run("ssh-keygen", "-A")

    def power_up(self, board="one"):
        self.reload()
        if str(HOTSPOT) in self.profiles:
            self.connect(str(HOTSPOT))
        self.helper = RootHelper(
            PiOs(self.root, self.run), self.root / "identity.json", board, self.sleep, lambda: self.now
        )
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
            case "nmcli", "radio", "wifi", "on":
                self.radio_on = True
            case "iw", "dev", "wlan0", "station", "dump":
                return "Station 02:00:00:00:02:00 (on wlan0)\n" * self.clients
            case "iw", "dev", "wlan0", "scan", "ap-force":
                if not self.can_scan:
                    raise CommandFailed("Operation not supported.")
                return "".join(
                    f"BSS 02:00\n\tSSID: {as_iw_has_it(ssid)}\n" for ssid in [*self.in_reach, "\0\0"]
                )
            case ("iw", "reg", "set", _) | ("iw", "dev", "wlan0", "set", "power_save", "off"):
                pass
            case "ssh-keygen", "-A":
                if not (key := self.root / "etc/ssh/ssh_host_ed25519_key").exists():
                    key.write_text(secrets.token_hex())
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
            "SSID": "" if active == str(HOTSPOT) else "\n".join(self.in_reach),
            "DEVICE,TYPE": "eth0:ethernet\nwlan0:wifi\np2p-dev-wlan0:wifi-p2p",
            "WIFI-HW,WIFI": f"enabled:{'enabled' if self.radio_on else 'disabled'}",
            "GENERAL.DEVICES": "wlan0",
            "802-11-wireless.hidden": "no",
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
    def open_socket(self):
        # A socket's path must be short.
        with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
            listener.bind(f"{folder}/socket")
            listener.listen()
            server = threading.Thread(target=helper_socket.serve, args=(listener, self.helper.handle))
            server.start()
            try:
                yield helper_socket.HelperSocket(Path(folder, "socket"))
            finally:
                listener.shutdown(socket.SHUT_RDWR)
                server.join()


def as_iw_has_it(ssid):
    return "".join(
        chr(byte) if 32 <= byte < 127 and byte != 92 else f"\\x{byte:02x}" for byte in ssid.encode()
    )


def ssid_of(profile):
    return bytes(map(int, profile["wifi"]["ssid"].split(";")[:-1])).decode()
