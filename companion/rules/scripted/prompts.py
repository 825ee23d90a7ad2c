"""What the table is being asked just now. It names words by key, and tells nothing of the steps to come."""

from typing import Literal

from companion.rules.changes import Change
from companion.rules.content import SUITS
from companion.rules.fields import CardId, Model, Seat
from companion.rules.game import GameView
from companion.rules.party import Item
from companion.rules.scene import Countdown
from companion.rules.scripted.answers import Answers
from companion.rules.scripted.steps import Ask, Card, Clock, Poll, Say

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
    tied: bool = False
    item: Item | None = None
    extra: int = 0
    """The votes or seconds that the item adds, here where its holder takes part."""
    clock: Literal["countdown", "stopwatch", "turns"] | None = None
    seconds: int = 0
    hidden: bool = False

    def countdown(self, name: str, answers: Answers) -> Countdown | None:
        if self.wants != "clock":
            return None
        if self.clock == "stopwatch":
            return Countdown(name, self.seconds, warning=0, warning_sounds=False, counts_up=True)
        helped = self.item and (self.clock == "countdown" or self.players[:1] == answers.players[self.item])
        seconds = max(1, self.seconds + (self.extra if helped else 0))
        warning = 0 if self.hidden else min(10, seconds // 3)
        return Countdown(name, seconds, warning, warning_sounds=self.clock == "countdown" and not self.hidden)


class TaleView(GameView):
    encounter: str
    card: CardId
    moves: int
    prompt: Prompt | None
    outcome: str | None
    answers: Answers
    just_turned: str | None
    """The answer that holds the cards of the step before."""
    changes: list[Change]


def prompt_for(step: Say | Clock | Poll | Ask | Card, key: str, answers: Answers) -> Prompt:
    match step:
        case Say():
            return Prompt(wants="say", key=key)
        case Card():
            return Prompt(wants="card", key=key, most=step.count, draw=step.draw)
        case Clock():
            return _clock(step, key, answers)
        case Poll():
            helped = step.item and answers.players[step.item]
            return _choice(step, key, answers).model_copy(
                update={"poll": True, "item": step.item if helped else None, "extra": step.extra}
            )
    match step.for_:
        case "suit":
            return Prompt(wants="option", key=key, options={suit: f"suits.{suit}" for suit in SUITS})
        case "option" | "player":
            return _choice(step, key, answers)
        case "players":
            return Prompt(wants="players", key=key, players=answers.among(step.among, step.but))
    return Prompt(wants=step.for_, key=key, most=step.most)


def _choice(step: Poll | Ask, key: str, answers: Answers) -> Prompt:
    if step.options:
        return Prompt(wants="option", key=key, options={one: f"{key}.options.{one}" for one in step.options})
    return Prompt(wants="player", key=key, players=answers.among(step.among, step.but))


def _clock(step: Clock, key: str, answers: Answers) -> Prompt:
    timed = answers.among(step.who)
    helped = step.item and set(answers.players[step.item]) & set(timed)
    return Prompt(
        wants="ready",
        key=key,
        players=timed * step.laps if step.kind == "turns" else [],
        item=step.item if helped else None,
        extra=step.extra if helped else 0,
        clock=step.kind,
        seconds=step.seconds,
        hidden=step.hidden,
    )
