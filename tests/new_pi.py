"""A box as it first starts on a Pi, whose pins pass for real ones."""

from contextlib import contextmanager
from unittest.mock import patch

from gpiozero.pins.mock import MockFactory, MockPWMPin

from companion.cli import bootstrap
from hardware.panel import Panel


def real_enough(gpio, wiring):
    panel = Panel(wiring, MockFactory(pin_class=MockPWMPin), has_lantern=True)
    panel.mocked = False
    return panel


@contextmanager
def on_a_pi():
    with patch.object(bootstrap, "on_a_pi", lambda: True), patch.object(bootstrap, "open_panel", real_enough):
        yield
