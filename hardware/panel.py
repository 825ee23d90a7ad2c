"""The beacon, the lantern, the buzzer and the two buttons."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from math import inf
from typing import Literal, Self

from gpiozero import LED, DigitalInputDevice, Factory
from gpiozero.pins.mock import MockFactory

from companion.errors import BadInput
from companion.text.translation import N_, gettext
from hardware.board import on_a_pi
from hardware.buzzer import Buzzer
from hardware.patterns import Beat, Pattern, Playlist
from hardware.pins import explain, header_pins, mock_pins
from hardware.wiring import Part, Wiring

__all__ = ["Beat", "Gpio", "Panel", "Pattern", "Wiring", "open_panel"]

Gpio = Literal["auto", "lgpio", "mock"]

BOUNCE_SECONDS = 0.03  # lgpio swallows any tap shorter than this
PIN_LABELS = {
    "beacon": N_("beacon %(pin)s"),
    "lantern": N_("lantern %(pin)s"),
    "buzzer": N_("buzzer %(pin)s"),
    "button": N_("button %(pin)s"),
    "table_button": N_("table button %(pin)s"),
}


class Panel:
    """Plays patterns on a thread of its own, so that the game never waits for a light.

    `when_pressed` and `when_released` are for the lantern's button. They and `when_table_button_pressed` are
    called on gpiozero's thread, and should only enqueue.
    """

    def __init__(
        self,
        wiring: Wiring,
        pin_factory: Factory,
        *,
        fault: str | None = None,
        has_lantern: bool | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.wiring = wiring
        self.pin_factory = pin_factory
        self.fault = fault
        self.mocked = isinstance(pin_factory, MockFactory)
        self.when_pressed: Callable[[], object] | None = None
        self.when_released: Callable[[], object] | None = None
        self.when_table_button_pressed: Callable[[], object] | None = None
        self._lantern_is_real = not self.mocked if has_lantern is None else has_lantern
        self._clock = clock
        self._playlist = Playlist()
        self._beat_ends = inf
        self._closed = False
        self._changed = threading.Condition()
        try:
            self._claim_pins()
        except BaseException:
            pin_factory.close()
            raise
        self._player = threading.Thread(target=self._keep_time, name="panel", daemon=True)
        self._player.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def label(self) -> str:
        if self.mocked:
            return gettext("Mock pins, with no real lights or buzzer")
        pins = ", ".join(gettext(PIN_LABELS[part], pin=pin) for part, pin in self.wiring.pins.items())
        return gettext("GPIO pins: %(pins)s", pins=pins) if pins else gettext("No pins are in use")

    @property
    def has_lantern(self) -> bool:
        wired = bool(self.wiring.lantern and self.wiring.button)
        return wired and self._lantern_is_real and not self.fault

    @property
    def held(self) -> bool:
        """Whether either button is down."""
        return self.is_down("button") or self.is_down("table_button")

    @property
    def buzzer_sounds_low(self) -> bool:
        return self._buzzer is not None and self._buzzer.sounds_low

    @property
    def playing(self) -> bool:
        """Whether a queued pattern has yet to end."""
        return self._playlist.playing

    def is_down(self, button: Part) -> bool:
        with self._changed:
            return not self._closed and button in self._buttons and bool(self._buttons[button].is_active)

    def rewire(self, wiring: Wiring) -> None:
        """Change pins while running. If the new ones cannot be had, raises BadInput and keeps the old."""
        with self._changed:
            before = self.wiring
            self._release_pins()
            try:
                self.wiring = wiring
                self._claim_pins()
            except Exception as error:  # lgpio's errors have no narrower base
                self.wiring = before
                self._claim_pins()
                raise BadInput(explain(error)) from None

    def play(self, pattern: Pattern) -> None:
        """Plays the pattern once, after those that are already queued."""
        with self._changed:
            self._playlist.add(pattern)
            if pattern and not self.playing:
                self._start_next_beat()

    def rest_on(self, pattern: Pattern) -> None:
        """Has the beacon repeat the pattern, in silence, whenever nothing is queued."""
        with self._changed:
            if pattern != self._playlist.resting:
                self._playlist.rest_on(pattern)
                if not self.playing:
                    self._start_next_beat()

    def glow(self, on: bool) -> None:
        with self._changed, self._noting_faults():
            if self._lantern is not None and not self._closed:
                self._lantern.value = on

    def tick(self) -> float:
        """Moves on if the beat is over. Returns the clock's time at which to call again."""
        with self._changed:
            if self._clock() >= self._beat_ends:
                self._start_next_beat()
            return self._beat_ends

    def close(self) -> None:
        """Drives everything off first, since a Pi leaves a pin as it was last driven."""
        with self._changed:
            if self._closed:
                return
            self._release_pins()
            self._closed = True
            self._changed.notify()
        self._player.join()
        with self._noting_faults():
            self.pin_factory.close()

    def _release_pins(self) -> None:
        self._show(Beat(0))
        self.glow(False)
        with self._noting_faults():
            self._devices.close()

    def _claim_pins(self) -> None:
        wiring, pins = self.wiring, self.pin_factory
        with ExitStack() as devices:
            claim = devices.enter_context
            self._beacon = claim(LED(wiring.beacon, pin_factory=pins)) if wiring.beacon else None
            self._lantern = claim(LED(wiring.lantern, pin_factory=pins)) if wiring.lantern else None
            self._buzzer = None
            if wiring.buzzer:
                buzzer = Buzzer(wiring.buzzer, wiring.buzzer_kind, wiring.buzzer_sounds_low, pins)
                self._buzzer = claim(closing(buzzer))
            self._buttons = {
                part: claim(self._listen_to(part, pin))
                for part, pin in wiring.pins.items()
                if "button" in part
            }
            self._devices = devices.pop_all()

    def _listen_to(self, part: Part, pin: int) -> DigitalInputDevice:
        # gpiozero's Button would add a thread that wakes ten times a second, to time holds.
        button = DigitalInputDevice(
            pin, pull_up=True, bounce_time=BOUNCE_SECONDS, pin_factory=self.pin_factory
        )
        if part == "button":
            button.when_activated = lambda: self.when_pressed and self.when_pressed()
            button.when_deactivated = lambda: self.when_released and self.when_released()
        else:
            button.when_activated = lambda: (
                self.when_table_button_pressed and self.when_table_button_pressed()
            )
        return button

    def _keep_time(self) -> None:
        with self._changed:
            while not self._closed:
                self._changed.wait(min(self.tick() - self._clock(), threading.TIMEOUT_MAX))

    def _start_next_beat(self) -> None:
        if not self._closed:
            beat = self._playlist.next_beat()
            self._show(beat)
            self._beat_ends = self._clock() + beat.seconds
            self._changed.notify()

    def _show(self, beat: Beat) -> None:
        with self._noting_faults():
            if self._beacon is not None:
                self._beacon.value = beat.light
        with self._noting_faults():
            if self._buzzer is not None:
                self._buzzer.sound(beat.tone)

    @contextmanager
    def _noting_faults(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # lgpio's errors have no narrower base
            self.fault = explain(error)


def open_panel(gpio: Gpio, wiring: Wiring) -> Panel:
    """Open the panel. If the real pins cannot be used, it is a mock one whose `fault` says why."""
    if gpio == "mock" or (gpio == "auto" and not on_a_pi()):
        return Panel(wiring, mock_pins())
    try:
        return Panel(wiring, header_pins(wiring.chip))
    except Exception as error:
        return Panel(wiring, mock_pins(), fault=explain(error))
