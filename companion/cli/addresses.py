"""Tells the host where the table can be reached."""

import ipaddress
from urllib.parse import quote

import click
import ifaddr
import segno

from companion.text.translation import gettext
from hardware.system.requests import HOTSPOT_ADDRESS

EVERYWHERE = {"0.0.0.0", "::"}
LOOPBACK = {"127.0.0.1", "::1", "localhost"}


def network_addresses() -> list[str]:
    """The hotspot's first, since its guests reach no other."""
    found = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str))
    reachable = (ip for ip in found if not ipaddress.ip_address(ip).is_loopback)
    return sorted(reachable, key=lambda ip: ip != HOTSPOT_ADDRESS)


def origin(host: str, port: int) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}{'' if port == 80 else f':{port}'}"


def origins(host: str, port: int) -> list[str]:
    """Where other devices can reach the table now. In numbers, since Android may not find a .local name."""
    hosts = network_addresses() if host in EVERYWHERE else [host]
    return [origin(one, port) for one in hosts if one not in LOOPBACK]


def print_row(label: str, value: str) -> None:
    click.echo(f"  {label:8} {value}")


def announce(host: str, port: int, code: str, details: dict[str, str]) -> None:
    first, *others = origins(host, port) or [origin("127.0.0.1" if host in EVERYWHERE else host, port)]
    # After the #, the code never leaves the browser but in the pairing request.
    pairing_link = f"{first}/#code={quote(code, safe='')}"
    click.echo(gettext("Table Companion is ready.") + "\n")
    print_row(gettext("Open"), pairing_link)
    print_row(gettext("Code"), code)
    print_row(gettext("Display"), f"{first}/table")
    for other in others:
        print_row(gettext("Also at"), other)
    for label, detail in details.items():
        print_row(label, detail)
    click.echo()
    if host in LOOPBACK:
        click.echo(gettext("Only this computer can reach it. For a tablet, start it with --host 0.0.0.0."))
    else:
        click.echo(gettext("Scan this with the GM's tablet, on the same network:"))
        segno.make_qr(pairing_link).terminal(compact=True)
