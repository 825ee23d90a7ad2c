"""What is kept in the data folder: games, decks and packs."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from companion.backup.recovery import traces_of_games, unsettled
from companion.backup.scheduler import backups_in
from companion.doctor.finding import Finding
from companion.errors import BadInput
from companion.packs.store import PackStore
from companion.storage.integrity import is_corrupt, require_sound_journal
from companion.storage.journal_reader import read_journal
from companion.storage.schema import FORMAT, format_of

GAMES = "Saved games"


def check_the_stores(data: Path, storage_fault: str | None, deck_faults: list[str]) -> Iterator[Finding]:
    if storage_fault:
        yield Finding(GAMES, "fault", f"{storage_fault} Make room on the disk, and make the move again.")
    yield check_the_journal(data)
    for folder in unsettled(data):
        yield Finding(GAMES, "fault", f"Damaged ones were set aside in {folder}: restore them under Backups.")
    yield from (Finding("Decks", "fault", f"{fault} For damage, restore a backup.") for fault in deck_faults)
    try:
        packs = PackStore(data)
        for fault in packs.read(packs.chosen).faults[:1]:
            yield Finding("Pack", "fault", f"The built-in pack is played until this is mended: {fault}")
    except BadInput as error:
        yield Finding("Settings", "fault", str(error))


def check_the_journal(data: Path) -> Finding:
    if not traces_of_games(data):
        return Finding(GAMES, "ok", "There are none yet.")
    try:
        with read_journal(data) as journal:
            if format_of(journal.connection) > FORMAT:
                return Finding(GAMES, "fault", "They are from a newer Table Companion: upgrade this one.")
            require_sound_journal(journal.connection)
            tables, backups = len(journal.table_numbers()), len(backups_in(data))
    except sqlite3.Error as error:
        if not is_corrupt(error):
            return Finding(GAMES, "fault", f"They cannot be read ({error}): check the disk and its room.")
        mend = "a running table sets aside what is left, and offers the last good backup under Backups"
        return Finding(GAMES, "fault", f"Their file is damaged or gone: {mend}.")
    return Finding(GAMES, "ok", f"Sound. Tables: {tables}. Automatic backups: {backups}.")
