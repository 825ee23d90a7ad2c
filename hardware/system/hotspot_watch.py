"""Leaves an idle hotspot for a known network. NetworkManager would stay a hotspot until the next start."""

import logging
from collections.abc import Callable
from contextlib import suppress
from uuid import UUID

from hardware.system.commands import CommandFailed
from hardware.system.profiles import HOTSPOT
from hardware.system.wifi import Wifi

log = logging.getLogger(__name__)

LOOK_SECONDS = 20
RETRY_SECONDS = 300
"""Each try takes the hotspot off the air, and the GM may be about to join it."""


class HotspotWatch:
    def __init__(self, wifi: Wifi, now: Callable[[], float]) -> None:
        self.asked_for = False
        """The GM chose the hotspot, so it stays."""
        self._wifi = wifi
        self._now = now
        self._nearby: set[str] | None = None
        self._retry_at = now()
        self._unseen_retry_at = now() + RETRY_SECONDS

    def nearby(self) -> set[str]:
        """The networks in reach. A hotspot that has clients scans only if it never has."""
        if self._wifi.in_use() != HOTSPOT:
            return self._wifi.nearby()
        return (self._scan() if self._nearby is None else self._nearby) or set()

    def way_back(self) -> UUID | None:
        """A known network that is worth a try now."""
        if self._wifi.in_use() != HOTSPOT:
            self._unseen_retry_at = self._now() + RETRY_SECONDS
            return None
        if self._wifi.has_clients(HOTSPOT):
            return None
        in_reach = self._scan()
        if self.asked_for or self._now() < self._retry_at:
            return None
        known = [network for network in self._wifi.networks() if network.id != HOTSPOT]
        worth_a_try = [network.id for network in known if in_reach and network.ssid in in_reach]
        if self._now() >= self._unseen_retry_at:
            worth_a_try += [one.id for one in known if in_reach is None or self._wifi.is_hidden(one.id)]
        return worth_a_try[0] if worth_a_try and not self._wifi.has_clients(HOTSPOT) else None

    def go_back_to(self, network: UUID) -> None:
        try:
            self._wifi.connect(network)
        except CommandFailed as error:
            log.warning("%s", error)
            self._retry_at = self._unseen_retry_at = self._now() + RETRY_SECONDS
            self._wifi.connect(HOTSPOT)

    def _scan(self) -> set[str] | None:
        """None if this radio cannot scan as a hotspot."""
        with suppress(CommandFailed):
            self._nearby = self._wifi.scan_from(HOTSPOT)
            return self._nearby
        return None
