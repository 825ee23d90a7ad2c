"""A backup for the GM to download. It is streamed, never put on the disk, which may be full."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO

from companion.backup.archive import write_backup
from companion.decks.catalogue import DeckCatalogue
from companion.packs.store import PackStore
from companion.storage.journal_reader import read_journal


def download_backup(
    data: Path, decks: DeckCatalogue, packs: PackStore, *, with_secrets: bool
) -> Iterator[bytes]:
    """Games, decks and packs. The settings and the pairing stay behind, since they hold passwords."""

    def write(file: IO[bytes]) -> None:
        with file, write_backup(file) as backup:
            with read_journal(data) as journal:
                backup.games(journal, with_secrets=with_secrets)
            decks.notice_changes()
            backup.decks(decks.store, list(decks.taught))
            backup.packs(packs.readable(), packs.chosen)

    out, into = os.pipe()
    with ThreadPoolExecutor(1, "backup") as pool, os.fdopen(out, "rb") as pipe:
        written = pool.submit(write, os.fdopen(into, "wb"))
        yield from iter(lambda: pipe.read(2**16), b"")
        written.result()  # a fault breaks off the download, so that the browser says it failed
