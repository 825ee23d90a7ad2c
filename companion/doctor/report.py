"""The file that a builder sends with a question.

It is built from named facts, so that no name, path, code or picture can be in it. It is not translated.
"""

import platform
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from companion.doctor.finding import Finding
from companion.text.translation import N_, gettext
from hardware.vitals import devices

IN_FULL = {
    N_("Libraries"), N_("Power"), N_("Heat"), N_("Power, heat"), N_("Picture"), N_("Test read"),
    N_("Pins"), N_("Button"), N_("Table button"), N_("Speaker"),
}  # fmt: skip
"""The others may name a deck, a pack or a folder, so only their verdict is given."""


def report_of(findings: Iterable[Finding], facts: dict[str, object]) -> str:
    in_full = set(map(gettext, IN_FULL))
    lines = ["Table Companion: the doctor's report", ""]
    lines += [f"{label}: {fact}" for label, fact in (_computer() | facts).items()]
    lines += [
        "",
        *(f"{one.verdict:6}{one.topic}" + f": {one.text}" * (one.topic in in_full) for one in findings),
    ]
    return "\n".join(lines) + "\n"


def _computer() -> dict[str, object]:
    system = platform.system()
    with suppress(OSError):
        system = platform.freedesktop_os_release().get("PRETTY_NAME", system)
    return {"System": f"{system}, {platform.release()}, {platform.machine()}", **devices(Path("/"))}
