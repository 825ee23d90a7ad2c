import pytest

from companion.engine.signals import PATTERNS, Signals
from companion.engine.unveiling import BUILD_UP
from companion.rules.scene import Cue
from hardware.buzzer import for_a_piezo
from tests.hardware.recording import Recording


@pytest.fixture
def pins(table):
    with Recording() as recording:
        table.table.listeners.append(Signals(recording.panel))
        yield recording


def pass_time(table, pins, seconds):
    for _ in range(seconds * 20):
        pins.advance(0.05)
        table.wait(0.05)


def test_the_study_is_a_steady_light_a_warning_a_fast_blink_and_a_long_tone(table, pins):
    table.do("start", game="infected", role="QS").do("lay", cards=["QS", "2H", "3H", "4H"])
    pass_time(table, pins, 13)
    blinks = [(7.25 + beat / 8, beat % 2 == 0) for beat in range(22)]
    assert pins.buzzer == [(7, for_a_piezo(880)), (7.15, False), (10.1, for_a_piezo(440)), (11.3, False)]
    steady_then_blinking = [(0, True), (7.15, False), *blinks]
    assert [edge for edge in pins.beacon if edge[0] != 10] == [
        *steady_then_blinking,
        (10.1, True),
        (11.3, False),
    ]


def test_there_is_a_toll_for_each_curse(table, pins):
    for _ in range(2):
        table.do("grant", as_="curse")
        pass_time(table, pins, 5)
    assert pins.buzzer == [(0, 2000), (0.4, False), (5, 2000), (5.4, False), (6.4, 2000), (6.8, False)]


def test_both_unveilings_are_the_same_until_the_build_up_ends():
    records = []
    for cue in Cue.UNVEIL_GUILTY, Cue.UNVEIL_INNOCENT:
        with Recording() as pins:
            pins.panel.play(PATTERNS[Cue.BUILD_UP] + PATTERNS[cue])
            pins.advance(BUILD_UP - 0.001)
            build_up = [*pins.beacon, *pins.buzzer]
            pins.finish()
            records.append((build_up, pins.beacon))
    (guilty_start, guilty), (innocent_start, innocent) = records
    assert len(guilty_start) == 20
    assert guilty_start == innocent_start
    assert guilty != innocent


def test_every_cue_has_a_light_for_a_loud_room():
    assert all(any(beat.light for beat in PATTERNS[cue]) for cue in Cue)
