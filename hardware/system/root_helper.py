"""The root helper: runs as root, and does the few things that the table may not do for itself."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn, assert_never
from uuid import UUID

from companion.errors import BadInput
from companion.files import write_whole
from companion.text.translation import gettext
from hardware.system import requests
from hardware.system.commands import CommandFailed
from hardware.system.hotspot_watch import LOOK_SECONDS, HotspotWatch
from hardware.system.identity import Identity, identity_in, new_name, new_password
from hardware.system.pi_os import PiOs
from hardware.system.profiles import HOTSPOT, hotspot_profile, id_of, network_profile
from hardware.system.requests import TRIAL_MINUTES, Answer, Status, SystemRequest

log = logging.getLogger(__name__)

FACTORY_NAME = "raspberrypi"
REPLY_SECONDS = 3.0
"""For the answer, and the page that follows it, to reach the tablet before the network goes."""

Afterwards = Callable[[], None]


class RootHelper:
    def __init__(
        self,
        system: PiOs,
        identity_file: Path,
        board: str | None,
        sleep: Callable[[float], None] = time.sleep,
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        self._system, self._wifi = system, system.wifi
        self._hotspot = HotspotWatch(system.wifi, now)
        self._identity_file = identity_file
        self._sleep = sleep
        self._changing = threading.Lock()
        self._remembering = threading.Lock()
        self._fault: str | None = None
        self._trying: str | None = None
        self._reached = False
        self._identity = self._own_identity(board)
        self._remember()
        with self._noting_faults():
            self._wifi.end_trial()
            if self._write_hotspot():
                self._apply_name_and_password()
        with self._noting_faults():
            if country := self._wifi.country():
                self._wifi.switch_on(country)
                self._wifi.stay_awake()

    def watch_the_hotspot(self) -> NoReturn:
        while True:
            self._sleep(LOOK_SECONDS)
            self.look_for_a_way_back()

    def look_for_a_way_back(self) -> None:
        try:
            if (network := self._hotspot.way_back()) and self._changing.acquire(blocking=False):
                try:
                    self._hotspot.go_back_to(network)
                finally:
                    self._changing.release()
        except CommandFailed as error:
            log.warning("%s", error)

    def handle(self, request: SystemRequest, answer: Callable[[Answer], None]) -> None:
        """Answers once, and only then does whatever may cut the tablet off. Any thread may call it."""
        match request:
            case requests.Report():
                answer(Answer(status=self._status(), trying=self._trying))
            case requests.Reached():
                self._reached = True
                answer(Answer(trying=self._trying))
            case requests.NoteCode():
                self._remember(code=request.code)
                answer(Answer())
            case requests.QuietBuzzer():
                self._system.hold_at_power_up(request.pin, request.high)
                answer(Answer())
            case requests.ShutDown():
                answer(Answer())
                self._after_reply(self._system.power_off)
            case _:
                with self._one_change_at_a_time():
                    afterwards = self._change(request)
                    answer(Answer(trying=self._trying))
                    if afterwards:
                        self._after_reply(afterwards)

    def _change(self, request: requests.Change) -> Afterwards | None:
        match request:
            case requests.SetCountry():
                self._wifi.set_country(request.country)
            case requests.Forget():
                self._forget(request.network)
            case requests.AllowHotspot():
                self._allow_hotspot(request.allowed)
            case requests.UseHotspot():
                self._require_country()
                self._hotspot.asked_for = True
                return lambda: self._wifi.connect(HOTSPOT)
            case requests.Rename():
                self._system.rename(request.name)
                self._remember()
                return self._apply_name_and_password if self._write_hotspot() else None
            case requests.NewPassword():
                self._remember(password=new_password())
                return self._apply_name_and_password if self._write_hotspot() else None
            case requests.Join():
                self._require_country()
                before, self._trying = self._wifi.in_use(), request.ssid
                return lambda: self._try(request, before)
            case _:
                assert_never(request)
        return None

    def _own_identity(self, board: str | None) -> Identity:
        """A new install keeps a name that its owner chose. A clone keeps nothing that tells boxes apart."""
        kept = identity_in(self._identity_file)
        if kept and kept.board == board:
            return kept
        if kept:
            with self._noting_faults():
                self._system.renew_ssh_keys()
        if kept or self._system.name == FACTORY_NAME:
            self._system.rename(new_name())
        return Identity(board=board)

    def _remember(self, **changes: object) -> None:
        with self._remembering:
            identity = self._identity.model_copy(update=changes)
            if identity != identity_in(self._identity_file):
                write_whole(self._identity_file, identity.model_dump_json().encode(), mode=0o600)
            self._identity = identity
            with self._noting_faults():
                self._system.leave_note(identity.note(self._system.name))

    def _status(self) -> Status:
        networks = self._wifi.networks()
        return Status(
            name=self._system.name,
            country=self._wifi.country(),
            radio=self._wifi.radio(),
            hotspot_allowed=self._identity.hotspot_allowed,
            hotspot_in_use=any(network.in_use for network in networks if network.id == HOTSPOT),
            hotspot_password=self._identity.password,
            known=[network for network in networks if network.id != HOTSPOT],
            nearby=sorted(self._hotspot.nearby() - {self._system.name}),
            fault=self._fault,
        )

    def _require_country(self) -> None:
        if not self._wifi.country():
            raise BadInput(gettext("Choose the Wi-Fi country first: until then the radio stays off."))

    def _write_hotspot(self) -> bool:
        identity = self._identity
        profile = hotspot_profile(self._system.name, identity.password, identity.hotspot_allowed)
        return self._wifi.keep(HOTSPOT, profile)

    def _apply_name_and_password(self) -> None:
        self._system.announce_name()
        if self._wifi.in_use() == HOTSPOT:
            self._wifi.connect(HOTSPOT)

    def _allow_hotspot(self, allowed: bool) -> None:
        if not allowed and self._wifi.in_use() == HOTSPOT:
            raise BadInput(
                gettext("The hotspot is in use: join a network first, or the box could not be reached.")
            )
        self._remember(hotspot_allowed=allowed)
        self._write_hotspot()

    def _forget(self, id: UUID) -> None:
        """Forget a network. Only Wi-Fi, so that the table cannot remove a cable's or a VPN's profile."""
        network = next((one for one in self._wifi.networks() if one.id == id != HOTSPOT), None)
        if network is None:
            raise BadInput(gettext("The box does not know that network."))
        if network.in_use:
            raise BadInput(gettext("That network is in use: switch to the hotspot first."))
        self._wifi.forget(id)

    def _try(self, join: requests.Join, before: UUID | None) -> None:
        """Join a network, and keep it only if the GM's tablet reaches the box: some isolate clients."""
        network, profile, kept = id_of(join.ssid), network_profile(join.ssid, join.password), False
        try:
            self._wifi.begin_trial(network, profile)
            self._wifi.connect(network)
            self._await_the_gm(network)
            self._wifi.keep(network, profile)
            kept, self._hotspot.asked_for = True, False
        except CommandFailed as error:
            self._fault = gettext(
                "The box could not use %(ssid)s. Check its name and password. %(cause)s",
                ssid=join.ssid,
                cause=error,
            )
        finally:
            self._trying = None
            with self._noting_faults():
                self._wifi.end_trial()
            if not kept:
                self._go_back_to(before or HOTSPOT)

    def _await_the_gm(self, network: UUID) -> None:
        address, self._reached = self._wifi.address_on(network), False
        for _ in range(TRIAL_MINUTES * 60):
            self._sleep(1)
            if self._reached:
                return
        raise BadInput(
            gettext(
                "The box joined %(ssid)s as %(address)s, but no tablet reached it there.",
                ssid=self._trying,
                address=address,
            )
        )

    def _go_back_to(self, network: UUID) -> None:
        """Reconnect to a network, or else to the hotspot, even if that is off: the GM needs some way in."""
        for way_in in dict.fromkeys([network, HOTSPOT]):
            try:
                return self._wifi.connect(way_in)
            except CommandFailed as error:
                log.warning("%s", error)
        return None

    def _after_reply(self, work: Afterwards) -> None:
        self._sleep(REPLY_SECONDS)
        with self._noting_faults():
            work()

    @contextmanager
    def _one_change_at_a_time(self) -> Iterator[None]:
        if not self._changing.acquire(blocking=False):
            raise BadInput(gettext("The box is still busy with the last change: try again in a moment."))
        try:
            self._fault = None
            yield
        finally:
            self._changing.release()

    @contextmanager
    def _noting_faults(self) -> Iterator[None]:
        try:
            yield
        except (BadInput, CommandFailed, OSError) as error:
            log.warning("%s", error)
            self._fault = str(error)
