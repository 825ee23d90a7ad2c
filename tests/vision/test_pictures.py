import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from companion.errors import BadInput
from companion.vision import pictures
from companion.vision.pictures import decode_picture, encode_jpeg, load_picture

ORIENTATION = 0x0112


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def speckled():
    return Image.fromarray(np.random.default_rng(0).integers(0, 255, (120, 160, 3), np.uint8))


@pytest.mark.parametrize("kind", pictures.FORMATS)
def test_every_format_comes_out_blue_green_red(kind):
    picture = decode_picture(saved(Image.new("RGB", (40, 30), (250, 120, 0)), kind), "orange")
    assert picture.shape == (30, 40, 3)
    assert picture[15, 20].tolist() == pytest.approx([0, 120, 250], abs=4)


@pytest.mark.parametrize(("mode", "white"), [("L", 255), ("1", 1), ("I;16", 65535), ("RGBA", "white")])
def test_scans_in_grey_or_deep_colour_become_ordinary_pictures(mode, white):
    picture = decode_picture(saved(Image.new(mode, (4, 3), white), "PNG"), "scan")
    assert picture.dtype == np.uint8
    assert picture.tolist() == [[[255] * 3] * 4] * 3


@pytest.mark.parametrize("kind", ["JPEG", "HEIF", "PNG"])
def test_a_photo_taken_sideways_is_turned_upright(kind):
    image, exif = Image.new("RGB", (80, 40)), Image.Exif()
    image.paste("white", (0, 0, 40, 40))
    exif[ORIENTATION] = 6
    picture = decode_picture(saved(image, kind, exif=exif.tobytes()), "phone")
    assert picture.shape == (80, 40, 3)
    assert picture[:30].min() > 240
    assert picture[50:].max() < 15


@pytest.mark.parametrize("kind", pictures.FORMATS)
def test_a_picture_cut_short_is_refused_and_nothing_else_is_printed(kind, capfd):
    whole = saved(speckled(), kind)
    with pytest.raises(BadInput, match=r"^half (is damaged or cut short|is not a readable)"):
        decode_picture(whole[: len(whole) // 2], "half")
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(("data", "why"), [(b"", "is empty"), (b"Dear diary", "is not a readable JPEG")])
def test_what_is_no_picture_is_refused_by_name(data, why):
    with pytest.raises(BadInput, match=rf"^notes\.jpg {why}"):
        decode_picture(data, "notes.jpg")


def test_a_huge_picture_is_refused_from_its_header():
    png = bytearray(saved(Image.new("L", (1, 1)), "PNG"))
    png[16:24] = struct.pack(">II", 30_000, 30_000)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    with pytest.raises(BadInput, match="30000 by 30000 pixels, more than 210 megapixels"):
        decode_picture(bytes(png), "poster.png")


def test_a_huge_file_is_refused(tmp_path):
    with (tmp_path / "film.jpg").open("wb") as file:
        file.truncate(10**10)
    with pytest.raises(BadInput, match="larger than 100 MB"):
        load_picture(tmp_path / "film.jpg")


def test_a_missing_file_is_refused_with_the_reason(tmp_path):
    with pytest.raises(BadInput, match=r"gone\.jpg cannot be opened: No such file"):
        load_picture(tmp_path / "gone.jpg")


def test_an_encoded_picture_keeps_its_size_and_colours():
    picture = np.full((30, 40, 3), (200, 100, 20), np.uint8)
    assert np.abs(decode_picture(encode_jpeg(picture), "again") - picture.astype(int)).max() < 4


@pytest.mark.parametrize(("mode", "kind"), [("RGBA", "PNG"), ("LA", "PNG"), ("P", "PNG"), ("RGBA", "WEBP")])
def test_what_is_transparent_is_white(mode, kind):
    image = Image.new("RGBA", (40, 30))
    image.paste("black", (0, 0, 20, 30))
    picture = decode_picture(saved(image.convert(mode), kind), "sticker")
    assert (picture[:, :16].max() < 10, picture[:, 24:].min() > 245) == (True, True)


@pytest.mark.parametrize("kind", ["JPEG", "HEIF"])
def test_a_large_photo_is_halved_for_as_long_as_it_stays_large_enough(kind):
    assert decode_picture(saved(Image.new("RGB", (900, 600)), kind), "phone", enough=200).shape == (
        150,
        225,
        3,
    )
