"""What a move may touch besides its own game, and what a game may ask of the box."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from companion.rules.chance import Chance
from companion.rules.content import Content
from companion.rules.fields import CardId, Model, Seat
from companion.rules.party import Party


class Cue(StrEnum):
    """A public event for the beacon and the buzzer."""

    CARD_READ = "card read"
    WARNING = "warning"
    TIME_UP = "time up"
    BUILD_UP = "build-up"
    """The drum roll. A game gives it while a card is still face down; before an unveiling the box does."""
    UNVEIL_GUILTY = "unveil guilty"
    UNVEIL_INNOCENT = "unveil innocent"
    GUILTY = "guilty"
    INNOCENT = "innocent"
    """These two come at once, since the table has seen the card."""
    DEATH = "death"
    TOLL = "toll"
    ALARM = "alarm"
    CHIRP = "chirp"


class SlotTime(NamedTuple):
    left: float = 0
    used: float = 0


@dataclass
class Scene:
    party: Party
    chance: Chance
    elapsed: float = 0
    """Seconds that the clock has run, for a rule that reads a stopwatch."""
    content: Content = field(default_factory=Content)
    slot_time: SlotTime = field(default_factory=SlotTime)
    has_window: bool = False
    """Cards are read face down, so the box knows one before the table does."""
    cues: list[Cue] = field(default_factory=list)
    resumes_clock: bool = False
    """Set by a move after which play goes on, even if the clock was paused by hand."""
    calls_for_lantern: bool = False
    """Set by a move that has drawn roles which the players must now learn."""

    def cue(self, cue: Cue) -> None:
        self.cues.append(cue)

    def toll(self, times: int) -> None:
        self.cues += [Cue.TOLL] * times

    def turned_up(self, guilty: bool) -> None:
        """A card has told the box. If it told the table too, there is nothing to build up to."""
        if self.has_window:
            self.unveil(guilty)
        else:
            self.cue(Cue.GUILTY if guilty else Cue.INNOCENT)

    def await_a_verdict(self) -> None:
        """A card is about to be turned up. With a window the drum rolls later, once it is laid."""
        self.cues += [Cue.BUILD_UP] * (not self.has_window)

    def unveil(self, guilty: bool) -> None:
        """Run the build-up, during which the screens hold back whatever this move revealed."""
        self.cue(Cue.UNVEIL_GUILTY if guilty else Cue.UNVEIL_INNOCENT)


@dataclass(frozen=True)
class Countdown:
    """A clock that a game wants. It starts afresh when its name changes, and sends `expire` at zero."""

    name: str
    seconds: int
    warning: int = 10
    """The beacon blinks for this many last seconds."""
    warning_sounds: bool = True
    held: bool = False
    """Stopped by the rules, as during an accusation."""
    counts_up: bool = False
    """Shown as a stopwatch."""
    hidden: bool = False
    """No screen may show the time."""
    fixed: bool = False
    """A party with needs gets no longer."""


class Awaited(Model):
    """The cards that a game is waiting for, and the command that a camera or a picker sends with them."""

    do: str
    player: Seat | None = None
    count: int | None = None
    """So many at once, sent as `cards`. Without it one new card is sent as `card`."""
    secret: bool = False
    """Neither the camera's view nor the card's name may be shown."""
    face_down: bool = False
    """Nobody else may see it: it comes through a window, or from its holder as `own_card`."""
    suggests: bool = False
    """The camera only offers the card to the picker, because the command needs more than a card."""
    quiet: bool = False
    """Play goes on, and a card may come or not. No screen shows the tray, and other cards are ignored."""
    only: CardId | None = None
    but: list[CardId] = []

    def wanted(self, cards: Iterable[CardId]) -> list[CardId]:
        return [card for card in cards if self.only in (None, card) and card not in self.but]
