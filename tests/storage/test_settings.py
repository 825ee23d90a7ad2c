import pytest

from companion.errors import BadInput
from companion.storage.settings import Settings, change_settings, load_settings


def test_with_no_file_the_defaults_hold(tmp_path):
    assert load_settings(tmp_path) == Settings()


def test_a_file_as_notepad_saves_it_is_read(tmp_path):
    (tmp_path / "settings.toml").write_bytes(
        b'\xef\xbb\xbf[pins]\r\nbeacon = 5\r\nbuzzer_kind = "passive"\r\n'
    )
    pins = load_settings(tmp_path).pins
    assert (pins.beacon, pins.buzzer_kind) == (5, "passive")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"[pins\n", "not valid TOML.*line 1"),
        (b"[pins]\nbeakon = 5", "no setting called pins.beakon"),
        (b"[pins]\nbeacon = 18", "cannot share GPIO 18"),
        (b"[pins]\nbeacon = 99", "from 2 to 27"),
        (b"format = 2", "not in format 1"),
        ("[pins]".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_file_gets_a_sentence_and_is_never_rewritten(tmp_path, content, cause):
    (tmp_path / "settings.toml").write_bytes(content)
    with pytest.raises(BadInput, match=cause):
        change_settings(tmp_path, pins={"beacon": 6})
    assert (tmp_path / "settings.toml").read_bytes() == content


def test_a_change_keeps_the_owners_comments(tmp_path):
    (tmp_path / "settings.toml").write_text("# the oak box\n")
    assert change_settings(tmp_path, pins={"beacon": 6}) == load_settings(tmp_path) != Settings()
    assert "# the oak box" in (tmp_path / "settings.toml").read_text()
