import sys

import numpy as np
import pytest

from hardware import speaker
from hardware.speaker import Speaker, sound_cards

BLOCKS = [np.full(8000, 0.5, np.float32)] * 2


def program(code):
    return sys.executable, "-c", f"import sys, time; {code}"


def test_the_blocks_reach_the_chosen_card_as_16_bit_samples(tmp_path):
    record = (
        f"open({str(tmp_path / 'out')!r}, 'wb').write(str(sys.argv[1:]).encode() + sys.stdin.buffer.read())"
    )
    assert Speaker(None, program(record)).play("Headphones", BLOCKS, 8000) is None
    assert (tmp_path / "out").read_bytes() == (
        b"['--device=sysdefault:CARD=Headphones', '--rate=8000']" + b"\xff\x3f" * 16_000
    )


def test_only_cards_that_play_are_offered(tmp_path):
    for number, (name, stream) in enumerate([("C920", "pcm0c"), ("Headphones", "pcm0p")]):
        (tmp_path / f"card{number}" / stream).mkdir(parents=True)
        (tmp_path / f"card{number}/id").write_text(f"{name}\n")
    assert sound_cards(tmp_path) == ["Headphones"]


@pytest.mark.parametrize(
    ("player", "fix"),
    [
        (("no-such-aplay",), "alsa-utils"),
        (program("exit(1)"), "plug it in"),
        (program("time.sleep(60)"), "plug it in"),
    ],
    ids=["absent", "failing", "hung"],
)
def test_a_speaker_that_fails_says_how_to_mend_it(monkeypatch, player, fix):
    monkeypatch.setattr(speaker, "STALL_SECONDS", 0.1)
    assert fix in Speaker(None, player).play("Headphones", BLOCKS, 80_000)
