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
from companion.text.translation import gettext, number
from hardware.board import on_a_pi
from hardware.vitals import UNDER_VOLTAGE_NOW, UNDER_VOLTAGE_SINCE_BOOT, Vitals, read_vitals

SHOWN = (
    "opencv-python-headless",
    "numpy",
    "onnxruntime",
    "flask",
    "cheroot",
    "gpiozero",
    "picamera2",
    "lgpio",
)
OLDEST_SQLITE = (3, 35)
MIN_MEGABYTES, LOW_MEGABYTES = 20, 200
WARM, HOT = 70, 80
"""In °C. A Pi slows itself down from 80."""


def check_the_computer(data: Path) -> Iterator[Finding]:
    yield from check_libraries()
    yield check_disk(data)
    if on_a_pi():
        vitals = read_vitals()
        yield check_power(vitals)
        yield check_heat(vitals)
    else:
        yield Finding(
            gettext("Power, heat"),
            "note",
            gettext("Under-voltage and heat are checked only on a Raspberry Pi."),
        )


def check_libraries() -> Iterator[Finding]:
    faults = list(_unmet_needs())
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        faults.append(
            gettext(
                "SQLite %(version)s is older than 3.35: upgrade the operating system.",
                version=sqlite3.sqlite_version,
            )
        )
    yield from (Finding(gettext("Libraries"), "fault", fault) for fault in faults)
    versions = {"Table Companion": _version_of("table-companion"), "Python": platform.python_version()}
    versions |= {"SQLite": sqlite3.sqlite_version} | {name: _version_of(name) for name in SHOWN}
    installed = ", ".join(f"{name} {version}" for name, version in versions.items() if version)
    yield Finding(gettext("Libraries"), "note" if faults else "ok", f"{installed}.")


def check_disk(data: Path) -> Finding:
    nearest = next(folder for folder in (data, *data.absolute().parents) if os.path.exists(folder))  # noqa: PTH110
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        text = gettext(
            "%(data)s cannot be written: give it to this user or choose another --data; "
            "an SD card that turned read-only is worn out.",
            data=data,
        )
        return Finding(gettext("Disk"), "fault", text)
    free = shutil.disk_usage(nearest).free // 10**6
    if free >= LOW_MEGABYTES:
        try:
            megabytes = number(free)
        except ImportError:  # Babel is missing, which `check_libraries` reports
            megabytes = str(free)
        return Finding(
            gettext("Disk"),
            "ok",
            gettext("%(megabytes)s MB free for %(data)s.", megabytes=megabytes, data=data),
        )
    text = gettext(
        "Only %(megabytes)s MB is free: download a backup, "
        "then delete taught decks that you do not use, or other files on that disk.",
        megabytes=free,
    )
    return Finding(gettext("Disk"), "fault" if free < MIN_MEGABYTES else "note", text)


def check_power(vitals: Vitals) -> Finding:
    fix = gettext("use the official supply (3 A for a Pi 4, 5 A for a Pi 5) and a short, thick cable")
    if vitals.throttled is None:
        return Finding(
            gettext("Power"),
            "note",
            gettext("The supply cannot be checked: `vcgencmd` needs the video group."),
        )
    if vitals.throttled & UNDER_VOLTAGE_NOW:
        return Finding(gettext("Power"), "fault", gettext("Under-voltage now: %(fix)s.", fix=fix))
    if vitals.throttled & UNDER_VOLTAGE_SINCE_BOOT:
        return Finding(
            gettext("Power"), "fault", gettext("Under-voltage at some time since power-up: %(fix)s.", fix=fix)
        )
    return Finding(gettext("Power"), "ok", gettext("No under-voltage since power-up."))


def check_heat(vitals: Vitals) -> Finding:
    if vitals.celsius is None:
        return Finding(gettext("Heat"), "note", gettext("The processor's temperature cannot be read."))
    celsius = round(vitals.celsius)
    if vitals.celsius < WARM:
        return Finding(gettext("Heat"), "ok", gettext("The processor is at %(celsius)s °C.", celsius=celsius))
    text = gettext(
        "The processor is at %(celsius)s °C: give the box air, or fit a heat sink or a fan.", celsius=celsius
    )
    return Finding(gettext("Heat"), "fault" if vitals.celsius >= HOT else "note", text)


def _unmet_needs() -> Iterator[str]:
    fix = gettext("run the installer again, or `pip install --upgrade` it")
    for need in map(Requirement, metadata.requires("table-companion") or []):
        if need.marker and not need.marker.evaluate({"extra": ""}):
            continue
        name, version = need.name, _version_of(need.name)
        if version is None:
            yield gettext("%(name)s is not installed: %(fix)s.", name=name, fix=fix)
            continue
        for bound in (bound for bound in need.specifier if not bound.contains(version, prereleases=True)):
            if Version(version) < Version(bound.version):
                yield gettext(
                    "%(name)s %(version)s is older than %(bound)s: %(fix)s.",
                    name=name,
                    version=version,
                    bound=bound.version,
                    fix=fix,
                )
            else:
                yield gettext(
                    "%(name)s %(version)s is too new, since it must be %(bound)s: %(fix)s.",
                    name=name,
                    version=version,
                    bound=bound,
                    fix=fix,
                )


def _version_of(name: str) -> str | None:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None
