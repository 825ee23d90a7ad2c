"""Where a restored deck gets another id on this box, its tables and its packs' links must follow."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

import tomlkit
from pydantic_core import to_json

from companion.packs.files import CARDS, Files
from companion.packs.schema import Pack
from companion.storage.deltas import is_delta
from companion.storage.journal_reader import json_object
from companion.storage.saved_tables import SavedMove, SavedTable
from companion.text.toml_errors import parse_toml


@dataclass
class NewIds:
    """Each maps an id in the backup to a different one on this box."""

    decks: dict[str, str] = field(default_factory=dict)
    editions: dict[str, str] = field(default_factory=dict)

    def in_files(self, files: Files) -> Files:
        with suppress(ValueError, RecursionError):  # a broken file comes back as it is
            links = parse_toml(files.get(CARDS, b"").decode("utf-8-sig"))
            if any(self._key(key) != key for key in links):
                moved = {self._key(key): link for key, link in links.items()}
                return {**files, CARDS: tomlkit.dumps(moved).encode()}
        return files

    def in_edition(self, pack: Pack) -> Pack:
        """An edition is a hash, so one with other links is another edition."""
        cards = {self._key(key): link for key, link in pack.cards.items()}
        if cards == pack.cards:
            return pack
        moved = Pack(**{name: getattr(pack, name) for name in Pack.model_fields} | {"cards": cards})
        self.editions[pack.edition] = moved.edition
        return moved

    def in_table(self, saved: SavedTable) -> SavedTable:
        return replace(saved, moves=lambda: map(self._in_move, saved.moves())) if self.decks else saved

    def _in_move(self, move: SavedMove) -> SavedMove:
        stored = json_object(move.state)
        fields = stored["~"] if is_delta(stored) else stored
        maps = {"deck": self.decks, "edition": self.editions}
        moved = {name: ids[fields[name]] for name, ids in maps.items() if str(fields.get(name)) in ids}
        fields.update(moved)
        return move._replace(state=to_json(stored).decode()) if moved else move

    def _key(self, key: str) -> str:
        moved = (new + key.removeprefix(old) for old, new in self.decks.items() if key.startswith(f"{old}/"))
        return next(moved, key)
