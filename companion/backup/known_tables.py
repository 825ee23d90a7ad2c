"""Tells whether the box has a backup's table already, as it was then or played further."""

from collections import deque
from dataclasses import dataclass
from pathlib import Path

from companion.backup.games import likeness
from companion.storage.journal_reader import read_journal
from companion.storage.saved_tables import SavedMove, SavedTable, TableHead, read_table, uid_of


@dataclass(frozen=True)
class _Known:
    head: TableHead
    moves: int


class KnownTables:
    def __init__(self, data: Path) -> None:
        self._data = data
        self._known: dict[int, _Known] = {}
        self._matched: set[int] = set()
        """With no uid to go by, two tables may be alike, so each matches only one."""
        with read_journal(data) as journal:
            for number in journal.table_numbers():
                self._known[number] = _Known(read_table(journal, number).head, len(journal.trail(number)))

    def add(self, number: int) -> None:
        with read_journal(self._data) as journal:
            self._known[number] = _Known(read_table(journal, number).head, len(journal.trail(number)))
        self._matched.add(number)

    def has(self, saved: SavedTable) -> bool:
        head, (count, last) = saved.head, deque(enumerate(saved.moves(), start=1), maxlen=1)[0]
        uid = head.uid or (head.seed and uid_of(head.seed))
        for number, known in sorted(self._known.items(), key=lambda item: item[0] != head.number):
            if known.head.uid == uid:
                found = self._has_been_at(number, last) or (known.moves >= count and bool(head.seed))
            else:
                alike = not head.uid and number not in self._matched and known.head.names == head.names
                found = (
                    alike
                    and (number == head.number or known.moves == count)
                    and self._has_been_at(number, last)
                )
            if found:
                self._matched.add(number)
                return True
        return False

    def _has_been_at(self, number: int, move: SavedMove) -> bool:
        """Moves that were undone count too."""
        query = "SELECT command, draws, state FROM entries WHERE table_id = ? ORDER BY id DESC"
        with read_journal(self._data) as journal:
            return likeness(move) in (
                likeness(SavedMove(*row)) for row in journal.connection.execute(query, [number])
            )
