"""The journal's tables, and the migrations between its formats. Each state in it has its own version too."""

import sqlite3

JOURNAL = "journal.sqlite"
FORMAT = 2

UNFINISHED = -1
"""In place of `opened`, while a restore is writing the table."""
# Counters in `clocks` that are no clocks.
SEATED_ON = "seated on"
"""The date, as an ordinal, if the box knew it."""
OTHER_BOX = "other box"
"""Numbers the restore that brought the table from another box."""
PHONE, GIVEN, MOVED = "phone ", "given ", "moved "
"""Followed by a phone's key, its seat; followed by a seat, the round in which it was given to a phone."""

SCHEMA = f"""
BEGIN;
CREATE TABLE tables (id INTEGER PRIMARY KEY, secret TEXT NOT NULL, opened INTEGER NOT NULL);
CREATE TABLE names (table_id INTEGER, seat INTEGER, name TEXT NOT NULL, PRIMARY KEY (table_id, seat));
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    table_id INTEGER NOT NULL,
    command TEXT NOT NULL,
    draws TEXT NOT NULL,
    state TEXT NOT NULL,  -- whole, or a delta on that of the entry it follows; empty for an undo
    follows INTEGER,  -- the entry that stood before this one; none for a seating or an undo
    restores INTEGER  -- for an undo, the entry that stands again
);
CREATE INDEX entries_of_table ON entries (table_id, id);
CREATE TABLE clocks (table_id INTEGER, name TEXT, seconds_left REAL NOT NULL, PRIMARY KEY (table_id, name));
CREATE TABLE packs (edition TEXT PRIMARY KEY, pack TEXT NOT NULL);
CREATE TABLE receipts (id TEXT PRIMARY KEY) WITHOUT ROWID;
PRAGMA user_version = {FORMAT};
COMMIT;
"""
MIGRATIONS = {
    1: "",  # States gain versions and deltas, which format 1's reader would take for damage.
}
"""The SQL that takes a journal from each format to the next."""


def format_of(db: sqlite3.Connection) -> int:
    """0 for an empty file."""
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def bring_up_to_date(db: sqlite3.Connection) -> None:
    if format_of(db) == 0:
        db.executescript(SCHEMA)
    for old in range(format_of(db), FORMAT):
        db.executescript(f"BEGIN; {MIGRATIONS[old]} PRAGMA user_version = {old + 1}; COMMIT;")
