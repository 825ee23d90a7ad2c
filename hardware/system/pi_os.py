"""What the root helper changes in Raspberry Pi OS: the name, the boot files, the power and Wi-Fi."""

import re
from collections.abc import Callable
from pathlib import Path

from companion.files import write_whole
from hardware.system.wifi import Wifi

# The installer takes these lines out again by their marks.
BEGINS, ENDS = "# table-companion begins", "# table-companion ends"


class PiOs:
    def __init__(self, root: Path, run: Callable[..., str]) -> None:
        self._root = root
        self._run = run
        self.wifi = Wifi(root, run)

    @property
    def name(self) -> str:
        return (self._root / "etc/hostname").read_text().strip()

    def rename(self, name: str) -> None:
        self._run("hostnamectl", "set-hostname", name)

    def announce_name(self) -> None:
        self._run("systemctl", "--no-block", "try-restart", "avahi-daemon.service")

    def renew_ssh_keys(self) -> None:
        """Whoever has one clone of a card could otherwise pose as any other."""
        if (self._root / "etc/ssh/sshd_config").exists():
            for key in self._root.glob("etc/ssh/ssh_host_*_key*"):
                key.unlink()
            self._run("ssh-keygen", "-A")
            self._run("systemctl", "--no-block", "try-restart", "ssh.service")

    def power_off(self) -> None:
        self._run("systemctl", "--no-block", "poweroff")

    def leave_note(self, text: str) -> None:
        self._write_for_boot("table-companion.txt", text.encode())

    def hold_at_power_up(self, pin: int | None, high: bool) -> None:
        """Have the firmware drive a pin until the table has started."""
        config = (self._root / "boot/firmware/config.txt").read_bytes()
        others = re.sub(rf"(?ms)^{BEGINS}.*?^{ENDS}\r?\n?".encode(), b"", config).rstrip(b"\n")
        ours = [BEGINS, "[all]", f"gpio={pin}=op,{'dh' if high else 'dl'}", ENDS] if pin else []
        self._write_for_boot("config.txt", others + "\n".join(["", *ours, ""]).encode())

    def _write_for_boot(self, name: str, content: bytes) -> None:
        """Only if it has changed: the boot partition is FAT, which bears power cuts badly."""
        path = self._root / "boot/firmware" / name
        if not path.exists() or path.read_bytes() != content:
            write_whole(path, content, mode=0o600)
