import sys
import threading
from types import ModuleType, SimpleNamespace

import pytest
from gpiozero import LED
from gpiozero.pins.mock import MockFactory, MockPWMPin
from pydantic import ValidationError

from companion.errors import BadInput
from hardware import board, pins
from hardware.buzzer import for_a_piezo
from hardware.panel import Beat, Panel, Wiring, open_panel
from hardware.patterns import BACKLOG
from tests.hardware.recording import Recording

TICK = (Beat(0.1, light=True, tone=2000), Beat(0.1))
RISE = (Beat(0.5, tone=440), Beat(0.5, light=True, tone=880))
STEADY = (Beat(1, light=True),)
BLINK = (Beat(0.25, light=True), Beat(0.25))


@pytest.fixture
def recording():
    with Recording() as recording:
        yield recording


def test_patterns_play_in_the_order_they_were_queued(recording):
    recording.panel.play(TICK)
    recording.panel.play(RISE)
    recording.finish()
    assert recording.beacon == [(0, True), (0.1, False), (0.7, True), (1.2, False)]
    assert recording.buzzer == [(0, 4000), (0.1, False), (0.2, 2665), (0.7, 3265), (1.2, False)]
    assert recording.lantern == []


def test_an_active_buzzer_just_sounds():
    with Recording(Wiring()) as recording:
        recording.panel.play(RISE)
        recording.finish()
    assert recording.buzzer == [(0, True), (1, False)]


def test_every_tone_is_in_a_piezos_loud_band_and_keeps_its_order():
    tones = [for_a_piezo(tone) for tone in (100, 165, 220, 523, 1047, 1760, 5000)]
    assert (tones[0], tones[-1]) == (2000, 4000)
    assert tones[1:-1] == sorted(set(tones))


@pytest.mark.parametrize("kind", ["active", "passive"])
def test_a_module_that_sounds_on_a_low_pin_rests_high(kind):
    with Recording(Wiring(buzzer_kind=kind, buzzer_sounds_low=True)) as recording:
        pin = recording.pins.pin(18)
        assert pin.state == 1
        recording.panel.play(TICK)
        assert pin.state == {"active": 0, "passive": 0.5}[kind]
        recording.finish()
        assert pin.state == 1


def test_such_a_module_is_noticed_by_its_pull_on_the_pin():
    class PulledHigh(MockPWMPin):
        def _set_pull(self, value):
            self._pull = value
            self.drive_high()

    pins = MockFactory(pin_class=MockPWMPin)
    buzzer = pins.pin(18, pin_class=PulledHigh)
    with Panel(Wiring(), pins) as panel:
        assert (panel.buzzer_sounds_low, buzzer.function, buzzer.state) == (True, "output", 1)
    with Recording() as recording:
        assert not recording.panel.buzzer_sounds_low


def test_a_box_with_no_parts_plays_in_silence():
    with Recording(Wiring(beacon=False, lantern=False, buzzer=False, button=False)) as recording:
        recording.panel.play(RISE)
        recording.finish()
        assert (recording.pins.records, recording.panel.fault) == ({}, None)


def test_rewiring_moves_a_part_and_a_pin_that_is_taken_changes_nothing(recording):
    recording.panel.rewire(Wiring(beacon=5))
    with LED(6, pin_factory=recording.pins), pytest.raises(BadInput, match="cannot be used"):
        recording.panel.rewire(Wiring(beacon=6))
    recording.panel.play(TICK)
    assert (recording.beacon, recording.pins.records["GPIO5"]) == ([], [(0, True)])


def test_a_backlog_keeps_only_the_latest_patterns(recording):
    for tone in range(200, 1700, 10):
        recording.panel.play((Beat(1, tone=tone),))
    recording.finish()
    assert [tone for _, tone in recording.buzzer] == [
        *map(for_a_piezo, [200, *range(1700 - 10 * BACKLOG, 1700, 10)]),
        False,
    ]


