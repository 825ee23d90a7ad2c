import os

import cv2
import numpy as np
import pytest

from companion.vision import pictures
from hardware.cameras import CameraError
from hardware.cameras.folder import EMPTY_VIEW, MAX_SIDE, WRITING_SECONDS, FolderCamera


class Folder:
    def __init__(self, path):
        self.path, self.now, self.loads = path, 0.0, 0
        self.camera = FolderCamera(path, self._load, lambda: self.now)

    def put(self, name, shade, dated=None, size=(40, 60)):
        cv2.imwrite(str(self.path / name), np.full((*size, 3), shade, np.uint8))
        if dated:
            os.utime(self.path / name, (dated, dated))

    def shade(self):
        return self.camera.capture()[0, 0, 0]

    def _load(self, path):
        self.loads += 1
        return pictures.load_picture(path)


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def test_the_newest_picture_is_the_view_and_is_decoded_once(folder):
    folder.put("z.png", 1, dated=1000)
    folder.put("a.PNG", 2, dated=2000)
    assert [folder.shade() for _ in range(3)] == [2, 2, 2]
    assert folder.loads == 1


def test_a_picture_moved_in_is_the_newest_whatever_its_date(folder):
    folder.put("today.png", 1)
    folder.shade()
    folder.put("last year.png", 2, dated=1000)
    assert folder.shade() == 2


def test_a_picture_that_is_overwritten_is_seen_anew(folder):
    folder.put("view.png", 1, dated=1000)
    folder.shade()
    folder.put("view.png", 2, dated=1001)
    assert folder.shade() == 2


def test_an_emptied_folder_is_an_empty_view_whatever_strays_it_holds(folder):
    folder.put("a.png", 1)
    folder.shade()
    (folder.path / "a.png").rename(folder.path / "a.png.part")
    (folder.path / "._a.png").write_bytes(b"resource fork")
    (folder.path / "album.jpg").mkdir()
    (folder.path / "link.jpg").symlink_to("nowhere")
    assert folder.camera.capture() is EMPTY_VIEW


@pytest.mark.parametrize("name", ["b.png", "b.jpg"])
def test_a_half_written_picture_is_waited_for(folder, name):
    folder.put("a.png", 1)
    folder.shade()
    picture = np.random.default_rng(0).integers(0, 256, (400, 400, 3), np.uint8)
    whole = cv2.imencode(name[1:], picture)[1].tobytes()
    (folder.path / name).write_bytes(whole[: len(whole) // 2])
    assert folder.camera.capture().shape == (40, 60, 3)
    (folder.path / name).write_bytes(whole)
    assert folder.camera.capture().shape == picture.shape


def test_a_huge_picture_is_refused_in_a_sentence_until_another_comes(folder, monkeypatch):
    monkeypatch.setattr(pictures, "MAX_MEGAPIXELS", 1)
    folder.put("huge.png", 1, size=(1000, 1100))
    folder.camera.capture()
    folder.now += WRITING_SECONDS
    with pytest.raises(CameraError, match=r"huge.png is 1100 by 1000 .* add a newer picture\.$") as raised:
        folder.camera.capture()
    assert str(folder.path) not in str(raised.value)
    folder.put("small.png", 2)
    assert (folder.shade(), folder.loads) == (2, 2)


def test_a_large_photo_is_kept_at_a_cameras_size(folder):
    folder.put("a.jpg", 1, size=(100, 2 * MAX_SIDE))
    assert folder.camera.capture().shape == (50, MAX_SIDE, 3)


def test_a_missing_folder_is_an_error(tmp_path):
    with pytest.raises(CameraError, match="create it"):
        Folder(tmp_path / "missing").shade()
