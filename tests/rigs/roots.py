"""Debian systems in folders, made once with debootstrap and kept under ROOTS. Needs root."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
APART = Path(__file__).with_name("apart.sh")
ROOTS = Path(os.environ.get("ROOTS", "/var/tmp/companion-roots"))
PYTHONS = {"bookworm": "3.11", "trixie": "3.13"}


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, **options)


def mirror():
    """MIRROR, or else the Debian archive that this computer uses."""
    listing = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
    return os.environ.get("MIRROR") or run(*listing, capture_output=True, text=True).stdout.split()[0]


def kept(name, make):
    """Calls `make(folder)` unless an earlier run got to its end."""
    folder, done = ROOTS / name, ROOTS / f"{name}.done"
    if not done.exists():
        shutil.rmtree(folder, ignore_errors=True)
        ROOTS.mkdir(parents=True, exist_ok=True)
        make(folder)
        done.touch()
    return folder


def debian(suite):
    packages = "--include=systemd,systemd-sysv,dbus,python3,ca-certificates"
    return kept(suite, lambda root: run("debootstrap", "--variant=minbase", packages, suite, root, mirror()))


def inside(root, *command):
    """One command, with no init and no say over this computer's network or power."""
    nspawn = ["systemd-nspawn", "--quiet", "--pipe", "--register=no", "--keep-unit", "--directory", root]
    nspawn += ["--drop-capability=CAP_NET_ADMIN,CAP_SYS_BOOT", "--setenv=DEBIAN_FRONTEND=noninteractive"]
    return run(APART, *nspawn, *command)


def apt_install(root, *packages):
    quickly = ["--no-install-recommends", "-o", "Dpkg::Options::=--force-unsafe-io"]
    inside(root, "apt-get", "update", "-qq")
    inside(root, "apt-get", "install", "-qqy", *quickly, *packages)


def pip(suite, *arguments):
    """This computer's pip and its settings, fetching for the root's Python."""
    for_the_root = ["--python-version", PYTHONS[suite], "--only-binary", ":all:"]
    run(sys.executable, "-m", "pip", *arguments, "--quiet", *for_the_root)
