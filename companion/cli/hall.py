"""`companion hall`: the organiser's board of all tables."""

import os
import signal
import time
from contextlib import closing, suppress
from pathlib import Path

import click

from companion.cli.addresses import EVERYWHERE, LOOPBACK, origin, origins, print_row
from companion.cli.options import language_option
from companion.convention.hall.board import Board
from companion.errors import BadInput
from companion.storage.broker_settings import Broker, Membership, require_paho
from companion.text.translation import gettext, listed
from web.auth.pairing import Keys, Pairing
from web.hall.board import create_board
from web.server.listening import listening

PASSWORD = "COMPANION_HALL_PASSWORD"
CERTIFICATE = click.Path(dir_okay=False, path_type=Path)


def login_for(address: str, certificate: Path | None) -> dict[str, str | None]:
    """The broker's settings. The password may be in the environment, where other users cannot see it."""
    require_paho()
    pem = certificate.read_text("utf-8-sig", errors="replace") if certificate else None
    return {"broker": address, "password": os.environ.get(PASSWORD) or None, "certificate": pem}


def membership_from(address: str | None, name: str | None, certificate: Path | None) -> Membership | None:
    """What the options of `companion serve` ask for."""
    if address is None and name is None and certificate is None:
        return None
    if address is None or name is None:
        raise BadInput(gettext("To report to a hall, give both --hall mqtt://HOST:PORT and --name NAME."))
    return Membership.checked(login_for(address, certificate) | {"name": name})


@click.command()
@click.option("--broker", required=True, metavar="URL", help="mqtt://[USER@]HOST:PORT, or mqtts:// for TLS.")
@click.option("--hall-ca", type=CERTIFICATE, help="The certificate that signed the broker's, for TLS.")
@click.option("--host", default="127.0.0.1", help="Use 0.0.0.0 to let other screens on the network in.")
@click.option("--port", type=click.IntRange(0, 65535), default=8100, show_default=True)
@click.option("--code", help="The organiser's code, for announcements. By default a new one is made.")
@language_option
def hall(broker: str, hall_ca: Path | None, host: str, port: int, code: str | None) -> None:
    """Serve the live board of every table that reports to the broker.

    The broker's password is read from COMPANION_HALL_PASSWORD.
    """
    if code is not None and not code.strip():
        raise BadInput(gettext("The code cannot be empty."))
    login = Broker.checked(login_for(broker, hall_ca))
    from companion.convention.hall.connection import BrokerConnection

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    board, pairing = Board(time.monotonic), Pairing(Keys(), time.monotonic, code)
    connection = BrokerConnection(login, board)
    with listening(host, port) as server, suppress(KeyboardInterrupt):
        server.wsgi_app = create_board(board, connection, pairing)
        connection.open()
        with closing(connection):
            _print_addresses(host, int(server.bind_addr[1]), pairing.keys.code, login)
            server.serve()


def _print_addresses(host: str, port: int, code: str, login: Broker) -> None:
    addresses = origins(host, port) or [origin("127.0.0.1" if host in EVERYWHERE else host, port)]
    click.echo(gettext("The hall's board is ready.") + "\n")
    print_row(gettext("Open"), listed(addresses, "or"))
    print_row(gettext("Code"), code)
    print_row(gettext("Broker"), login.broker)
    click.echo()
    if host in LOOPBACK:
        click.echo(
            gettext("Only this computer can reach it. For other screens, start it with --host 0.0.0.0.")
        )
    click.echo(gettext("Ctrl-C stops it."))
