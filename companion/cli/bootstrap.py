"""Builds the box from its real parts."""

import fcntl
import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from companion.backup.recovery import opened
from companion.cli.cameras import choose_camera
from companion.cli.running_box import Box, running
from companion.decks.catalogue import DeckCatalogue
from companion.engine.table import Table
from companion.errors import BadInput
from companion.packs.store import PackStore
from companion.storage.journal import Journal
from companion.storage.settings import load_settings
from companion.text.words import builtin_words
from hardware.panel import Gpio, open_panel

LOCK = "lock"


@contextmanager
def open_box(data: Path, camera_name: str, gpio: Gpio) -> Iterator[Box]:
    # Whatever can be refused comes first, before anything is written.
    settings = load_settings(data)
    decks = DeckCatalogue(data)
    camera = choose_camera(camera_name, decks.paint)
    with ExitStack() as stack:
        stack.enter_context(_sole_use_of(data))
        panel = stack.enter_context(open_panel(gpio, settings.pins))

        def table_on(journal: Journal) -> Table:
            return Table(journal, builtin_words(), decks.named, time.monotonic, secrets.token_hex, panel.glow)

        table = stack.enter_context(opened(data, table_on))
        table.use_pack(PackStore(data).read(settings.pack).pack)
        yield stack.enter_context(running(table, camera, panel, decks, data, settings))


@contextmanager
def _sole_use_of(data: Path) -> Iterator[None]:
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (data / LOCK).open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BadInput(
                f"Another table is running from {data}: stop it, or choose another --data."
            ) from None
        yield
