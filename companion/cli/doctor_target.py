"""What `companion doctor` examines: the running table if there is one, else a temporary box."""

import json
import logging
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, chdir, closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, Protocol
from urllib.parse import urlencode

from filelock import Timeout
from pydantic import BaseModel

from companion.cli.bootstrap import Box, run_box
from companion.cli.cameras import choose_camera
from companion.decks.catalogue import DeckCatalogue
from companion.doctor.checkup import Checkup
from companion.doctor.finding import Finding
from companion.engine.command import Command
from companion.engine.table import Table
from companion.errors import BadInput, Refused
from companion.files import write_whole
from companion.storage.folder_lock import LOCK, folder_lock
from companion.storage.hosting_settings import Hosting
from companion.storage.journal import Journal
from companion.storage.journal_reader import read_journal
from companion.storage.settings import load_settings
from companion.text.translation import gettext
from hardware.panel import Gpio, open_panel
from hardware.wiring import Part
from web.manage.doctor import PASS_HEADER

log = logging.getLogger(__name__)

RUNNING_FILE = "running.json"
ANSWER_SECONDS = 45


class DoctorTarget(Protocol):
    def examine(self, deck: str | None) -> Checkup: ...

    def try_part(self, part: Part) -> Finding: ...

    def report(self) -> str: ...


class RunningTable(BaseModel):
    """How to reach a running table, which `companion serve` writes in the data folder.

    The pass is a token that opens only the doctor's routes, and only during this run.
    """

    format: Literal[1] = 1
    host: str
    port: int
    doctors_pass: str

    def examine(self, deck: str | None) -> Checkup:
        query = "" if deck is None else "?" + urlencode({"deck": deck})
        checkup = Checkup.model_validate(self._ask("GET", "/api/doctor" + query))
        checkup.findings.insert(
            0, Finding(gettext("Table"), "ok", gettext("It is running, so it was asked about its own parts."))
        )
        return checkup

    def try_part(self, part: Part) -> Finding:
        return Finding(**self._ask("POST", f"/api/doctor/{part}"))

    def report(self) -> str:
        return str(self._ask("GET", "/api/doctor/report?as=json")["report"])

    def _ask(self, method: str, path: str) -> Any:
        try:
            with closing(HTTPConnection(self.host, self.port, timeout=ANSWER_SECONDS)) as connection:
                connection.request(method, path, headers={PASS_HEADER: self.doctors_pass})
                answer = json.load(connection.getresponse())
        except (OSError, HTTPException, ValueError):
            raise BadInput(
                gettext("It is running, but does not answer: start it again, and read its log.")
            ) from None
        if "error" in answer:
            raise BadInput(answer["error"])
        return answer


@contextmanager
def doctor_access(data: Path, host: str, port: int) -> Iterator[str]:
    nearest = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    running = RunningTable(host=nearest, port=port, doctors_pass=secrets.token_hex())
    try:
        (data / RUNNING_FILE).unlink(missing_ok=True)
        write_whole(data / RUNNING_FILE, running.model_dump_json().encode(), mode=0o600)
    except OSError as error:  # the table starts on a full disk too
        log.warning("`companion doctor` will not reach this table: %s.", error.strerror)
    try:
        yield running.doctors_pass
    finally:
        with suppress(OSError):
            (data / RUNNING_FILE).unlink()


@contextmanager
def doctor_target(data: Path, camera: str, gpio: Gpio) -> Iterator[DoctorTarget]:
    """What to examine. It holds the folder's lock, so that a table cannot start and find its pins taken."""
    with ExitStack() as stack:
        try:
            if (data / LOCK).exists():  # looking leaves no file behind
                stack.enter_context(folder_lock(data))
        except Timeout:
            target: DoctorTarget = _running_from(data)
        else:
            target = stack.enter_context(_temporary_box(data.absolute(), camera, gpio)).doctor
        yield target


def _running_from(data: Path) -> RunningTable:
    try:
        return RunningTable.model_validate_json((data / RUNNING_FILE).read_bytes())
    except (OSError, ValueError):
        raise BadInput(
            gettext("It is running, but cannot be asked: open Menu, Doctor on its page.")
        ) from None


@contextmanager
def _temporary_box(data: Path, camera_name: str, gpio: Gpio) -> Iterator[Box]:
    """A box whose journal is in memory, so that the saved games are only ever read."""
    settings, decks = (
        load_settings(data).model_copy(update={"hosting": Hosting(sound=False)}),
        DeckCatalogue(data),
    )
    camera = choose_camera(camera_name, decks.paint)
    with ExitStack() as stack:
        with suppress(OSError):  # lgpio makes a pipe in the working folder, which may be someone else's
            stack.enter_context(chdir(stack.enter_context(TemporaryDirectory())))
        panel = stack.enter_context(open_panel(gpio, settings.wiring))
        journal = stack.enter_context(closing(Journal(None)))
        table = Table(journal, decks.with_id, time.monotonic, secrets.token_hex)
        with suppress(sqlite3.Error, Refused), read_journal(data) as reader:
            table.execute(Command.model_validate({"do": "seat", "players": ["Doctor"]}))
            table.execute(Command.model_validate({"do": "deck", "name": reader.state_in_play().deck}))
        yield stack.enter_context(
            run_box(table, camera, panel, decks, data, settings, camera_is_optional=camera_name == "auto")
        )
