"""The steps that draw lots: lot, secret and reveal."""

from collections.abc import Iterator

from pydantic import Field

from companion.rules.scene import Scene
from companion.rules.scripted.known import Known, misuse_of
from companion.rules.scripted.step import Runner, Step
from companion.rules.scripted.table_steps import Options
from companion.rules.written import Word
from companion.text.translation import gettext


class AmongPlayers(Step):
    among: Word = "everyone"
    but: Word | None = None

    def check(self, known: Known) -> Iterator[str]:
        for name in self.among, self.but:
            yield from misuse_of(name, known, "players")


class Lot(AmongPlayers):
    """The box picks one of the options, or with none, a player."""

    keep: Word = Field(alias="lot")
    options: Options | None = None

    def run(self, script: Runner, scene: Scene) -> None:
        answers, purpose = script.answers, f"lot {script.key} {script.answers.players.get('traveller')}"
        answers.forget(self.keep)
        if self.options:
            answers.words[self.keep] = f"{script.key}.options.{scene.chance.pick(purpose, [*self.options])}"
        else:
            answers.players[self.keep] = scene.chance.shuffled(purpose, answers.among(self.among, self.but))[
                :1
            ]
        script.leave(self.goto)

    def texts(self) -> dict[str, str]:
        return {f".options.{one}": label for one, label in (self.options or {}).items()}

    def keeps(self) -> Known:
        return {self.keep: tuple(self.options) if self.options else "players"}


class Secret(AmongPlayers):
    """The box marks one player. Each is told by lantern, tablet or phone whether it is they."""

    keep: Word = Field(alias="secret")

    def run(self, script: Runner, scene: Scene) -> None:
        suspects = script.answers.among(self.among, self.but)
        marked = scene.chance.shuffled(f"secret {script.key}", suspects)[:1]
        script.marks = {seat: seat in marked for seat in suspects}
        scene.calls_for_lantern = bool(suspects)
        script.leave(self.goto)

    def check(self, known: Known) -> Iterator[str]:
        yield from super().check(known)
        if "secret" in known.values() or "traveller" in known:
            yield gettext("there can be one secret at a time, outside any `each`: move it after the `reveal`")

    def keeps(self) -> Known:
        return {self.keep: "secret"}


class Reveal(Step):
    name: Word = Field(alias="reveal")

    def run(self, script: Runner, scene: Scene) -> None:
        script.answers.players[self.name] = [seat for seat, marked in script.marks.items() if marked]
        script.marks = {}
        scene.unveil(guilty=True)
        script.leave(self.goto)

    def check(self, known: Known) -> Iterator[str]:
        if "traveller" in known:
            yield gettext("a secret is revealed once: move this after the `each`")
        yield from misuse_of(self.name, known, "secret")

    def keeps(self) -> Known:
        return {self.name: "players"}
