"""A pack's own pictures and sounds."""

from io import BytesIO

import numpy as np
import pytest
import soundfile
from PIL import Image

from companion.errors import BadInput
from companion.packs.files import zipped
from companion.packs.loader import read_pack
from companion.sound.samples import RATE, decoded
from tests.packing import PASS, encounter, files_of


def picture(colour):
    Image.new("RGBA", (300, 200), colour).save(file := BytesIO(), "PNG")
    return file.getvalue()


def sound(seconds):
    soundfile.write(file := BytesIO(), np.full((44_100 * seconds, 2), 0.25), 44_100, format="FLAC")
    return file.getvalue()


def pack_with(media):
    return files_of(trial=encounter(PASS)) | {f"media/{name}": content for name, content in media.items()}


def test_they_reach_the_stage_and_survive_a_backup(start, tmp_path):
    media = {"trial.png": picture("red"), "trial.flac": sound(2), "inn.PNG": picture((0, 0, 0, 0))}
    with start() as old, start(tmp_path / "new") as new:
        upload = {"file": (BytesIO(zipped(pack_with(media))), "trial.zip")}
        old.tablet.post("/packs/upload", data=upload, headers={"Origin": "http://localhost"})
        new.restore(old.backup())
        assert new.tablet.post("/packs/choose", json={"name": "trial"}).status_code == 200
        new.seat().do("encounter", name="trial")
        assert "/art/trial.jpg?v=" in new.page("/table")
        assert new.box.broadcast.latest.loops == ["trial"]
        shown = {
            name: Image.open(BytesIO(new.tablet.get(f"/art/{name}.jpg").data)) for name in ("trial", "inn")
        }
        assert [one.getpixel((9, 9)) for one in shown.values()] == [(254, 0, 0), (255, 255, 255)]
        assert len(decoded(new.tablet.get("/sounds/trial.wav").data)) == 2 * RATE
        assert new.tablet.get("/art/..%2Fpack.jpg").status_code == 404


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("trial.png", b"no picture", "damaged"),
        ("trial.ogg", b"no sound", "damaged"),
        ("trial.flac", sound(140), "120 seconds"),
        ("trail.png", picture("red"), "trail"),
    ],
    ids=["picture", "sound", "long", "misnamed"],
)
def test_the_checker_names_one_that_cannot_be_used(name, content, cause):
    with pytest.raises(BadInput, match=cause):
        read_pack(pack_with({name: content}))
