"""The commands and files of Raspberry Pi OS that the root helper uses. No shell is involved."""

import subprocess
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from uuid import UUID

from companion.files import write_whole
from companion.text.translation import gettext
from hardware.system.requests import Network

CONNECT_SECONDS = 60


class CommandFailed(Exception):
    """The message is one sentence for the GM."""


def run(*command: str) -> str:
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=CONNECT_SECONDS + 10,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise CommandFailed(
            gettext("The system's %(program)s did not run: %(cause)s.", program=command[0], cause=error)
        ) from None
    if done.returncode:
        reason = done.stderr.strip().partition("\n")[0].removeprefix("Error: ").rstrip(".")
        reason = reason or gettext("it gave no reason")
        raise CommandFailed(
            gettext("The system's %(program)s failed: %(reason)s.", program=command[0], reason=reason)
        )
    return done.stdout.removesuffix("\n")


class PiOs:
    def __init__(self, root: Path, run: Callable[..., str]) -> None:
        self._root = root
        self._run = run
        self._kept = root / "etc/NetworkManager/system-connections"
        # A profile here hides a kept one of the same id, and is gone when the power goes.
        self._on_trial = root / "run/NetworkManager/system-connections"

    @property
    def name(self) -> str:
        return (self._root / "etc/hostname").read_text().strip()

    def rename(self, name: str) -> None:
        self._run("hostnamectl", "set-hostname", name)

    def announce_name(self) -> None:
        self._run("systemctl", "--no-block", "try-restart", "avahi-daemon.service")

    def country(self) -> str | None:
        with suppress(CommandFailed):  # which is how it says that none is set
            code = self._run("raspi-config", "nonint", "get_wifi_country").strip()
            return code if code.isalpha() else None
        return None

    def set_country(self, code: str) -> None:
        self._run("raspi-config", "nonint", "do_wifi_country", code)

    def power_off(self) -> None:
        self._run("systemctl", "--no-block", "poweroff")

    def leave_note(self, text: str) -> None:
        """Write the note on the boot partition, if it has changed: FAT bears power cuts badly."""
        note = self._root / "boot/firmware/table-companion.txt"
        if not note.exists() or note.read_bytes() != text.encode():
            write_whole(note, text.encode(), mode=0o600)

    def networks(self) -> list[Network]:
        rows = [line.split(":") for line in self._values("UUID,TYPE,ACTIVE", "connection", "show")]
        return [
            Network(id=UUID(id), ssid=self._detail("802-11-wireless.ssid", UUID(id)), in_use=active == "yes")
            for id, kind, active in rows
            if kind == "802-11-wireless"
        ]

    def nearby(self) -> list[str]:
        """From the last scan, since a radio that is being a hotspot cannot make another."""
        return sorted(set(self._values("SSID", "device", "wifi", "list", "--rescan", "no")))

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

    def _reload(self) -> None:
        self._run("nmcli", "connection", "reload")

    def _detail(self, field: str, network: UUID) -> str:
        return "".join(self._values(field, "connection", "show", "uuid", str(network)))

    def _values(self, fields: str, *command: str) -> list[str]:
        lines = self._run("nmcli", "--escape", "no", "--get-values", fields, *command)
        return [line for line in lines.split("\n") if line]


def _file_name(network: UUID | str) -> str:
    return f"table-companion-{network}.nmconnection"
