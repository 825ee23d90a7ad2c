"""`companion box`: what the installer and the units run."""

import os
import socket
import threading
from pathlib import Path

import click

from companion.cli.addresses import announce
from companion.cli.options import data_option
from companion.errors import BadInput
from companion.text.translation import gettext
from hardware.board import on_a_pi, serial_number
from hardware.system import helper_socket
from hardware.system.commands import run
from hardware.system.pi_os import PiOs
from hardware.system.requests import HOTSPOT_ADDRESS, Report
from hardware.system.root_helper import RootHelper
from hardware.system.service import Service
from web.auth.pairing import FILE_NAME, read_keys

FIRST_PASSED_SOCKET = 3


def installed_helper() -> helper_socket.HelperSocket | None:
    """The root helper's socket. Only the installed box is told its path, so no other table can use it."""
    path = os.environ.get("COMPANION_STEWARD")
    return helper_socket.HelperSocket(Path(path)) if path else None


@click.group()
def box() -> None:
    """Look after a box that is installed on a Pi."""


@box.command()
@data_option
def address(data: Path) -> None:
    """Print the installed box's address, code and hotspot."""
    helper = installed_helper()
    if not helper or not (data / FILE_NAME).exists() or not (status := helper.ask(Report()).status):
        raise BadInput(gettext("No box is installed here: on a Pi, run `sudo systemd/install.sh`."))
    hotspot = gettext(
        "%(name)s, password %(password)s, then open http://%(address)s",
        name=status.name,
        password=status.hotspot_password,
        address=HOTSPOT_ADDRESS,
    )
    details = {gettext("By name"): f"http://{status.name}.local"}
    details[gettext("Hotspot")] = hotspot if status.hotspot_allowed else gettext("switched off")
    if not status.country:
        details[gettext("Wi-Fi")] = gettext("off until you choose a country, under Menu, This box")
    announce("0.0.0.0", 80, read_keys(data / FILE_NAME).code, details)


@box.command(hidden=True)
def pins_off() -> None:
    """Drive the lights and the buzzer off: a Pi keeps a pin as it was when its program died."""
    from hardware.panel import open_panel  # the root helper has no need of gpiozero

    if wiring := Service(os.environ).pins_last_used():
        open_panel("auto", wiring).close()


@box.command("steward", hidden=True)
def root_helper() -> None:
    """Run the root helper, which changes Wi-Fi, the name and the power for the table."""
    if not on_a_pi() or os.environ.get("LISTEN_PID") != str(os.getpid()):
        raise BadInput(gettext("The root helper runs only on a Pi, started by its systemd socket."))
    identity_file = Path(os.environ["STATE_DIRECTORY"]) / "identity.json"
    helper = RootHelper(PiOs(Path("/"), run), identity_file, serial_number())
    threading.Thread(target=helper.watch_the_hotspot, daemon=True).start()
    helper_socket.serve(socket.socket(fileno=FIRST_PASSED_SOCKET), helper.handle)
