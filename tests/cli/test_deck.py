import json

import cv2
import pytest
from click.testing import CliRunner
from PIL import ExifTags, Image

from companion.cli.main import main
from companion.decks.store import DeckStore
from companion.vision.pictures import decode_picture
from tests.made_up_decks import corners_at, illustrated, in_two_rows, photo


@pytest.fixture
def companion(tmp_path):
    def run(*arguments, typed=None):
        return CliRunner().invoke(main, [*map(str, arguments), "--data", str(tmp_path / "data")], input=typed)

    return run


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "cards").mkdir()
    cv2.imwrite(str(tmp_path / "cards/wolf.png"), illustrated(1))
    return tmp_path / "cards"


@pytest.fixture
def read(companion, tmp_path):
    def cards_named(deck, *numbers):
        cv2.imwrite(str(tmp_path / "table.jpg"), photo(in_two_rows([illustrated(n) for n in numbers])))
        cards = json.loads(companion("read", "--json", "--deck", deck, tmp_path / "table.jpg").stdout)[
            "cards"
        ]
        return [card["card"] for card in sorted(cards, key=lambda card: card["corners"][0][0])]

    return cards_named


def test_a_folder_is_taught_as_phones_and_computers_leave_it(companion, folder, read, tmp_path):
    upright = photo([(illustrated(2), corners_at(300, 400, 5, 500))], size=(600, 800))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 3
    Image.fromarray(upright[::-1, ::-1, ::-1]).save(folder / "Mr. Füchs 2.JPG", exif=exif)
    cv2.imwrite(str(folder / "face down.jpeg"), illustrated(3))
    for stray in ".DS_Store", "._wolf.png", "Thumbs.db", "notes.txt", "wolf.HEIC":
        (folder / stray).write_bytes(b"\0\5\x16\7")
    (folder / "old.jpg").mkdir()

    result = companion("deck", "teach", "ours", folder)

    assert (result.stdout, result.stderr) == ("Taught 3 cards to ours.\n", "")
    assert read("ours", 1, 2, 3, 4) == ["wolf", "Mr. Füchs 2", None, None]
    face = decode_picture(DeckStore(tmp_path / "data").taught("ours", "Mr. Füchs 2").face, "face")
    text_box, picture = face[300:450], face[50:200]
    assert text_box.mean() > picture.mean()


def test_teaching_more_keeps_the_deck_and_warns_of_a_double(companion, folder):
    companion("deck", "teach", "ours", folder)
    cv2.imwrite(str(folder / "hound.png"), illustrated(1))
    result = companion("deck", "teach", "ours", folder)
    assert result.stdout == "Taught 2 cards to ours, 1 of them again.\n"
    assert result.stderr.count("Warning: hound looks too like wolf") == result.stderr.count("Warning") == 1


def test_each_bad_picture_is_named_and_the_rest_are_taught(companion, folder):
    whole = cv2.imencode(".jpg", illustrated(2))[1].tobytes()
    (folder / "cut.jpg").write_bytes(whole[: len(whole) // 2])
    for file in "zebra.jpg", "owl.avif":
        (folder / file).write_bytes(b"no picture")
    for file in "fox.jpg", "fox.JPEG":
        (folder / file).write_bytes(whole)
    cv2.imwrite(str(folder / "tiny.png"), illustrated(3)[:20])

    result = companion("deck", "teach", "ours", folder)

    assert (result.exit_code, result.stdout) == (1, "Taught 1 card to ours.\n")
    causes = [
        "cut.jpg is damaged",
        "fox.JPEG and fox.jpg would be the same card",
        "owl.avif is in a format",
        "'tiny' is too small",
        "zebra.jpg is not a readable",
        "5 cards could not be taught",
    ]
    assert all(cause in line for cause, line in zip(causes, result.stderr.splitlines(), strict=True))
    assert companion("deck", "list", "ours").stdout == "wolf\n"


def test_a_card_whose_new_picture_is_bad_stays_as_it_was(companion, folder, read):
    companion("deck", "teach", "ours", folder)
    (folder / "wolf.png").write_bytes(b"")
    cv2.imwrite(str(folder / "fox.png"), illustrated(2))
    assert companion("deck", "teach", "ours", folder).stdout == "Taught 1 card to ours.\n"
    assert read("ours", 1, 2) == ["wolf", "fox"]


def test_only_bad_pictures_make_no_deck(companion, folder, tmp_path):
    (folder / "wolf.png").write_bytes(b"no picture")
    result = companion("deck", "teach", "ours", folder)
    assert (result.exit_code, result.stderr.splitlines()[-1]) == (1, "Error: No card was taught.")
    assert not (tmp_path / "data").exists()


def test_a_folder_without_pictures_is_refused(companion, tmp_path):
    assert "holds no JPEG" in companion("deck", "teach", "ours", tmp_path).stderr


def test_a_deck_is_exported_imported_renamed_and_listed(companion, folder, read, tmp_path):
    companion("deck", "teach", "ours", folder)
    companion("deck", "export", "ours", tmp_path / "ours.zip")
    assert "exists already" in companion("deck", "export", "ours", tmp_path / "ours.zip").stderr
    companion("deck", "import", tmp_path / "ours.zip", "--name", "copy")
    companion("deck", "rename", "ours", "mine")
    assert read("copy", 1) == ["wolf"]
    assert companion("deck", "list", "copy").stdout == "wolf\n"
    assert companion("deck", "list").stdout.splitlines() == [
        "standard: 52 cards, built in",
        "standard-32: 32 cards, built in",
        "spirits: 52 cards, built in",
        "copy: 1 card",
        "mine: 1 card",
    ]


def test_deleting_asks_first(companion, folder, tmp_path):
    store = DeckStore(tmp_path / "data")
    companion("deck", "teach", "ours", folder)
    companion("deck", "delete", "ours", typed="n\n")
    assert len(store.deck("ours").cards) == 1
    companion("deck", "delete", "ours", "--card", "wolf", typed="y\n")
    assert store.deck("ours").cards == ()
    companion("deck", "delete", "ours", "--yes")
    assert store.names() == []
