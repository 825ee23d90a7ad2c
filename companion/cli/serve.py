"""`companion serve`: run the table."""

import ctypes
import gc
import os
import platform
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import get_args

import click

from companion.cli.addresses import announce, origins
from companion.cli.bootstrap import Box, create_app, open_box
from companion.cli.box import installed_helper
from companion.cli.doctor_target import doctor_access
from companion.cli.hall import CERTIFICATE, membership_from
from companion.cli.options import data_option
from companion.cli.watchdog import Watchdog
from companion.errors import BadInput
from companion.text.translation import gettext
from hardware.board import serial_number
from hardware.panel import Gpio
from hardware.system.service import Service
from web.auth.pairing import Pairing, keys_in
from web.auth.power_up import pair_on_release
from web.manage.host_info import HostInfo
from web.server.listening import listening

M_ARENA_MAX = -8

SWITCH_SECONDS = 0.0005
"""A tap waits for the interpreter a dozen times. At Python's usual 5 ms, any busy page would hold it up."""


@click.command()
@click.option("--host", default="127.0.0.1", help="Use 0.0.0.0 to let a tablet on the network in.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@data_option
@click.option("--code", help="The GM's code. By default the box makes one and keeps it.")
@click.option("--camera", default="auto", help="auto, picamera, usb:N, demo, none, folder:DIR or video:FILE.")
@click.option("--gpio", type=click.Choice(get_args(Gpio)), default="auto", show_default=True)
@click.option("--hall", metavar="URL", help="Report to mqtt://[USER@]HOST:PORT, or mqtts:// for TLS.")
@click.option("--name", help="This table's name on the hall's board.")
@click.option("--hall-ca", type=CERTIFICATE, help="The certificate that signed the broker's, for TLS.")
def serve(
    host: str,
    port: int,
    data: Path,
    code: str | None,
    camera: str,
    gpio: Gpio,
    hall: str | None,
    name: str | None,
    hall_ca: Path | None,
) -> None:
    """Run the table, and print the address to open."""
    if code is not None and not (code.strip() and code.isascii() and code.isprintable()):
        raise BadInput(
            gettext("The code must be made of plain letters, digits and signs, and cannot be empty.")
        )
    membership = membership_from(hall, name, hall_ca)
    # Unhandled, SIGTERM would skip the clean-up, and a Pi would leave the buzzer sounding.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    _limit_malloc_arenas()
    sys.setswitchinterval(SWITCH_SECONDS)
    service = Service(os.environ)
    with ExitStack() as stack:
        server = stack.enter_context(listening(host, port))
        box = stack.enter_context(open_box(data, camera, gpio))
        box.hall.report_to(membership or box.settings.hall)
        port = int(server.bind_addr[1])
        pairing = Pairing(keys_in(data, serial_number()), box.table.now, code, data)
        doctors_pass = stack.enter_context(doctor_access(data, host, port))
        host_info = HostInfo(installed_helper(), lambda: origins(host, port), doctors_pass)
        server.wsgi_app = create_app(box, pairing, host_info)
        gc.freeze()  # or every full collection would walk the libraries too, and hold up a tap
        _watch_the_button(box, pairing, service)
        box.parts.listeners.append(partial(_note_the_pins, box, host_info, service))
        _note_the_pins(box, host_info, service)
        _in_the_background(lambda: host_info.note_code(pairing.keys.code))
        stack.enter_context(_watchdog(box, service).running())
        try:
            details = {gettext("Camera"): box.camera_loop.label, gettext("Pins"): box.panel.label}
            announce(host, port, pairing.keys.code, details)
            click.echo(gettext("Ctrl-C stops it."))
            service.notify("READY=1")
            server.serve()
        except KeyboardInterrupt:
            service.notify("STOPPING=1")
            click.echo(gettext("Stopped. The game is saved."))


def _watchdog(box: Box, service: Service) -> Watchdog:
    def restart() -> None:
        os.kill(os.getpid(), signal.SIGTERM)

    return Watchdog(
        box.queue, box.camera_loop, lambda: box.broadcast.latest.game_on, box.table.now, service, restart
    )


def _limit_malloc_arenas() -> None:
    """Save memory: glibc would make up to eight heaps a core, and each keeps what a picture once needed."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 2)


def _watch_the_button(box: Box, pairing: Pairing, service: Service) -> None:
    # A restart after a crash is no power-up: a player may be holding the button for the lantern.
    if service.pins_last_used() is None:
        _in_the_background(lambda: pair_on_release(box.panel, pairing, time.sleep))


def _note_the_pins(box: Box, host_info: HostInfo, service: Service) -> None:
    """So that they are off after a crash, and the buzzer is quiet from the next power-up."""
    panel = box.panel
    service.note_pins(panel.wiring.model_copy(update={"buzzer_sounds_low": panel.buzzer_sounds_low}))
    if not panel.mocked:
        _in_the_background(
            lambda: host_info.keep_quiet_at_power_up(panel.wiring.buzzer or None, panel.buzzer_sounds_low)
        )


def _in_the_background(work: Callable[[], None]) -> None:
    threading.Thread(target=work, daemon=True).start()
