"""One line of the doctor's report."""

from dataclasses import dataclass
from typing import Literal

Verdict = Literal["ok", "note", "fault"]


@dataclass(frozen=True)
class Finding:
    topic: str
    verdict: Verdict
    text: str
    """A fault's text ends with how to fix it."""
