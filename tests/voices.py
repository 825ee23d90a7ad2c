"""Stand-ins for Piper."""

import numpy as np

from companion.errors import BadInput
from companion.narrator.voices import FOLDER
from companion.sound.samples import RATE


class Humming:
    """A tone for each sentence, a twentieth of a second for each word."""

    def __init__(self):
        self.said, self.broken = [], False

    def say(self, speech):
        if self.broken:
            raise BadInput("The voice does not speak.")
        self.said.append(speech)
        return 0.5 * np.sin(np.arange(len(speech.split()) * RATE // 20, dtype=np.float32) / 10)

    def interrupt(self):
        pass

    def close(self):
        pass


def give_a_voice(data, monkeypatch):
    """Before the box starts."""
    voice = Humming()
    (data / FOLDER).mkdir(parents=True)
    (data / FOLDER / "en_GB-humming-low.onnx").touch()
    monkeypatch.setattr("companion.narrator.speech.require_piper", lambda: None)
    monkeypatch.setattr("companion.narrator.speech.Piper", lambda model: voice)
    return voice
