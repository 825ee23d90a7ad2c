"""Finds its way through an encounter's steps, as far as the next one that needs the table."""

from companion.rules.encounter import Encounter, Result
from companion.rules.fields import Model, Seat
from companion.rules.scene import Scene
from companion.rules.scripted.answers import Answers
from companion.rules.scripted.deeds import Deed
from companion.rules.scripted.prompts import Prompt, prompt_for
from companion.rules.scripted.steps import (
    START,
    AnyStep,
    Ask,
    Card,
    Clock,
    Each,
    Effect,
    If,
    Poll,
    Say,
    key_of,
    tallied,
    tally_name,
)


class Place(Model):
    part: str = START
    index: int = 0


class Round(Model):
    """An `each` under way."""

    began: Place
    part: str
    waiting: list[Seat]
    tallies: dict[str, dict[Seat, int]] = {}


class Scripted(Encounter):
    """A checked pack has no loops or dead ends, so every way through reaches an outcome."""

    encounter: str
    answers: Answers
    prompt: Prompt | None
    place: Place = Place()
    round: Round | None = None
    deeds: list[Deed] = []
    outcome: str | None = None
    moves: int = 0
    just_turned: str | None = None

    def step(self, scene: Scene) -> AnyStep:
        return scene.content.scripts[self.encounter][self.place.part][self.place.index]

    def go_on(self, scene: Scene) -> None:
        """The step in hand is done."""
        step = self.step(scene)
        self.just_turned = step.keep if isinstance(step, Card) else None
        self._tally(step)
        self._leave(step.goto)
        self.run(scene)

    def run(self, scene: Scene) -> None:
        self.prompt = None
        self.moves += 1
        while not (self.prompt or self.over):
            if self.place.index == len(scene.content.scripts[self.encounter][self.place.part]):
                self._next_traveller(scene)
            else:
                self._take(scene, self.step(scene))

    def _take(self, scene: Scene, step: AnyStep) -> None:
        key = key_of(self.encounter, self.place.part, self.place.index)
        match step:
            case If():
                self._leave(
                    (step.then if self.answers.satisfy(step, scene.party) else step.else_) or step.goto
                )
            case Effect():
                self.deeds += self._deeds_of(step)
                self._leave(step.goto)
            case Each():
                waiting = self.answers.among(step.who, step.but)
                self.round = Round(began=self.place, part=step.part, waiting=waiting)
                self._next_traveller(scene)
            case Say(result=str(result)):
                self.outcome = key
                self.end(scene, result)
            case _:
                self._ask(step, prompt_for(step, key, self.answers))

    def _ask(self, step: Say | Clock | Poll | Ask | Card, prompt: Prompt) -> None:
        """A question about nobody answers itself."""
        if prompt.players or not (prompt.wants in ("player", "players") or prompt.clock == "turns"):
            self.prompt = prompt
            return
        if not isinstance(step, Say) and step.keep:
            self.answers.forget(step.keep)
            self.answers.players[step.keep] = []
        self._leave(step.goto)

    def _leave(self, to: str | None) -> None:
        self.place = Place(part=to) if to else Place(part=self.place.part, index=self.place.index + 1)

    def _next_traveller(self, scene: Scene) -> None:
        assert self.round, "only an `each` may run off the end of a part"
        if self.round.waiting:
            traveller = self.round.waiting.pop(0)
            neighbour = self.seats[(self.seats.index(traveller) + 1) % len(self.seats)]
            self.answers.players |= {"traveller": [traveller], "neighbour": [neighbour]}
            self.place = Place(part=self.round.part)
            return
        for name in tallied(scene.content.scripts[self.encounter], self.round.part):
            self.answers.keep_tally(name, self.round.tallies.get(name, {}))
        self.place, self.round = self.round.began, None
        self._leave(self.step(scene).goto)

    def _tally(self, step: AnyStep) -> None:
        if self.round and (name := tally_name(step)):
            (traveller,) = self.answers.players["traveller"]
            self.round.tallies.setdefault(name, {})[traveller] = self.answers.numbers[name]

    def _deeds_of(self, effect: Effect) -> list[Deed]:
        card = self.answers.cards[effect.using][0] if effect.using else self.role
        if effect.who is None:
            return [Deed(does="curse", card=card)]
        to = next(iter(self.answers.players[effect.to]), None) if effect.to else None
        return [
            Deed(does=effect.does, card=card, what=effect.what, player=player, to=to)
            for player in self.answers.among(effect.who, effect.but)
        ]

    def reward(self, scene: Scene, result: Result, winner: Seat | None, culprit: Seat | None) -> None:
        self.prompt = None
        for deed in self.deeds:
            deed.content(scene)
