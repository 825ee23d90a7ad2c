import json
import subprocess
from pathlib import Path
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner

from companion.cli.main import main
from companion.decks.art.ordinary import ordinary_picture
from companion.vision.pictures import encode_jpeg, load_picture
from hardware.cameras.demo import DemoCamera
from tests.clips import film
from tests.processes import COMPANION


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def photograph(path, *cards):
    camera = DemoCamera(lambda card: np.array(ordinary_picture(card, 300))[..., ::-1], Random(0))
    camera.lay(cards)
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_bytes(encode_jpeg(camera.capture()))
    return path


def read(*arguments):
    return CliRunner().invoke(main, ["read", "--data", "data", *arguments], catch_exceptions=False)


def test_json_gives_a_line_for_each_photo_in_order():
    result = read("--json", photograph("b.jpg", "QS"), photograph("a.jpg"))
    first, second = map(json.loads, result.stdout.splitlines())
    [card] = first["cards"]
    assert (result.exit_code, first["file"], card["card"]) == (0, "b.jpg", "QS")
    assert 0.9 < card["confidence"] <= 1
    assert np.shape(card["corners"]) == (4, 2)
    assert second == {"file": "a.jpg", "cards": []}


def test_without_json_the_names_are_listed_plainly():
    result = read(photograph("one.jpg", "10H"), photograph("none.jpg"))
    assert result.stdout == "one.jpg: 10H\nnone.jpg: no cards\n"


def test_a_bad_photo_gets_one_sentence_and_the_others_are_still_read():
    Path("bad.jpg").touch()
    result = read(photograph("a.jpg", "2C"), "bad.jpg", photograph("b.jpg", "AD"))
    assert result.exit_code == 1
    assert result.stdout == "a.jpg: 2C\nb.jpg: AD\n"
    assert result.stderr == "Error: bad.jpg is empty.\n"


def test_outlines_of_photos_with_one_name_are_both_kept():
    read("--outline", "out", photograph("x/a.jpg", "2C"), photograph("y/a.jpg"))
    assert sorted(path.name for path in Path("out").iterdir()) == ["a-outlined-2.jpg", "a-outlined.jpg"]
    drawn_on = load_picture(Path("out/a-outlined.jpg")).astype(int) - load_picture(Path("x/a.jpg"))
    assert (np.abs(drawn_on).max(axis=2) > 60).sum() > 1000


def test_a_clip_gives_each_card_once_with_the_time_that_it_counted():
    result = read("--json", film("deal.mp4", "QS", "7H"), photograph("a.jpg", "2C"))
    clip, photo = map(json.loads, result.stdout.splitlines())
    assert clip["cards"] == [
        {"card": "QS", "seconds": pytest.approx(1.15, abs=0.15)},
        {"card": "7H", "seconds": pytest.approx(2.15, abs=0.15)},
    ]
    assert photo["cards"][0]["card"] == "2C"


def test_a_clip_that_is_missing_or_damaged_gets_one_sentence():
    Path("bad.mp4").write_bytes(b"not a film" * 100)
    result = subprocess.run([*COMPANION, "read", "gone.mov", "bad.mp4"], capture_output=True, text=True)
    assert (result.returncode, result.stderr.splitlines()) == (
        1,
        [
            "Error: There is no clip gone.mov.",
            "Error: bad.mp4 is not a clip that can be played: save it as MP4.",
        ],
    )


def test_a_letter_of_another_language_than_the_one_told_gets_no_name():
    assert read("--indices", "fr", photograph("a.jpg", "KS")).stdout == "a.jpg: unknown (check --indices)\n"
