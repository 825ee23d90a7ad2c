"""A Debian root dressed as Raspberry Pi OS, and booted with its own systemd and no network at all."""

import shutil
import subprocess
import time
import tomllib
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.rigs.roots import APART, CHECKOUT, apt_install, debian, inside, kept, pip, run

STAND_INS = Path(__file__).with_name("stand_ins")
MODULES = "usr/lib/python3/dist-packages"
# Raspberry Pi's own packages, which Debian lacks: their one file here, its folder, and what they bring in.
PI_PACKAGES = {
    "python3-picamera2": ("picamera2.py", MODULES, "python3-numpy, python3-pil"),
    "python3-lgpio": ("lgpio.py", MODULES, "python3"),
    "raspi-config": ("raspi-config", "usr/bin", "dash"),
}
ON_THE_IMAGE = ["network-manager", "avahi-daemon", "curl"]
TO_FETCH = ["python3-numpy", "python3-pil", "python3-gpiozero", "python3-venv"]
TO_FETCH += ["dnsmasq-base", "libnss-myhostname", "tzdata", "iw", "alsa-utils"]
TO_FETCH += ["cage", "xwayland", "chromium", "libpam-systemd", "kbd", "fonts-dejavu-core"]
INSTALL = "/root/my\\ clone/systemd/install.sh"
PI_4B = bytes.fromhex("00c03114")


def image(suite):
    """With every package and wheel that the installer will ask for under /srv."""

    def make(root):
        run("cp", "--archive", debian(suite), root)
        apt_install(root, *ON_THE_IMAGE)
        inside(root, "apt-get", "clean")
        apt_install(root, "--download-only", *TO_FETCH)
        shutil.copytree(root / "var/cache/apt/archives", root / "srv/apt")
        inside(root, "sh", "-c", "apt-get clean && groupadd --system gpio")

    return with_todays_wheels(kept(f"{suite}-pi", make), suite)


def with_todays_wheels(root, suite):
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())
    needs = project["project"]["dependencies"] + project["build-system"]["requires"]
    needs += [
        need for extra in ("hall", "voice") for need in project["project"]["optional-dependencies"][extra]
    ]
    # The newest numpy and OpenCV are on offer too, as they are to a real Pi.
    for wanted in needs, ["opencv-python-headless<4.12"]:
        pip(suite, "download", "--dest", root / "srv/wheels", *wanted)
    return root


def dress(root):
    for package, (file, folder, depends) in PI_PACKAGES.items():
        tree = root / "srv/packages" / package
        control = f"Package: {package}\nVersion: 0.3.38\nArchitecture: all\nDepends: {depends}\n"
        write(tree / "DEBIAN/control", f"{control}Maintainer: nobody\nDescription: a stand-in\n")
        (tree / folder).mkdir(parents=True)
        shutil.copy(STAND_INS / file, tree / folder)
        run("dpkg-deb", "--build", tree, root / "srv/apt", capture_output=True)
    index = run("dpkg-scanpackages", ".", cwd=root / "srv/apt", capture_output=True, text=True)
    write(root / "srv/apt/Packages", index.stdout)
    write(root / "etc/apt/sources.list", "deb [trusted=yes] file:/srv/apt ./\n")
    write(root / "etc/dpkg/dpkg.cfg.d/quickly", "force-unsafe-io\n")
    write(root / "etc/pip.conf", "[global]\nno-index = true\nfind-links = /srv/wheels\n")
    write(root / "etc/hostname", "raspberrypi\n")
    write(root / "boot/firmware/config.txt", "camera_auto_detect=1\n\n[cm5]\ndtoverlay=dwc2\n")
    write(root / "boot/firmware/cmdline.txt", "rootwait cfg80211.ieee80211_regdom=\n")
    for kind, priority in ("standard", "50"), ("minimal", "10"):
        firmware = f"/usr/lib/firmware/cypress/cyfmac43455-sdio-{kind}.bin"
        write(root / firmware[1:], "")
        link = firmware.replace(f"-{kind}", "")
        inside(root, "update-alternatives", "--quiet", "--install", link, Path(link).name, firmware, priority)
    (root / "usr/sbin/policy-rc.d").unlink(missing_ok=True)


def clone_the_project(root):
    """The working tree as git would have it, in a place that only root may read."""
    folder = root / "root/my clone"
    shutil.rmtree(folder, ignore_errors=True)
    listing = run(
        "git",
        "ls-files",
        "-z",
        "--cached",
        "--others",
        "--exclude-standard",
        cwd=CHECKOUT,
        capture_output=True,
        text=True,
    )
    for name in filter(lambda name: (CHECKOUT / name).is_file(), listing.stdout.split("\0")):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(CHECKOUT / name, folder / name)
    folder.parent.chmod(0o700)
    return folder


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def eventually(check, seconds=120):
    deadline = time.monotonic() + seconds
    while True:
        with suppress(subprocess.CalledProcessError, OSError, IndexError):
            if found := check():
                return found
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.5)


class Pi:
    def __init__(self, root):
        self.root = root
        self.machine = None

    def power_up(self, serial):
        board = self.root.with_name("board")
        write(board / "model", "Raspberry Pi 4 Model B Rev 1.4\0")
        write(board / "serial-number", f"{serial}\0")
        (board / "system").mkdir(exist_ok=True)
        (board / "system/linux,revision").write_bytes(PI_4B)
        nspawn = ["systemd-nspawn", "--quiet", "--register=no", "--keep-unit", "--directory", self.root]
        nspawn += ["--boot", "--private-network", "--drop-capability=CAP_SYS_BOOT", "--link-journal=no"]
        nspawn += ["--console=read-only", f"--bind-ro={board}:/sys/firmware/devicetree/base"]
        self.machine = subprocess.Popen([APART, *nspawn], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        self.init = eventually(lambda: _init_below(self.machine.pid))
        eventually(lambda: self.sh("systemctl is-active --quiet multi-user.target && echo up"))

    def pull_the_plug(self):
        if self.machine and self.machine.poll() is None:
            run("kill", "-KILL", self.init)
            self.machine.wait()

    def sh(self, script, *arguments):
        enter = ["nsenter", "--all", "--target", self.init, "env", "-i", "PATH=/usr/sbin:/usr/bin"]
        done = subprocess.run([*enter, "sh", "-ec", script, "sh", *arguments], capture_output=True, text=True)
        if done.returncode:
            print(done.stdout, done.stderr)
        done.check_returncode()
        return done.stdout.strip()


def _init_below(pid):
    while Path(f"/proc/{pid}/comm").read_text() != "systemd\n":
        pid = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()[0]
    return pid


@contextmanager
def fresh_pi(original, folder):
    pi = Pi(folder / "root")
    run("cp", "--archive", original, pi.root)
    try:
        dress(pi.root)
        pi.power_up(serial="1000000000000001")
        yield pi
    finally:
        pi.pull_the_plug()
        shutil.rmtree(pi.root)
