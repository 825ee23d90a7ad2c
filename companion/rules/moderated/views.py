"""What the table may see of a moderated game."""

from typing import Literal

from companion.rules.dealing import DealingView
from companion.rules.fields import CardId, Model, Record, Seat
from companion.rules.game import GameView
from companion.rules.moderated.night import Choice

Phase = Literal["cast", "deal", "ready", "night", "day", "vote", "shot", "over"]
NOBODY = "nobody"
"""The result if all are dead and no team has won."""


class Death(Record):
    player: Seat
    cause: Literal["night", "banished", "shot"]
    by: Seat | None = None


class Round(Model):
    """A night and the day after it."""

    choices: list[Choice] = []
    deaths: list[Death] = []


class Ending(Model):
    winners: list[Seat]
    rounds: list[Round]


class ModeratedView(GameView):
    phase: Phase
    own_words: tuple[str, ...]
    cast: dict[str, int]
    """With every role of the game."""
    cards: dict[str, list[CardId]]
    the_rest: str
    reveal: bool
    secret: bool = True
    dealing: DealingView | None
    living: list[Seat]
    shown: dict[Seat, str]
    """The roles that everyone knows."""
    night: int
    beat: str
    """Names each step of the night, and is new when the night is called again."""
    called: str | None
    resting: str | None
    """The role that has just been called."""
    news: list[Death]
    news_is_of: Literal["night", "day"] | None
    nominees: list[Seat]
    voted: list[Seat]
    votes: dict[Seat, Seat | None]
    """Once they have been counted."""
    shooter: Seat | None
    ending: Ending | None

    def moves_of(self, seat: Seat) -> dict[str, str | None]:
        if self.phase == "shot":
            return {"shoot": None} if seat == self.shooter else {}
        if seat not in self.living:
            return {}
        moves: dict[Phase, dict[str, str | None]] = {
            "night": {"choose": "player"},
            "day": {"nominate": None},
            "vote": {"vote_out": "player"},
        }
        return moves.get(self.phase, {})
