"""What a restore did."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal


@dataclass
class Report:
    added: Counter[Literal["deck", "pack", "saved table"]] = field(default_factory=Counter)
    already_here: int = 0
    notes: list[str] = field(default_factory=list)
