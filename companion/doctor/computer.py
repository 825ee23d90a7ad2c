"""Libraries, disk, power and heat. Nothing here imports a library that may be the broken one."""

import os
import platform
import shutil
import sqlite3
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

from companion.doctor.finding import Finding
from hardware.board import on_a_pi
from hardware.vitals import UNDER_VOLTAGE_NOW, UNDER_VOLTAGE_SINCE_BOOT, Vitals, read_vitals

SHOWN = ("opencv-python-headless", "numpy", "flask", "cheroot", "gpiozero", "picamera2", "lgpio")
OLDEST_SQLITE = (3, 35)
MIN_MEGABYTES, LOW_MEGABYTES = 20, 200
WARM, HOT = 70, 80
"""In °C. A Pi slows itself down from 80."""

REINSTALL = "run the installer again, or `pip install --upgrade` it"


def check_the_computer(data: Path) -> Iterator[Finding]:
    yield from check_libraries()
    yield check_disk(data)
    if on_a_pi():
        vitals = read_vitals()
        yield check_power(vitals)
        yield check_heat(vitals)
    else:
        yield Finding("Power, heat", "note", "Under-voltage and heat are checked only on a Raspberry Pi.")


def check_libraries() -> Iterator[Finding]:
    faults = list(_unmet_needs())
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        faults.append(f"SQLite {sqlite3.sqlite_version} is older than 3.35: upgrade the operating system.")
    yield from (Finding("Libraries", "fault", fault) for fault in faults)
    versions = {"Table Companion": _version_of("table-companion"), "Python": platform.python_version()}
    versions |= {"SQLite": sqlite3.sqlite_version} | {name: _version_of(name) for name in SHOWN}
    listed = ", ".join(f"{name} {version}" for name, version in versions.items() if version)
    yield Finding("Libraries", "note" if faults else "ok", f"{listed}.")


def check_disk(data: Path) -> Finding:
    nearest = next(folder for folder in (data, *data.absolute().parents) if os.path.exists(folder))  # noqa: PTH110
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        mend = "give it to this user or choose another --data; an SD card that turned read-only is worn out"
        return Finding("Disk", "fault", f"{data} cannot be written: {mend}.")
    free = shutil.disk_usage(nearest).free // 10**6
    if free >= LOW_MEGABYTES:
        return Finding("Disk", "ok", f"{free:,} MB free for {data}.")
    mend = "download a backup, then delete taught decks that you do not use, or other files on that disk"
    return Finding("Disk", "fault" if free < MIN_MEGABYTES else "note", f"Only {free} MB is free: {mend}.")


def check_power(vitals: Vitals) -> Finding:
    mend = "use the official supply (3 A for a Pi 4, 5 A for a Pi 5) and a short, thick cable"
    if vitals.throttled is None:
        return Finding("Power", "note", "The supply cannot be checked: `vcgencmd` needs the video group.")
    if vitals.throttled & UNDER_VOLTAGE_NOW:
        return Finding("Power", "fault", f"Under-voltage now: {mend}.")
    if vitals.throttled & UNDER_VOLTAGE_SINCE_BOOT:
        return Finding("Power", "fault", f"Under-voltage at some time since power-up: {mend}.")
    return Finding("Power", "ok", "No under-voltage since power-up.")


def check_heat(vitals: Vitals) -> Finding:
    if vitals.celsius is None:
        return Finding("Heat", "note", "The processor's temperature cannot be read.")
    said, mend = (
        f"The processor is at {vitals.celsius:.0f} °C",
        "give the box air, or fit a heat sink or a fan",
    )
    if vitals.celsius < WARM:
        return Finding("Heat", "ok", f"{said}.")
    return Finding("Heat", "fault" if vitals.celsius >= HOT else "note", f"{said}: {mend}.")


def _unmet_needs() -> Iterator[str]:
    for need in map(Requirement, metadata.requires("table-companion") or []):
        if need.marker and not need.marker.evaluate({"extra": ""}):
            continue
        name, version = need.name, _version_of(need.name)
        if version is None:
            yield f"{name} is not installed: {REINSTALL}."
            continue
        for bound in (bound for bound in need.specifier if not bound.contains(version, prereleases=True)):
            if Version(version) < Version(bound.version):
                yield f"{name} {version} is older than {bound.version}: {REINSTALL}."
            else:
                yield f"{name} {version} is too new, since it must be {bound}: {REINSTALL}."


def _version_of(name: str) -> str | None:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None
