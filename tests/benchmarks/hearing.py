"""How much of the narration a speech recogniser hears wrongly.

It needs the extra `voice`, torch and transformers, and fetches the voice and Whisper.
"""

from contextlib import closing
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
from transformers import pipeline

from companion.narrator import voices
from companion.narrator.piper import Piper
from companion.sound.beds import bed
from companion.sound.mixer import DUCKED
from companion.sound.samples import RATE
from tests.journeying import next_command
from tests.playing import listen, sitting

PLAYERS = ["Maria", "Tom", "Priya", "Daniel", "Sophie"]
SAMPLE = 40
WHISPERS_RATE = 16_000


def narration():
    """Every sentence of three seeded journeys."""
    sentences = {}
    for seed in range(3):
        with sitting(PLAYERS, secret=str(seed)) as table:
            random = Random(seed)
            listen(table.do("narrator", on=True).do("journey"))
            while table.view["journey"]["stage"] != "epilogue":
                listen(table.do(**next_command(table.view, random)))
            sentences |= {one.narration.speech: one.narration for one in table.snapshots if one.narration}
    return list(sentences.values())


def words_wrong(said, heard):
    """The edit distance."""
    row = list(range(len(heard) + 1))
    for place, word in enumerate(said, start=1):
        last, row = row, [place]
        for column, other in enumerate(heard):
            row.append(min(last[column] + (word != other), last[column + 1] + 1, row[-1] + 1))
    return row[-1]


def main():
    whisper, sentences = pipeline("automatic-speech-recognition", "openai/whisper-base"), narration()
    kinds = {
        "Any": sentences,
        "With a player's name": [one for one in sentences if one.names_a_player],
        "With a card's name": [
            one
            for one in sentences
            if any(f"of {suit}" in one.text for suit in ("spades", "hearts", "diamonds", "clubs"))
        ],
    }
    with TemporaryDirectory() as data, closing(Piper(voices.install(voices.DEFAULT, Path(data)))) as piper:
        for kind, some in kinds.items():
            wrong = total = 0
            for sentence in Random(0).sample(some, min(SAMPLE, len(some))):
                voice = piper.say(sentence.speech)
                mixed = voice + DUCKED * np.resize(bed("inn"), len(voice))
                slower = np.fft.irfft(np.fft.rfft(mixed), len(mixed) * WHISPERS_RATE // RATE).astype(
                    np.float32
                )
                heard = whisper(slower, generate_kwargs={"language": "en", "num_beams": 1})["text"]
                said, heard = (
                    whisper.tokenizer.normalize(text.replace("’", "'")).split()
                    for text in (sentence.speech, heard)
                )
                wrong, total = wrong + words_wrong(said, heard), total + len(said)
                if said != heard:
                    print("   ", *said, "→", *heard)
            print(f"{kind}: {wrong} of {total} words wrong ({wrong / total:.1%}); target 10%")


if __name__ == "__main__":
    main()
