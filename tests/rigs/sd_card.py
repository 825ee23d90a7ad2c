"""A disk on which the real installer has run, for the virtual machine to boot.

The installer runs in a container, where it is twenty times as quick as in the machine.
"""

import shutil
from pathlib import Path

from tests.rigs.pi_root import (
    INSTALL,
    MODULES,
    TO_FETCH,
    clone_the_project,
    fresh_pi,
    image,
    with_todays_wheels,
    write,
)
from tests.rigs.roots import apt_install, inside, kept, pip, run

SUITE = "bookworm"  # lgpio has no wheel for Trixie's Python
BEACON, LANTERN, BUZZER, BUTTON, TABLE_BUTTON = 3, 4, 5, 6, 7
PINS = f"[pins]\nchip = 0\nbeacon = {BEACON}\nbuzzer = {BUZZER}\nbutton = {BUTTON}\n"
"""The machine has only eight lines, so the usual pins are not there."""
GUEST = Path(__file__).with_name("guest")
OF_A_PI = [
    "udev",
    "kmod",
    "wpasupplicant",
    "wireless-regdb",
    "iptables",
    "iproute2",
    "openssh-server",
    "rfkill",
]
OF_THE_RIG = ["linux-image-arm64", "initramfs-tools", "e2fsprogs", "qemu-guest-agent", "hostapd", "udhcpc"]


def bootable_root():
    def make(root):
        run("cp", "--archive", image(SUITE), root)
        write(root / "etc/initramfs-tools/conf.d/small", "MODULES=list\nCOMPRESS=gzip\nRESUME=none\n")
        write(root / "etc/initramfs-tools/modules", "virtio_pci\nvirtio_blk\next4\ncrc32c\n")
        apt_install(root, *OF_A_PI, *OF_THE_RIG, *TO_FETCH)
        inside(
            root,
            "sh",
            "-c",
            "apt-get clean && systemctl disable hostapd apt-daily.timer apt-daily-upgrade.timer",
        )
        pip(SUITE, "install", "--target", root / "srv/lgpio", "lgpio>=0.2")

    return with_todays_wheels(kept(f"{SUITE}-vm", make), SUITE)


def make_card(folder):
    """Leaves card.img, vmlinuz and initrd.img in the folder."""
    with fresh_pi(bootable_root(), folder) as pi:
        clone_the_project(pi.root)
        pi.sh(f"{INSTALL}; systemctl stop table-companion table-companion-steward")
        pi.pull_the_plug()
        shutil.copytree(pi.root / "srv/lgpio", pi.root / MODULES, dirs_exist_ok=True)
        settings = pi.root / "var/lib/table-companion/settings.toml"
        settings.write_text(settings.read_text() + PINS)
        shutil.copytree(GUEST, pi.root, dirs_exist_ok=True)
        inside(pi.root, "systemctl", "enable", "surroundings")
        for name in "vmlinuz", "initrd.img":
            shutil.copy(next(pi.root.glob(f"boot/{name}-*")), folder / name)
        run("mkfs.ext4", "-q", "-d", pi.root, folder / "card.img", "6G")
