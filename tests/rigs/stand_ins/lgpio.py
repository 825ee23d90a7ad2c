"""As much of lgpio as gpiozero asks for, with nothing wired to any pin.

Like the real one, it needs a working folder that it can write to.
"""

from pathlib import Path
from types import SimpleNamespace

SET_PULL_NONE, SET_PULL_UP, SET_PULL_DOWN = 128, 32, 64
BOTH_EDGES, RISING_EDGE, FALLING_EDGE = 3, 1, 2
OUTPUT = 2

Path(".lgd-nfy0").touch()
modes = {}
error = OSError


def gpio_claim_input(handle, pin, flags=0):
    modes[pin] = flags


def gpio_claim_output(handle, pin):
    modes[pin] = OUTPUT


def gpio_get_mode(handle, pin):
    return modes[pin]


def gpio_read(handle, pin):
    return modes[pin] == SET_PULL_UP


def callback(*_):
    return SimpleNamespace(cancel=lambda: None)


def gpiochip_open(*_):
    return 0


gpiochip_close = gpio_free = gpio_write = gpio_claim_alert = gpio_set_debounce_micros = gpiochip_open
