"""Makes the narrator's sentences on its own thread: the one that is due, those to come, then openings."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Protocol, Self

from companion.engine.snapshot import Snapshot
from companion.errors import BadInput
from companion.narrator.cache import SpeechCache
from companion.narrator.piper import Piper
from companion.narrator.voices import require_piper, voice_in
from companion.sound.samples import Samples, as_wav
from companion.text.sentences import for_speaking, paragraphs_of
from companion.text.translation import gettext, language
from companion.text.words import BLANK

log = logging.getLogger(__name__)

FOLDER = "speech"
LOOK_AHEAD = 12
LOOK_SECONDS = 3.0
"""How soon a voice that has just been installed is noticed."""
RETRY_SECONDS = 60.0
NEVER_SAID = (".rules", ".rulings", ".credit", ".blurb", ".title", ".stop", ".yes", ".no")


class Synthesiser(Protocol):
    def say(self, speech: str) -> Samples: ...

    def interrupt(self) -> None: ...

    def close(self) -> None: ...


def start_piper(model: Path) -> Synthesiser:
    require_piper()
    return Piper(model)


class Speech:
    """It is told only what is public already, or is in the pack for anyone to read."""

    def __init__(
        self, data: Path, on_change: Callable[[], None], start: Callable[[Path], Synthesiser] = start_piper
    ) -> None:
        self.fault: str | None = None
        self._data, self._on_change, self._start = data, on_change, start
        self._model: Path | None = None
        self._cache: SpeechCache | None = None
        self._synthesiser: Synthesiser | None = None
        self._retry_at = 0.0
        self._language = language().code
        self._snapshot: Snapshot | None = None
        self._texts: Mapping[str, str] = {}
        self._openings: Iterator[str] = iter(())
        self._wakeup, self._stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="speech", daemon=True)
        self._look_for_a_voice()

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._wakeup.set()
        if synthesiser := self._synthesiser:
            synthesiser.interrupt()
        self._thread.join(LOOK_SECONDS)

    @property
    def is_ready(self) -> bool:
        return self._cache is not None and self.fault is None and self._language == language().code

    def seconds_of(self, speech: str) -> float | None:
        return self._cache.seconds_of(speech) if self._cache and self.is_ready else None

    def wav_of(self, speech: str) -> bytes | None:
        return self._cache.wav_of(speech) if self._cache else None

    def follow(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        if snapshot.hosting.narrator or self._synthesiser:
            self._wakeup.set()

    def _run(self) -> None:
        while not self._stopping.is_set():
            self._wakeup.clear()
            if self._language != language().code:
                self._look_for_a_voice()
                self._on_change()
            if not self._make_one():
                self._wakeup.wait(LOOK_SECONDS)
                if self._look_for_a_voice():
                    self._on_change()
        self._rest()

    def _look_for_a_voice(self) -> bool:
        """Returns whether it has changed."""
        if (model := voice_in(self._data, code := language().code)) == self._model:
            self._language = code
            return False
        self._rest()
        self._model, self._texts, self.fault, self._retry_at = model, {}, None, 0
        self._cache = SpeechCache(self._data / FOLDER, model.stem) if model else None
        self._language = code
        return True

    def _make_one(self) -> bool:
        snapshot, model, cache, fault = self._snapshot, self._model, self._cache, self.fault
        if (
            not (snapshot and snapshot.hosting.narrator and model and cache)
            or time.monotonic() < self._retry_at
        ):
            self._rest()
            return False
        try:
            self._synthesiser = self._synthesiser or self._start(model)
            if not (wanted := self._most_wanted(snapshot, cache) or (fault and (gettext("Ready."), True))):
                return False
            cache.keep(wanted[0], as_wav(self._synthesiser.say(wanted[0])), private=wanted[1])
            self.fault = None
        except (BadInput, OSError) as error:
            self.fault, self._retry_at = str(error), time.monotonic() + RETRY_SECONDS
        if self.fault != fault and not self._stopping.is_set():
            if self.fault:
                log.warning("%s", self.fault)
            self._on_change()
        return True

    def _most_wanted(self, snapshot: Snapshot, cache: SpeechCache) -> tuple[str, bool] | None:
        """A sentence, and whether it is private."""
        for sentence in snapshot.telling.upcoming[:LOOK_AHEAD]:
            if cache.seconds_of(sentence.speech) is None:
                return sentence.speech, sentence.names_a_player
        if (texts := snapshot.pack_version.words.texts) is not self._texts:
            self._texts, self._openings = texts, _openings_in(texts)
        unmade = (opening for opening in self._openings if cache.seconds_of(opening) is None)
        return next(((opening, False) for opening in unmade), None) if cache.has_room else None

    def _rest(self) -> None:
        synthesiser, self._synthesiser = self._synthesiser, None
        if synthesiser:
            synthesiser.close()


def _openings_in(texts: Mapping[str, str]) -> Iterator[str]:
    """The first sentence of each text. The rest can be made while it is being said."""
    for key, text in texts.items():
        if not (key.startswith(("refused.", "bargains.")) or key.endswith(NEVER_SAID)):
            for opening in (
                sentence for first in paragraphs_of(text)[:1] for sentence in first.sentences[:1]
            ):
                if not BLANK.search(opening):
                    yield for_speaking(opening)
