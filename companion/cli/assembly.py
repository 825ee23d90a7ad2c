"""Builds the box from its real parts."""

import fcntl
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import numpy as np

from companion.cli.cameras import choose_camera
from companion.content.art.ordinary import ordinary_picture
from companion.content.builtin_decks import builtin_deck
from companion.content.standard import STANDARD
from companion.content.words import builtin_words
from companion.errors import BadInput
from companion.table.box import Box, running
from companion.table.journal import Journal
from companion.table.settings import load_settings
from companion.table.table import Table
from companion.table.teaching import reader_for
from companion.vision.sighting import Picture
from hardware.panel import Gpio, open_panel

JOURNAL = "journal.sqlite"
CARD_HEIGHT = 420


@contextmanager
def open_box(data: Path, camera_name: str, gpio: Gpio) -> Iterator[Box]:
    # Whatever can be refused comes first, before anything is written.
    settings = load_settings(data)
    camera = choose_camera(camera_name, _paint)
    with ExitStack() as stack:
        stack.enter_context(_sole_use_of(data))
        panel = stack.enter_context(open_panel(gpio, settings.pins))
        try:
            journal = stack.enter_context(closing(Journal(data / JOURNAL)))
            table = Table(
                journal, builtin_words(), builtin_deck, time.monotonic, secrets.token_hex, panel.glow
            )
        except sqlite3.Error as error:
            raise BadInput(f"{data / JOURNAL} cannot be opened: {error}.") from None
        reader = reader_for(STANDARD.name, data)
        yield stack.enter_context(running(table, camera, reader, panel, _paint, data, settings))


@contextmanager
def _sole_use_of(data: Path) -> Iterator[None]:
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (data / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BadInput(
                f"Another table is running from {data}: stop it, or choose another --data."
            ) from None
        yield


def _paint(card: str) -> Picture:
    return np.asarray(ordinary_picture(card, CARD_HEIGHT).convert("RGB"))[..., ::-1].copy()
