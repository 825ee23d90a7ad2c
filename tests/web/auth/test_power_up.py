import pytest

from companion.errors import BadInput
from tests.hardware.recording import Recording
from web.auth.pairing import MINUTE, PAIRING_WINDOW_MINUTES, Keys, Pairing, keys_in
from web.auth.power_up import pair_on_release


@pytest.fixture
def box():
    with Recording() as box:
        box.pairing = Pairing(Keys(), lambda: box.now)
        yield box


def test_a_button_held_at_power_up_beeps_and_lets_one_tablet_in(box):
    box.press()
    pair_on_release(box.panel, box.pairing, lambda seconds: box.release())
    box.finish()
    assert sum(bool(tone) for _, tone in box.buzzer) == 3
    assert [box.pairing.claim_pairing_window() for _ in range(2)] == [True, False]


def test_the_welcome_runs_out(box):
    box.pairing.open_pairing_window()
    box.now += PAIRING_WINDOW_MINUTES * MINUTE
    assert not box.pairing.claim_pairing_window()


def test_a_press_after_power_up_welcomes_nobody(box):
    pair_on_release(box.panel, box.pairing, box.advance)
    box.press()
    box.release()
    assert not box.pairing.pairing_window_open


def test_a_jammed_button_welcomes_nobody(box):
    box.press()
    pair_on_release(box.panel, box.pairing, box.advance)
    box.release()
    assert not box.pairing.pairing_window_open


def test_a_cloned_card_makes_its_own_keys_and_keeps_them(tmp_path):
    original = keys_in(tmp_path, "one")
    assert keys_in(tmp_path, "one") == keys_in(tmp_path) == original
    clone = keys_in(tmp_path, "two")
    assert clone.code != original.code
    assert clone.secret != original.secret
    assert keys_in(tmp_path, "two") == clone


def test_unpairing_keeps_a_code_that_was_given_and_never_stores_it(tmp_path):
    pairing = Pairing(keys_in(tmp_path), lambda: 0, "OWL")
    token = pairing.token
    pairing.unpair_all(tmp_path)
    assert (pairing.knows(token), pairing.keys.code) == (False, "OWL")
    assert keys_in(tmp_path).code != "OWL"


@pytest.mark.parametrize("ruin", [b"", b"\xff\0", b'{"code": "RAV', b"{}", b'{"code": "", "secret": ""}'])
def test_damaged_keys_are_set_aside_and_new_ones_are_kept(tmp_path, ruin):
    for number in 1, 2:
        (tmp_path / "pairing.json").write_bytes(ruin)
        assert keys_in(tmp_path) == keys_in(tmp_path)
        assert (tmp_path / f"damaged/pairing-{number}/pairing.json").read_bytes() == ruin


def test_keys_from_a_newer_version_are_refused_and_left_alone(tmp_path):
    newer = '{"code": ["A"], "format": 2}'
    (tmp_path / "pairing.json").write_text(newer)
    with pytest.raises(BadInput, match="newer"):
        keys_in(tmp_path)
    assert [file.read_text() for file in tmp_path.iterdir()] == [newer]
