"""The voice in a whole box: what it is given, what is kept, and what happens when it fails."""

import sys

import numpy as np
import pytest
import soundfile
from click.testing import CliRunner

from companion.cli.main import main
from companion.errors import BadInput
from companion.narrator import cache, piper, voices
from companion.narrator.cache import SpeechCache
from companion.narrator.piper import Piper
from companion.sound.samples import RATE, decoded
from tests.taught_decks import eventually
from tests.voices import give_a_voice

ECHO = """import struct, sys
for line in sys.stdin:
    sys.stdout.buffer.write(struct.pack("<II", 11025, 2000 * len(line)) + bytes(2000 * len(line)))
    sys.stdout.flush()"""


@pytest.fixture
def voice(data, monkeypatch):
    return give_a_voice(data, monkeypatch)


def latest(host):
    return host.box.broadcast.latest


def test_only_the_sentence_that_is_being_said_can_be_fetched(voice, start):
    with start() as host:
        host.seat().do("narrator", on=True).do("encounter", name="night-judge").do("narration", action="skip")
        host.do("narration", action="pause")
        eventually(lambda: any(speech.startswith("An owl") for speech in voice.said))
        stranger, number = host.app.test_client(), latest(host).telling.number
        assert {stranger.get(f"/speech/{number + step}.wav").status_code for step in (-1, 0, 1)} == {404}
        now = host.box.table.now()
        host.box.table.now = lambda: now
        host.do("narration", action="resume")
        said = stranger.get(f"/speech/{latest(host).telling.number}.wav")
        assert len(decoded(said.data)) == len(latest(host).narration.speech.split()) * RATE // 20


def test_a_sentence_with_a_name_in_it_is_never_stored(voice, start, data):
    with start() as host:
        host.seat("Ana", "Bo", "Cy").do("journey").do("depart").do("path", card="7C").do("next")
        host.do("answer", players=["Bo"]).do("narrator", on=True)
        eventually(lambda: len(voice.said) > 30)
    kept = SpeechCache(data / "speech", "en_GB-humming-low")
    unstored = [speech for speech in voice.said[:30] if kept.wav_of(speech) is None]
    assert unstored == [speech for speech in voice.said if speech.startswith("Bo,")] != []


def test_a_voice_that_dies_is_reported_and_the_browser_takes_over(voice, start):
    voice.broken = True
    with start() as host:
        host.seat().do("narrator", on=True).do("encounter", name="night-judge")
        eventually(lambda: "The voice does not speak." in host.page())
        assert not latest(host).box.has_voice
        assert host.do("next").view["game"]["prompt"]["wants"] == "player"


def test_how_the_box_hosts_outlasts_a_restart(start):
    with start() as host:
        host.seat().do("narrator", on=True).do("sound", volume=30, output="display")
        assert host.send("sound", volume=101).status_code == 400
    with start() as host:
        assert (host.view["narrator"], latest(host).hosting.volume, latest(host).output) == (
            True,
            30,
            "display",
        )


def test_the_speaker_plays_the_voice_over_the_bed(voice, start, monkeypatch):
    played = []

    def play(card, blocks, rate):
        played.extend(np.abs(block).max() for block, _ in zip(blocks, range(50), strict=False))

    with start() as host:
        monkeypatch.setattr(host.box.speaker, "play", play)
        host.box.speaker.card = "Headphones"
        host.seat().do("sound", volume=100).do("journey")
        eventually(lambda: len(played) > 100)
        assert 0.01 < max(played) < 0.45
        host.do("narrator", on=True)
        eventually(lambda: max(played) > 0.49)


def test_the_cache_drops_what_was_used_longest_ago(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MAX_STORED_BYTES", 250)
    kept = SpeechCache(tmp_path / "speech", "voice")
    for speech in "one", "two", "three":
        kept.keep(speech, bytes(100), private=False)
        kept.wav_of("one")
    assert [speech for speech in ("one", "two", "three") if kept.wav_of(speech)] == ["one", "three"]
    assert len(list(tmp_path.glob("speech/*"))) == 2


def test_pipers_process_answers_at_our_rate(tmp_path):
    process = Piper(tmp_path / "voice.onnx", (sys.executable, "-c", ECHO))
    assert [len(process.say(speech)) for speech in ("Hi", "a\nb")] == [2000 * 5, 2000 * 7]
    process.close()


@pytest.mark.parametrize("program", ["exit(1)", "import time; time.sleep(60)"], ids=["dies", "hangs"])
def test_pipers_process_that_fails_is_given_up(tmp_path, monkeypatch, program):
    monkeypatch.setattr(piper, "HUNG_SECONDS", 0.2)
    process = Piper(tmp_path / "voice.onnx", (sys.executable, "-c", program))
    with pytest.raises(BadInput, match="companion voice install"):
        process.say("Hello.")
    process.close()


class TestTheCommandLine:
    @pytest.fixture
    def run(self, data, monkeypatch):
        monkeypatch.setattr(voices, "require_piper", lambda: None)
        return lambda *arguments: CliRunner().invoke(main, ["voice", *map(str, arguments), "--data", data])

    def test_a_voice_is_installed_whole_or_not_at_all(self, run, data, monkeypatch):
        def fetched(path, name, folder):
            if "cut" in name and path.endswith(".onnx"):
                raise BadInput("The line went down.")
            (file := data / folder / path).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(path)
            return file

        monkeypatch.setattr(voices, "_fetched", fetched)
        assert run("install").exit_code == 0
        assert "The line went down." in run("install", "de_DE-cut-low").output
        assert "has a name such as" in run("install", "../../x").output
        assert voices.voice_in(data, "en").read_text().endswith("/medium/en_US-ljspeech-medium.onnx")
        assert len(list((data / "voices").iterdir())) == 2

    def test_a_line_is_spoken_into_a_file(self, run, data, tmp_path, monkeypatch):
        assert "No voice is installed" in run("say", "Hello.", tmp_path / "out.wav").output
        voice = give_a_voice(data, monkeypatch)
        monkeypatch.setattr("companion.cli.voice.Piper", lambda model: voice)
        assert "Give some words" in run("say", " ✦ ", tmp_path / "out.wav").output
        assert run("say", "✦ Take the KNIFE. Go!", tmp_path / "out.wav").exit_code == 0
        assert voice.said == ["Take the Knife.", "Go!"]
        assert soundfile.info(tmp_path / "out.wav").subtype == "PCM_16"
