"""The radio and its networks, through NetworkManager, iw and raspi-config."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from uuid import UUID

from companion.files import write_whole
from hardware.system.commands import CommandFailed
from hardware.system.requests import Network, Radio

CONNECT_SECONDS = 60


class Wifi:
    def __init__(self, root: Path, run: Callable[..., str]) -> None:
        self._run = run
        self._kept = root / "etc/NetworkManager/system-connections"
        # A profile here hides a kept one of the same id, and is gone when the power goes.
        self._on_trial = root / "run/NetworkManager/system-connections"

    def country(self) -> str | None:
        with suppress(CommandFailed):  # which is how it says that none is set
            code = self._run("raspi-config", "nonint", "get_wifi_country").strip()
            return code if code.isalpha() else None
        return None

    def set_country(self, code: str) -> None:
        self._run("raspi-config", "nonint", "do_wifi_country", code)
        self.switch_on(code)

    def switch_on(self, country: str) -> None:
        """raspi-config does not: it takes the helper's sandbox for a chroot."""
        self._run("iw", "reg", "set", country)
        self._run("nmcli", "radio", "wifi", "on")

    def radio(self) -> Radio:
        if self._interface() is None:
            return "absent"
        return "on" if self._values("WIFI-HW,WIFI", "radio") == ["enabled:enabled"] else "off"

    def stay_awake(self) -> None:
        """Power saving makes taps late. The installer's setting covers every later connection."""
        if interface := self._interface():
            with suppress(CommandFailed):  # a hotspot has no such setting
                self._run("iw", "dev", interface, "set", "power_save", "off")

    def networks(self) -> list[Network]:
        rows = [line.split(":") for line in self._values("UUID,TYPE,ACTIVE", "connection", "show")]
        return [
            Network(id=UUID(id), ssid=self._detail("802-11-wireless.ssid", UUID(id)), in_use=active == "yes")
            for id, kind, active in rows
            if kind == "802-11-wireless"
        ]

    def in_use(self) -> UUID | None:
        rows = [line.split(":") for line in self._values("UUID,TYPE,ACTIVE", "connection", "show")]
        return next((UUID(id) for id, *state in rows if state == ["802-11-wireless", "yes"]), None)

    def is_hidden(self, network: UUID) -> bool:
        return self._detail("802-11-wireless.hidden", network) == "yes"

    def nearby(self) -> set[str]:
        """From NetworkManager's last scan. It makes none for a hotspot, and soon forgets the last."""
        return set(self._values("SSID", "device", "wifi", "list", "--rescan", "no"))

    def scan_from(self, hotspot: UUID) -> set[str]:
        """The hotspot is off the air for the few seconds that this takes."""
        found = self._run("iw", "dev", self._detail("GENERAL.DEVICES", hotspot), "scan", "ap-force")
        escaped = re.findall(r"(?m)^\tSSID: (.+)$", found)
        names = (name.encode().decode("unicode_escape").encode("latin-1") for name in escaped)
        return {name.decode(errors="replace") for name in names if name.strip(b"\0")}

    def has_clients(self, hotspot: UUID) -> bool:
        return bool(self._run("iw", "dev", self._detail("GENERAL.DEVICES", hotspot), "station", "dump"))

    def address_on(self, network: UUID) -> str:
        return self._detail("IP4.ADDRESS", network).partition("/")[0]

    def connect(self, network: UUID) -> None:
        self._run("nmcli", "--wait", str(CONNECT_SECONDS), "connection", "up", "uuid", str(network))

    def forget(self, network: UUID) -> None:
        self._run("nmcli", "connection", "delete", "uuid", str(network))

    def keep(self, network: UUID, profile: bytes) -> bool:
        """Store a network's profile for good, and return whether it changed."""
        path = self._kept / _file_name(network)
        changed = not path.exists() or path.read_bytes() != profile
        if changed:
            write_whole(path, profile, mode=0o600)
            self._reload()
        return changed

    def begin_trial(self, network: UUID, profile: bytes) -> None:
        self._on_trial.mkdir(parents=True, exist_ok=True)
        write_whole(self._on_trial / _file_name(network), profile, mode=0o600)
        self._reload()

    def end_trial(self) -> None:
        for profile in self._on_trial.glob(_file_name("*")):
            profile.unlink()
            self._reload()

    def _interface(self) -> str | None:
        devices = (line.rpartition(":") for line in self._values("DEVICE,TYPE", "device"))
        return next((name for name, _, kind in devices if kind == "wifi"), None)

    def _reload(self) -> None:
        self._run("nmcli", "connection", "reload")

    def _detail(self, field: str, network: UUID) -> str:
        return "".join(self._values(field, "connection", "show", "uuid", str(network)))

    def _values(self, fields: str, *command: str) -> list[str]:
        lines = self._run("nmcli", "--escape", "no", "--get-values", fields, *command)
        return [line for line in lines.split("\n") if line]


def _file_name(network: UUID | str) -> str:
    return f"table-companion-{network}.nmconnection"
