"""Finds its way through an encounter's steps, as far as the next one that needs the table."""

from companion.rules.encounter import Encounter, Result
from companion.rules.fields import Model, Seat
from companion.rules.scene import Scene
from companion.rules.scripted.answers import Answers
from companion.rules.scripted.ballots import Ballot
from companion.rules.scripted.bookings import Booking
from companion.rules.scripted.box_steps import Each
from companion.rules.scripted.prompts import Prompt
from companion.rules.scripted.step import Step
from companion.rules.scripted.steps import START, Parts, key_of, tallied
from companion.rules.scripted.table_steps import Ask, Card

MAX_FINGERS = 30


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
    deeds: list[Booking] = []
    marks: dict[Seat, bool] = {}
    """Whether each suspect is the one whom a `secret` marked. It is the only secret of an encounter."""
    outcome: str | None = None
    moves: int = 0
    just_turned: str | None = None

    @property
    def key(self) -> str:
        return key_of(self.encounter, self.place.part, self.place.index)

    def step(self, scene: Scene) -> Step:
        return self._parts(scene)[self.place.part][self.place.index]

    def go_on(self, scene: Scene) -> None:
        """The table has answered the present step."""
        step = self.step(scene)
        self.just_turned = step.keep if isinstance(step, Card) else None
        if self.round and (name := step.tallied_answer):
            (traveller,) = self.answers.players["traveller"]
            self.round.tallies.setdefault(name, {})[traveller] = self.answers.numbers[name]
        self.leave(step.goto)
        self.run(scene)

    def run(self, scene: Scene) -> None:
        self.prompt = None
        self.moves += 1
        while not (self.prompt or self.over):
            if self.place.index == len(self._parts(scene)[self.place.part]):
                self._next_traveller(scene)
            else:
                self._take(scene, self.step(scene))

    def fingers_wanted(self, scene: Scene) -> Ballot | None:
        """If each traveller is being asked for a number and nothing else, or will be after this page."""
        if self.prompt is None:
            return None
        parts = self._parts(scene)
        following = next(iter(parts[self.place.part][self.place.index + 1 :]), None)
        if self.round:
            part, voters = self.round.part, self.answers.players["traveller"] + self.round.waiting
        elif self.prompt.wants == "say" and isinstance(following, Each) and not self.step(scene).goto:
            part, voters = following.part, self.answers.among(following.who, following.but)
        else:
            return None
        asked = parts[part][0]
        if (
            parts[part][1:]
            or not isinstance(asked, Ask)
            or asked.for_ != "number"
            or asked.most > MAX_FINGERS
        ):
            return None
        return Ballot(number=self.moves, voters=voters, most=asked.most)

    def _take(self, scene: Scene, step: Step) -> None:
        step.run(self, scene)

    def wait_for(self, prompt: Prompt) -> None:
        self.prompt = prompt

    def leave(self, to: str | None) -> None:
        self.place = Place(part=to) if to else Place(part=self.place.part, index=self.place.index + 1)

    def repeat(self, scene: Scene, part: str, players: list[Seat]) -> None:
        self.round = Round(began=self.place, part=part, waiting=players)
        self._next_traveller(scene)

    def finish(self, scene: Scene, result: Result) -> None:
        self.outcome = self.key
        self.end(scene, result)

    def _next_traveller(self, scene: Scene) -> None:
        assert self.round, "only an `each` may run off the end of a part"
        if self.round.waiting:
            traveller = self.round.waiting.pop(0)
            neighbour = self.seats[(self.seats.index(traveller) + 1) % len(self.seats)]
            self.answers.players |= {"traveller": [traveller], "neighbour": [neighbour]}
            self.place = Place(part=self.round.part)
            return
        for name in tallied(self._parts(scene), self.round.part):
            self.answers.keep_tally(name, self.round.tallies.get(name, {}))
        self.place, self.round = self.round.began, None
        self.leave(self.step(scene).goto)

    def _parts(self, scene: Scene) -> Parts:
        parts: Parts = scene.content.scripts[self.encounter]
        return parts

    def reward(self, scene: Scene, result: Result, winner: Seat | None, culprit: Seat | None) -> None:
        self.prompt = None
        for booking in self.deeds:
            booking.book(scene)
