"""How far the telling of a moment has got.

It is paced by each sentence's length, whether or not anything listens. With the narrator off it still turns
the display's paragraphs. It is not journalled: after a restart or an undo the table is silent until it asks
to hear it again.
"""

from dataclasses import dataclass, replace
from typing import Protocol, Self

from companion.engine.script import Script, Sentence

CHARACTERS_A_SECOND = 14
BREATH, BETWEEN_PARAGRAPHS = 0.3, 0.8
PATIENCE = 4.0
"""The longest that a sentence waits for its voice."""


class Voice(Protocol):
    """Its methods never wait."""

    @property
    def is_ready(self) -> bool:
        """Whether it can be expected to say anything."""

    def seconds_of(self, speech: str) -> float | None:
        """None until it has been made."""


class NoVoice:
    is_ready = False

    def seconds_of(self, speech: str) -> None:
        return None


@dataclass(frozen=True)
class Telling:
    scene: object = None
    sentences: tuple[Sentence, ...] = ()
    told: frozenset[Sentence] = frozenset()
    current: Sentence | None = None
    since: float = 0
    """When the current sentence began, or else when the last one ended."""
    seconds: float | None = None
    """The length of its recording, once there is one."""
    number: int = 0
    """Grows with each sentence that is begun."""
    paused: bool = False
    stays: bool = False
    """It does not take the moment's next step."""

    @property
    def upcoming(self) -> list[Sentence]:
        """From the current one on."""
        return [sentence for sentence in self.sentences if sentence not in self.told]

    def following(self, scene: object, script: Script, now: float, silently: bool = False) -> Self:
        sentences = tuple(script.sentences)
        if silently:
            return replace(
                self, scene=scene, sentences=sentences, told=frozenset(sentences), stays=True
            )._next(now)
        if scene != self.scene:
            return replace(self, scene=scene, sentences=sentences, told=frozenset(), stays=False)._next(now)
        if sentences == self.sentences:
            return self
        changed = replace(self, sentences=sentences, stays=False)
        return changed if self.current in sentences else changed._next(now)

    def overtaken(self, script: Script, now: float) -> Self:
        """The table has moved within the moment, and so has got past what it was being shown."""
        if tuple(script.sentences) == self.sentences:
            return self
        return replace(self, told=frozenset(self.sentences))._next(now)

    def at(self, now: float, voice: Voice) -> Self:
        if self.current is None or self.paused:
            return self
        if self.seconds is None and (seconds := voice.seconds_of(self.current.speech)) is not None:
            return replace(self, seconds=seconds, since=now)
        length = self.seconds
        if length is None:
            length = len(self.current.speech) / CHARACTERS_A_SECOND + BREATH + PATIENCE * voice.is_ready
        goes_on = any(one.paragraph == self.current.paragraph for one in self.upcoming if one != self.current)
        if now < self.since + length + (BREATH if goes_on else BETWEEN_PARAGRAPHS):
            return self
        return replace(self, told=self.told | {self.current})._next(now).at(now, voice)

    def has_waited(self, seconds: float, now: float) -> bool:
        """Whether all has been said, so long ago."""
        return self.current is None and not (self.paused or self.stays) and now >= self.since + seconds

    def skipped(self, now: float) -> Self:
        """On to the next paragraph."""
        return replace(self, told=self.told | self._paragraph(), paused=False)._next(now)

    def repeated(self, now: float) -> Self:
        """This paragraph again; or if all has been said, all of it."""
        told = self.told - self._paragraph() if self.current else frozenset()
        return replace(self, told=told, paused=False, stays=False)._next(now)

    def with_pause(self, paused: bool, now: float) -> Self:
        return replace(self, paused=paused)._next(now) if paused != self.paused else self

    def _paragraph(self) -> frozenset[Sentence]:
        return frozenset(
            one for one in self.sentences if self.current and one.paragraph == self.current.paragraph
        )

    def _next(self, now: float) -> Self:
        current = next(iter(self.upcoming), None)
        return replace(self, current=current, since=now, seconds=None, number=self.number + 1)
