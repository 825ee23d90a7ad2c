"""Tells whether the box has a backup's table already, as it was then or played further."""

from collections import deque
from pathlib import Path
from typing import NamedTuple

from companion.backup.games import likeness
from companion.storage.journal_reader import JournalReader, read_journal
from companion.storage.saved_tables import SavedTable, TableHead, move_at, read_head, uid_of


class _Known(NamedTuple):
    head: TableHead
    trail: list[int]


class KnownTables:
    def __init__(self, data: Path) -> None:
        self._data = data
        self._matched: set[int] = set()
        """With no uid to go by, two tables may be alike, so each matches only one."""
        with read_journal(data) as journal:
            self._known = {number: _known(journal, number) for number in journal.table_numbers()}

    def add(self, number: int) -> None:
        with read_journal(self._data) as journal:
            self._known[number] = _known(journal, number)
        self._matched.add(number)

    def has(self, saved: SavedTable) -> bool:
        """Not if its last move has been undone here: only the backup then has that game."""
        head, (count, last) = saved.head, deque(enumerate(saved.moves(), start=1), maxlen=1)[0]
        with read_journal(self._data) as journal:
            for number, known in sorted(self._known.items(), key=lambda item: item[0] != head.number):
                may_be_it = len(known.trail) >= count and self._may_be(known, head, count)
                if may_be_it and likeness(move_at(journal, known.trail[count - 1])) == likeness(last):
                    self._matched.add(number)
                    return True
        return False

    def _may_be(self, known: _Known, head: TableHead, moves: int) -> bool:
        if known.head.uid == (head.uid or (head.seed and uid_of(head.seed))):
            return True
        if head.uid or known.head.number in self._matched or known.head.names != head.names:
            return False
        return known.head.number == head.number or len(known.trail) == moves


def _known(journal: JournalReader, number: int) -> _Known:
    return _Known(read_head(journal, number), journal.trail(number))
