"""`companion doctor`: check the installation, and say how to fix each fault."""

import logging
import os
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import gettempdir
from typing import TYPE_CHECKING

import click

from companion.cli.options import data_option
from companion.doctor.computer import check_the_computer
from companion.doctor.finding import Finding
from companion.doctor.report import report_of
from companion.errors import BadInput
from companion.text.translation import N_, gettext, ngettext

if TYPE_CHECKING:  # it needs pydantic, which may be the fault
    from hardware.wiring import Part

MARKS = {"ok": (N_("ok"), "green"), "note": (N_("note"), "yellow"), "fault": (N_("FAULT"), "red")}
PROMPTS = {
    "beacon": (N_("Press any key to try the beacon…"), N_("Did the beacon work?")),
    "lantern": (N_("Press any key to try the lantern…"), N_("Did the lantern work?")),
    "buzzer": (N_("Press any key to try the buzzer…"), N_("Did the buzzer work?")),
    "button": (N_("Press the lantern's button now…"), N_("Did the button work?")),
    "table_button": (N_("Press the table button now…"), N_("Did the button work?")),
}
"""What is said before and after each part is tried."""
MARGIN = 21


@click.command()
@data_option
@click.option("--camera", default="auto", help="As for `serve`. A running table is asked about its own.")
@click.option("--gpio", type=click.Choice(["auto", "lgpio", "mock"]), default="auto", show_default=True)
@click.option("--deck", metavar="NAME", help="Test the camera with this deck, and not the table's.")
@click.option(
    "--report",
    metavar="[FILE]",
    is_flag=False,
    flag_value=Path("table-companion-report.txt"),
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="Only write a file to send with a question. It holds no name, code or picture.",
)
def doctor(data: Path, camera: str, gpio: str, deck: str | None, report: Path | None) -> None:
    """Check the installation, and say how to fix each fault. The exit status is 1 if there is one."""
    logging.getLogger("companion").setLevel(logging.ERROR)  # the findings repeat its warnings
    if report:
        _write_report(report, data, camera, gpio)
        return
    faults = 0
    for finding in _findings(data, camera, gpio, deck):
        _print_finding(finding)
        faults += finding.verdict == "fault"
    click.echo()
    click.echo(
        ngettext("%(num)s problem found.", "%(num)s problems found.", faults)
        if faults
        else gettext("No fault was found.")
    )
    sys.exit(1 if faults else 0)


def _write_report(file: Path, data: Path, camera: str, gpio: str) -> None:
    try:
        from companion.cli.doctor_target import doctor_target

        with doctor_target(data, camera, gpio) as target:  # type: ignore[arg-type]
            text = target.report()
    except (ImportError, BadInput, OSError) as error:
        text = report_of(check_the_computer(data), {"The table could not be asked": type(error).__name__})
    if str(file) == "-":
        click.echo(text, nl=False)
        return
    # The installed command runs as the box's user, who may not write in the owner's folders.
    if not file.is_absolute() and not os.access(file.parent, os.W_OK):
        file = Path(gettempdir()) / file.name
    file.write_text(text, "utf-8")
    click.echo(gettext("The report is in %(file)s.", file=file.absolute()))


def _findings(data: Path, camera: str, gpio: str, deck: str | None) -> Iterator[Finding]:
    try:
        from companion.cli.doctor_target import doctor_target  # a library that it needs may be the fault

        with doctor_target(data, camera, gpio) as target:  # type: ignore[arg-type]
            checkup = target.examine(deck)
            yield from checkup.findings
            yield from (_try_interactively(part, target.try_part) for part in checkup.to_try)
        return
    except ImportError as error:
        yield Finding(
            gettext("Libraries"),
            "fault",
            gettext("One will not load (%(cause)s): run the installer again.", cause=error),
        )
    except BadInput as error:
        yield Finding(gettext("Table"), "fault", str(error))
    except OSError as error:
        yield Finding(
            gettext("Table"),
            "fault",
            gettext(
                "%(path)s: %(cause)s. Run this as the table's user.",
                path=error.filename,
                cause=error.strerror,
            ),
        )
    yield from check_the_computer(data)


def _try_interactively(part: "Part", try_part: Callable[["Part"], Finding]) -> Finding:
    """Try a part and ask whether it worked. Without a terminal it is still driven, but nothing is asked."""
    attended = sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()
    before, after = PROMPTS[part]
    if "button" in part:
        if not attended:
            return Finding(
                gettext("Button"), "note", gettext("To try it, run this in a terminal, or open Menu, Doctor.")
            )
        click.echo(gettext(before))
    elif attended:
        click.pause(gettext(before))
    finding = try_part(part)
    if finding.verdict != "note" or not attended:
        return finding
    if click.confirm(gettext(after), default=True):
        return Finding(finding.topic, "ok", gettext("It works."))
    return Finding(finding.topic, "fault", finding.text)


def _print_finding(finding: Finding) -> None:
    mark, colour = MARKS[finding.verdict]
    width = max(40, shutil.get_terminal_size().columns - MARGIN) if sys.stdout.isatty() else sys.maxsize
    text = f"\n{' ' * MARGIN}".join(textwrap.wrap(finding.text, width, break_on_hyphens=False))
    click.echo(click.style(f"{gettext(mark):6} ", fg=colour) + f"{finding.topic:13} {text}")
