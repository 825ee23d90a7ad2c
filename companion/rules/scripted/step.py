"""What every kind of step has: its schema, a check of how it is written, and a way to run.

To the rules a step's text is opaque: views name it by key. Names such as `who` and `keep` refer to answers.
"""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Protocol

from companion.rules.encounter import Result
from companion.rules.fields import CardId, Seat
from companion.rules.scene import Scene
from companion.rules.scripted.answers import Answers
from companion.rules.scripted.bookings import Booking
from companion.rules.scripted.known import Known
from companion.rules.scripted.prompts import Prompt
from companion.rules.written import Word, Written


class Runner(Protocol):
    """What a running step may do with its encounter."""

    answers: Answers
    role: CardId
    deeds: list[Booking]
    marks: dict[Seat, bool]

    @property
    def key(self) -> str:
        """Of the present step's text."""

    def wait_for(self, prompt: Prompt) -> None: ...

    def leave(self, to: str | None) -> None:
        """Go to that part, or with None to the next step."""

    def repeat(self, scene: Scene, part: str, players: list[Seat]) -> None: ...

    def finish(self, scene: Scene, result: Result) -> None: ...


class Step(Written):
    goto: Word | None = None
    """The part that follows this step, in place of the next step."""

    @abstractmethod
    def run(self, script: Runner, scene: Scene) -> None: ...

    def check(self, known: Known) -> Iterator[str]:
        """Each mistake in how it uses the answers that are known."""
        return iter(())

    def texts(self) -> dict[str, str]:
        """Each of its texts, by what that adds to the step's key."""
        return {}

    def keeps(self) -> Known:
        """The answers that later steps can use."""
        return {}

    def jumps(self) -> list[str]:
        """The parts that it may go to, not to come back."""
        return [self.goto] if self.goto else []

    @property
    def ends_its_part(self) -> bool:
        return self.goto is not None

    @property
    def tallied_answer(self) -> str | None:
        """The number, or yes or no, that an `each` adds up from this step."""
        return None
