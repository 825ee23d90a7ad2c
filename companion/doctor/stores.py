"""What is kept in the data folder: games, decks and packs."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from companion.backup.recovery import awaiting_restore, journal_files
from companion.backup.scheduler import backups_in
from companion.doctor.finding import Finding, Verdict
from companion.engine.position import Position
from companion.packs.store import PackStore
from companion.rules.versions import CannotOpen
from companion.storage.integrity import is_corrupt, require_sound_journal
from companion.storage.journal_reader import read_journal
from companion.storage.schema import FORMAT, format_of
from companion.storage.settings import usable_settings
from companion.text.translation import gettext


def _about_games(verdict: Verdict, text: str) -> Finding:
    return Finding(gettext("Saved games"), verdict, text)


def check_the_stores(data: Path, storage_fault: str | None, deck_faults: list[str]) -> Iterator[Finding]:
    if storage_fault:
        yield _about_games(
            "fault", gettext("%(fault)s Make room on the disk, and make the move again.", fault=storage_fault)
        )
    yield check_the_journal(data)
    for folder in awaiting_restore(data):
        yield _about_games(
            "fault",
            gettext("Damaged ones were set aside in %(folder)s: restore them under Backups.", folder=folder),
        )
    for fault in deck_faults:
        yield Finding(
            gettext("Decks"), "fault", gettext("%(fault)s For damage, restore a backup.", fault=fault)
        )
    packs = PackStore(data)
    for fault in packs.read(packs.chosen).faults[:1]:
        text = gettext("The built-in pack is played until this is fixed: %(fault)s", fault=fault)
        yield Finding(gettext("Pack"), "fault", text)
    if faults := usable_settings(data).faults:
        yield Finding(gettext("Settings"), "fault", " ".join(faults))


def check_the_journal(data: Path) -> Finding:
    if not journal_files(data):
        return _about_games("ok", gettext("There are none yet."))
    try:
        with read_journal(data) as journal:
            if format_of(journal.connection) > FORMAT:
                return _about_games(
                    "fault", gettext("They are from a newer Table Companion: upgrade this one.")
                )
            require_sound_journal(journal.connection)
            tables, backups = len(journal.table_numbers()), len(backups_in(data))
            for table in journal.tables(most=1):
                Position.saved(journal, table)
    except CannotOpen as reason:
        return _about_games("note", gettext("The last table cannot be opened: %(reason)s.", reason=reason))
    except sqlite3.Error as error:
        if not is_corrupt(error):
            return _about_games(
                "fault", gettext("They cannot be read (%(cause)s): check the disk and its room.", cause=error)
            )
        text = gettext(
            "Their file is damaged or gone: a running table sets aside what is left, "
            "and offers the last good backup under Backups."
        )
        return _about_games("fault", text)
    return _about_games(
        "ok",
        gettext("Sound. Tables: %(tables)s. Automatic backups: %(backups)s.", tables=tables, backups=backups),
    )
