"""What the table is being asked just now. It names words by key, and tells nothing of the steps to come."""

from typing import Literal

from companion.rules.changes import Change
from companion.rules.fields import CardId, Model, Seat
from companion.rules.game import GameView
from companion.rules.party import Item
from companion.rules.scene import Countdown
from companion.rules.scripted.answers import Answers
from companion.rules.scripted.ballots import BallotView, Tally

Wants = Literal[
    "opening", "say", "ready", "clock", "card", "yes or no", "number", "player", "players", "option",
]  # fmt: skip


class Prompt(Model):
    wants: Wants
    key: str
    options: dict[str, str] = {}
    """Each option, and the key of its label."""
    players: list[Seat] = []
    """Who may be named, or whose turns are still to come."""
    most: int = 0
    """The highest number, or how many cards."""
    cards: list[CardId] = []
    """Turned so far."""
    draw: bool = True
    poll: bool = False
    barred: list[Seat] = []
    """Who has no vote in the poll."""
    tied: bool = False
    item: Item | None = None
    extra: int = 0
    """The votes or seconds that the item adds, here where its holder takes part."""
    clock: Literal["countdown", "stopwatch", "turns"] | None = None
    seconds: int = 0
    hidden: bool = False
    fixed: bool = False
    wait: bool = False
    """The narrator does not go on by itself."""

    def countdown(self, name: str, answers: Answers) -> Countdown | None:
        if self.wants != "clock":
            return None
        if self.clock == "stopwatch":
            return Countdown(name, self.seconds, 0, warning_sounds=False, counts_up=True, hidden=self.hidden)
        helped = self.item and (self.clock == "countdown" or self.players[:1] == answers.players[self.item])
        seconds = max(1, self.seconds + (self.extra if helped else 0))
        warning = 0 if self.hidden else min(10, seconds // 3)
        sounds = self.clock == "countdown" and not self.hidden
        return Countdown(name, seconds, warning, warning_sounds=sounds, hidden=self.hidden, fixed=self.fixed)


class TaleView(GameView):
    encounter: str
    card: CardId
    moves: int
    prompt: Prompt | None
    outcome: str | None
    answers: Answers
    just_turned: str | None
    """The answer that holds the cards of the step before."""
    has_secret: bool
    just_marked: bool
    changes: list[Change]
    ballot: BallotView | None
    tallies: list[Tally]
    """Of the ballot that has just been counted."""

    def moves_of(self, seat: Seat) -> dict[str, str | None]:
        if self.prompt and self.prompt.tied and [seat] == self.answers.players["reader"]:
            return {"answer": None}
        return {"cast": "player"} if self.ballot and seat in self.ballot.waiting else {}
