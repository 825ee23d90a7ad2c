"""A backup for the GM to carry away. It is never put on the disk, which may be full."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import IO

from companion.backup.archive import packing
from companion.backup.recovery import JOURNAL
from companion.cli.running_box import Box
from companion.packs.store import PackStore
from companion.storage.saved_tables import reading


def backup_of(box: Box, *, with_secrets: bool) -> Iterator[bytes]:
    """Games, decks and packs. The settings and the pairing stay behind, since they hold passwords."""
    out, into = os.pipe()
    with ThreadPoolExecutor(1, "backup") as packer, os.fdopen(out, "rb") as pipe:
        packed = packer.submit(_pack, box, os.fdopen(into, "wb"), with_secrets)
        yield from iter(lambda: pipe.read(2**16), b"")
        packed.result()  # a fault breaks off the download, so that the browser says it failed


def _pack(box: Box, file: IO[bytes], with_secrets: bool) -> None:
    packs = PackStore(box.data)
    with file, packing(file) as backup:
        with reading(box.data / JOURNAL) as db:
            backup.games(db, with_secrets=with_secrets)
        box.decks.notice_changes()
        backup.decks(box.decks.store, list(box.decks.taught))
        backup.packs(packs.readable(), packs.chosen)
