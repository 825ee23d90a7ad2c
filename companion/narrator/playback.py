"""Keeps the Pi's speaker in step with the snapshots, on threads of its own."""

import itertools
import threading
from collections.abc import Callable, Iterator
from queue import SimpleQueue
from typing import Self

from companion.engine.signals import PATTERNS
from companion.engine.snapshot import Snapshot
from companion.narrator.library import Library, sound_of
from companion.narrator.speech import Speech
from companion.sound.mixer import Mixer
from companion.sound.samples import RATE, Samples, decoded
from hardware.speaker import Speaker

BLOCK = 1024
BLOCKS_THAT_PROVE_IT = 20
"""More than a speaker that does not play could take."""
RETRY_SECONDS = 3


class Playback:
    def __init__(
        self, speaker: Speaker, speech: Speech, library: Library, on_fault: Callable[[], None]
    ) -> None:
        self._speaker, self._speech, self._library, self._on_fault = speaker, speech, library, on_fault
        self._mixer = Mixer()
        self._snapshots: SimpleQueue[Snapshot | None] = SimpleQueue()
        self._cue_number = 0
        self._said: int | None = None
        self._wakeup, self._stopping = threading.Event(), threading.Event()

    def __enter__(self) -> Self:
        for work in self._follow_each, self._stream:
            threading.Thread(target=work, name="speaker", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._wakeup.set()
        self._snapshots.put(None)

    def follow(self, snapshot: Snapshot) -> None:
        self._snapshots.put(snapshot)

    def _follow_each(self) -> None:
        for snapshot in iter(self._snapshots.get, None):
            is_ours, pack = snapshot.output == "speaker", snapshot.chosen_pack
            self._mixer.volume = snapshot.hosting.gain
            self._say(snapshot, is_ours)
            cues = snapshot.cues if snapshot.cue_number != self._cue_number else ()
            self._cue_number, after = snapshot.cue_number, 0.0
            for cue in cues if is_ours and snapshot.hosting.sound else ():
                if (samples := self._library.sound(sound_of(cue), pack)) is not None:
                    self._mixer.play(samples, after)
                after += sum(beat.seconds for beat in PATTERNS[cue])
            loops = {name: self._library.sound(name, pack) for name in (snapshot.loops if is_ours else ())}
            self._mixer.loop({name: samples for name, samples in loops.items() if samples is not None})
            if is_ours:
                self._wakeup.set()

    def _say(self, snapshot: Snapshot, is_ours: bool) -> None:
        sentence = snapshot.narration if is_ours and snapshot.telling.seconds is not None else None
        if (number := sentence and snapshot.telling.number) != self._said:
            self._said = number
            wav = sentence and self._speech.wav_of(sentence.speech)
            self._mixer.speak(decoded(wav) if wav else None)

    def _stream(self) -> None:
        """The sound card is held only while there is something to play."""
        while self._wakeup.wait() and not self._stopping.is_set():
            self._wakeup.clear()
            if (card := self._speaker.card) and (first := self._mixer.block(BLOCK)) is not None:
                fault = self._speaker.play(card, self._blocks(first, card), RATE)
                if fault != self._speaker.fault:
                    self._speaker.fault = fault
                    self._on_fault()
                if fault:
                    self._stopping.wait(RETRY_SECONDS)
                    self._mixer.drop_what_is_late()
                self._wakeup.set()

    def _blocks(self, block: Samples | None, card: str) -> Iterator[Samples]:
        for count in itertools.count():
            if block is None or self._stopping.is_set() or self._speaker.card != card:
                return
            yield block
            if count == BLOCKS_THAT_PROVE_IT and self._speaker.fault:
                self._speaker.fault = None
                self._on_fault()
            block = self._mixer.block(BLOCK)
