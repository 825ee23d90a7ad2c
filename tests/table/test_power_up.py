import pytest

from companion.table.pairing import MINUTE, WELCOME_MINUTES, Keys, Pairing, keys_in
from companion.table.power_up import welcome_on_release
from tests.hardware.recording import Recording


@pytest.fixture
def box():
    with Recording() as box:
        box.pairing = Pairing(Keys(), lambda: box.now)
        yield box


def test_a_button_held_at_power_up_beeps_and_lets_one_tablet_in(box):
    box.press()
    welcome_on_release(box.panel, box.pairing, lambda seconds: box.release())
    box.finish()
    assert sum(bool(tone) for _, tone in box.buzzer) == 3
    assert [box.pairing.take_the_welcome() for _ in range(2)] == [True, False]


def test_the_welcome_runs_out(box):
    box.pairing.welcome_one()
    box.now += WELCOME_MINUTES * MINUTE
    assert not box.pairing.take_the_welcome()


def test_a_press_after_power_up_welcomes_nobody(box):
    welcome_on_release(box.panel, box.pairing, box.advance)
    box.press()
    box.release()
    assert not box.pairing.welcoming


def test_a_jammed_button_welcomes_nobody(box):
    box.press()
    welcome_on_release(box.panel, box.pairing, box.advance)
    box.release()
    assert not box.pairing.welcoming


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
