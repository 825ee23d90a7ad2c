import subprocess

import numpy as np
import pytest

from hardware.patterns import Beat
from hardware.speaker import RATE, Speaker, sound_cards, tones_of


def test_a_pattern_is_played_at_its_written_pitch_and_length():
    samples = tones_of((Beat(1, tone=440), Beat(0.5, light=True)))
    assert len(samples) == 1.5 * RATE
    assert np.abs(np.fft.rfft(samples[:RATE])).argmax() == 440
    assert not samples[RATE:].any()


def test_only_cards_that_play_are_offered(tmp_path):
    for number, (name, stream) in enumerate([("C920", "pcm0c"), ("Headphones", "pcm0p")]):
        (tmp_path / f"card{number}" / stream).mkdir(parents=True)
        (tmp_path / f"card{number}/id").write_text(f"{name}\n")
    assert sound_cards(tmp_path) == ["Headphones"]


@pytest.mark.parametrize(
    ("error", "fix"),
    [(FileNotFoundError(), "alsa-utils"), (subprocess.TimeoutExpired("aplay", 5), "plug it in")],
)
def test_a_speaker_that_fails_says_how_to_mend_it(error, fix):
    def fail(card, samples):
        raise error

    assert fix in Speaker(None, fail).try_card("Headphones", (Beat(0.1, tone=440),)).result()
