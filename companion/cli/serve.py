"""`companion serve`: run the table."""

import signal
from contextlib import ExitStack
from pathlib import Path
from typing import get_args

import click

from companion.cli.addresses import announce
from companion.cli.assembly import open_box
from companion.cli.options import data_option
from companion.errors import BadInput
from companion.table.pairing import Pairing, keys_in
from hardware.panel import Gpio
from web.app import create_app
from web.server import listening


@click.command()
@click.option("--host", default="127.0.0.1", help="Use 0.0.0.0 to let a tablet on the network in.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@data_option
@click.option("--code", help="The GM's code. By default the box makes one and keeps it.")
@click.option("--camera", default="auto", help="auto, picamera, usb:N, demo, none or folder:DIR.")
@click.option("--gpio", type=click.Choice(get_args(Gpio)), default="auto", show_default=True)
def serve(host: str, port: int, data: Path, code: str | None, camera: str, gpio: Gpio) -> None:
    """Run the table, and print the address to open."""
    if code is not None and not (code.strip() and code.isascii() and code.isprintable()):
        raise BadInput("The code must be made of plain letters, digits and signs, and cannot be empty.")
    # Unhandled, SIGTERM would skip the clean-up, and a Pi would leave the buzzer sounding.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        server = stack.enter_context(listening(host, port))
        box = stack.enter_context(open_box(data, camera, gpio))
        keys = keys_in(data)
        pairing = Pairing(keys.model_copy(update={"code": code}) if code else keys, box.table.now)
        server.wsgi_app = create_app(box, pairing)
        announce(host, int(server.bind_addr[1]), pairing.keys.code, box)
        try:
            server.serve()
        except KeyboardInterrupt:
            click.echo("Stopped. The game is saved.")