def test_a_resting_blink_repeats_in_silence_and_keeps_its_step_when_set_again(recording):
    loud = (Beat(0.25, light=True, tone=440), Beat(0.25))
    recording.panel.rest_on(loud)
    recording.advance(0.3)
    recording.panel.rest_on(loud)
    recording.advance(0.5)
    assert recording.beacon == [(0, True), (0.25, False), (0.5, True), (0.75, False)]
    assert recording.buzzer == []


def test_a_pattern_cuts_into_the_rest_which_then_resumes(recording):
    recording.panel.rest_on(STEADY)
    recording.advance(5)
    recording.panel.play(TICK)
    recording.advance(5)
    assert recording.beacon == [(0, True), (5.1, False), (5.2, True)]


def test_a_new_rest_waits_for_the_queue(recording):
    recording.panel.play(RISE)
    recording.panel.rest_on(BLINK)
    recording.advance(1.3)
    assert recording.beacon == [(0.5, True), (1.25, False)]


@pytest.mark.parametrize("rest", [(), STEADY])
def test_a_dark_or_steady_beacon_needs_no_attention(recording, rest):
    recording.panel.rest_on(BLINK)
    recording.panel.rest_on(rest)
    assert recording.panel.tick() == float("inf")


def test_the_lantern_leaves_no_trace_on_the_beacon_or_buzzer(recording):
    recording.panel.glow(True)
    recording.advance(1)
    recording.panel.glow(False)
    assert (recording.lantern, recording.beacon, recording.buzzer) == ([(0, True), (1, False)], [], [])


def test_the_button_tells_of_presses_and_releases(recording):
    heard = []
    recording.panel.when_pressed = lambda: heard.append(("pressed", recording.panel.held))
    recording.panel.when_released = lambda: heard.append(("released", recording.panel.held))
    recording.press()
    recording.release()
    assert heard == [("pressed", True), ("released", False)]


def test_closing_drives_everything_off_for_good():
    with Recording() as recording:
        recording.panel.play((Beat(60, light=True, tone=440),))
        recording.panel.glow(True)
        recording.advance(1)
    recording.panel.play(TICK)
    recording.panel.glow(True)
    assert recording.beacon == recording.lantern == [(0, True), (1, False)]
    assert recording.buzzer == [(0, 2665), (1, False)]
    assert recording.panel.fault is None


def test_the_panel_keeps_time_by_itself():
    dark = threading.Event()

    class Telltale(MockPWMPin):
        def _set_state(self, value):
            if self.state and not value:
                dark.set()
            super()._set_state(value)

    with Panel(Wiring(), MockFactory(pin_class=Telltale)) as panel:
        panel.play((Beat(0.01, light=True),))
        assert dark.wait(10)


def test_the_smallest_build_is_one_led_and_one_buzzer():
    with Recording(Wiring(lantern=False, button=False)) as recording:
        recording.panel.glow(True)
        assert (recording.panel.has_lantern, recording.panel.held, recording.beacon) == (False, False, [])


def test_a_pin_that_fails_in_play_is_a_fault_and_the_rest_goes_on(recording, monkeypatch):
    def fail(_value):
        raise OSError("bad write")

    monkeypatch.setattr(recording.pins.pin(17), "_set_state", fail)
    recording.panel.play(TICK)
    recording.finish()
    assert "bad write" in recording.panel.fault
    assert recording.buzzer == [(0, 4000), (0.1, False)]
    assert not recording.panel.has_lantern


def test_mock_pins_do_not_hoard_their_history():
    with open_panel("mock", Wiring()) as panel:
        for flash in range(2000):
            panel.glow(flash % 2 == 0)
        assert 0 < len(panel.pin_factory.pin(27).states) < 1000


