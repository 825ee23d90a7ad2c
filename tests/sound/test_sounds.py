"""Levels and spectra, since nobody listens in CI."""

import numpy as np
import pytest

from companion.narrator.library import sound_of
from companion.rules.scene import Cue
from companion.sound.beds import BEDS, bed
from companion.sound.effects import EFFECTS, effect
from companion.sound.mixer import DUCKED, Mixer
from companion.sound.samples import RATE


def decibels(samples):
    return 10 * np.log10(np.mean(np.square(samples, dtype=float)))


def share_between(samples, low, high):
    power, pitches = np.abs(np.fft.rfft(samples)) ** 2, np.fft.rfftfreq(len(samples), 1 / RATE)
    return power[(low <= pitches) & (pitches < high)].sum() / power.sum()


@pytest.mark.parametrize("place", BEDS)
def test_a_bed_is_quiet_has_no_seam_and_can_be_heard_on_a_small_speaker(place):
    samples = bed(place)
    assert -34 < decibels(samples) < -30
    assert np.abs(samples).max() < 0.6
    assert abs(samples[0] - samples[-1]) <= np.quantile(np.abs(np.diff(samples)), 0.9999)
    assert share_between(samples, 150, 8000) > 0.25


@pytest.mark.parametrize("name", EFFECTS)
def test_an_effect_stands_out_from_the_beds_and_neither_clips_nor_clicks(name):
    samples = effect(name)
    assert -28 < decibels(samples) < -17
    assert np.abs(samples).max() < 0.95
    assert max(abs(samples[0]), abs(samples[-1])) < 0.01
    assert share_between(samples, 120, 8000) > 0.25


def test_each_sounds_like_what_it_is():
    assert share_between(bed("inn"), 700, 6000) > 0.6  # rain
    assert share_between(effect("heartbeat"), 40, 400) > 0.9
    assert share_between(effect("alarm"), 400, 850) > 0.7
    assert share_between(effect("toll"), 0, 450) > 0.6 > 0.3 > share_between(effect("death"), 0, 450)


def test_every_cue_has_a_sound_and_both_verdicts_last_as_long():
    assert {sound_of(cue) for cue in Cue} <= EFFECTS.keys()
    assert len(effect("guilty")) == len(effect("innocent"))


def test_the_bed_ducks_under_the_voice_and_the_volume_scales_it_all():
    mixer, level = Mixer(), np.full(100, 0.5, np.float32)
    mixer.loop({"bed": level})
    assert mixer.block(RATE)[-1] == 0.5
    mixer.speak(np.zeros(RATE, np.float32))
    assert mixer.block(RATE)[-1] == pytest.approx(0.5 * DUCKED)
    mixer.volume = 0.5
    assert mixer.block(RATE)[-1] == 0.25
    mixer.loop({})
    assert (mixer.block(RATE)[-1], mixer.block(RATE)) == (0, None)
