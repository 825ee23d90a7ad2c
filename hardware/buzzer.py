"""A buzzer, from its pin to ground, or a three-pin module on 3.3 V."""

import time
from math import log

from gpiozero import DigitalOutputDevice, Factory, InputDevice, PWMOutputDevice

from hardware.wiring import BuzzerKind

WRITTEN, LOUDEST = (165, 1760), (2000, 4000)
"""In Hz: the lowest and highest tones in the patterns, and the band in which a piezo can be heard."""
SETTLING_SECONDS = 0.002


class Buzzer:
    def __init__(self, pin: int, kind: BuzzerKind, sounds_low: bool | None, pins: Factory) -> None:
        self.sounds_low = _is_pulled_high(pin, pins) if sounds_low is None else sounds_low
        self._has_tones = kind == "passive"
        device = PWMOutputDevice if self._has_tones else DigitalOutputDevice
        self._device = device(pin, active_high=not self.sounds_low, pin_factory=pins)

    def sound(self, tone: int | None) -> None:
        if tone and self._has_tones:
            self._device.frequency = for_a_piezo(tone)
            self._device.value = 0.5
        else:
            self._device.value = bool(tone)

    def close(self) -> None:
        """Leaves the pin floating, in which no kind sounds."""
        self._device.close()


def for_a_piezo(tone: int) -> int:
    """The tone, moved into a piezo's band. A higher one stays higher."""
    (lowest, highest), (floor, ceiling) = WRITTEN, LOUDEST
    share = min(max(log(tone / lowest) / log(highest / lowest), 0), 1)
    return round(floor * float((ceiling / floor) ** share))


def _is_pulled_high(pin: int, pins: Factory) -> bool:
    """A module that sounds on a low pin has a transistor that beats the Pi's weak pull-down. No other has."""
    if pin in (2, 3):  # the board itself pulls these up
        return False
    with InputDevice(pin, pull_up=False, pin_factory=pins) as sensor:
        time.sleep(SETTLING_SECONDS)
        return bool(sensor.is_active)