@pytest.mark.parametrize(
    ("pins_table", "cause"),
    [
        ({"buzzer": 17}, "the beacon and the buzzer cannot share GPIO 17"),
        ({"beacon": 40}, "the beacon needs a GPIO number from 2 to 27"),
        ({"beacon": True}, "the beacon needs a GPIO number"),
        ({"table_button": 23}, "the button and the table_button cannot share"),
        ({"button": True}, "or false if it is not wired"),
        ({"lantern": 0}, "the lantern needs a GPIO number"),
        ({"buzzer_kind": "loud"}, "'active' or 'passive'"),
        ({"becon": 5}, "becon"),
    ],
)
def test_impossible_wiring_is_refused_with_its_cause(pins_table, cause):
    with pytest.raises(ValidationError, match=cause):
        Wiring.model_validate(pins_table)


@pytest.fixture
def pi(tmp_path, monkeypatch):
    """A Pi 5 whose header is on chip 15, behind a chip that cannot be opened and one that is not it."""
    (tmp_path / "model").write_bytes(b"Raspberry Pi 5 Model B Rev 1.0\0")
    labels = {10: None, 11: "gpio-brcmstb@107d508500", 15: "pinctrl-rp1"}
    for number in labels:
        (tmp_path / f"gpiochip{number}").touch()
    pi = SimpleNamespace(chips=[], pins=MockFactory(pin_class=MockPWMPin))

    def open_chip(number):
        if labels[number] is None:
            raise LookupError("can not open gpiochip")
        return number

    lgpio, factory = ModuleType("lgpio"), ModuleType("gpiozero.pins.lgpio")
    lgpio.error, lgpio.gpiochip_open, lgpio.gpiochip_close = LookupError, open_chip, lambda _: 0
    lgpio.gpio_get_chip_info = lambda handle: [0, 54, f"gpiochip{handle}", labels[handle]]
    factory.LGPIOFactory = lambda chip: pi.chips.append(chip) or pi.pins
    monkeypatch.setitem(sys.modules, "lgpio", lgpio)
    monkeypatch.setitem(sys.modules, "gpiozero.pins.lgpio", factory)
    monkeypatch.setattr(board, "MODEL", tmp_path / "model")
    monkeypatch.setattr(pins, "DEVICES", tmp_path)
    monkeypatch.setattr("hardware.panel.MockFactory", type("NoFactory", (), {}))
    return pi


def test_off_a_pi_the_pins_are_mock_and_that_is_no_fault(tmp_path, monkeypatch):
    monkeypatch.setattr(board, "MODEL", tmp_path / "missing")
    with open_panel("auto", Wiring()) as panel:
        assert (panel.mocked, panel.fault, panel.has_lantern) == (True, None, False)
        assert panel.label.startswith("Mock pins")


def test_on_a_pi_the_header_is_found_by_its_label(pi):
    with open_panel("auto", Wiring()) as panel:
        assert (pi.chips, panel.fault, panel.has_lantern) == ([15], None, True)
        assert panel.label == "GPIO pins: beacon 17, lantern 27, buzzer 18, button 23"


def test_the_settings_may_name_the_chip(pi):
    with open_panel("lgpio", Wiring(chip=0)):
        assert pi.chips == [0]


def test_without_lgpio_the_game_goes_on_and_the_fault_has_the_mend(pi, monkeypatch):
    monkeypatch.setitem(sys.modules, "gpiozero.pins.lgpio", None)
    with open_panel("auto", Wiring()) as panel:
        panel.play(TICK)
        assert "apt install python3-lgpio" in panel.fault
        assert panel.playing


def test_a_pin_that_cannot_be_had_frees_those_already_claimed(pi):
    with LED(23, pin_factory=pi.pins):
        beacon = pi.pins.pin(17)
        with open_panel("auto", Wiring()) as panel:
            assert panel.fault.startswith("The pins cannot be used")
            assert (beacon.function, panel.has_lantern) == ("input", False)


@pytest.mark.parametrize(
    ("error", "mend"),
    [
        (Exception("'GPIO busy'"), "Another program holds"),
        (FileNotFoundError(2, "No such file or directory", ".lgd-nfy-3"), "a folder of your own"),
        (Exception("'can not open gpiochip'"), "gpio group"),
    ],
)
def test_each_known_pin_fault_has_its_own_mend(error, mend):
    assert mend in pins.explain(error)
