"""A panel on mock pins and a clock of its own, with a whole record of what each pin did.

with Recording() as recording:
    recording.panel.play((Beat(0.1, light=True, tone=880),))
    recording.finish()
    assert recording.beacon == [(0, True), (0.1, False)]
"""

from collections import defaultdict

from gpiozero.pins.mock import MockFactory, MockPWMPin

from hardware.panel import Panel, Wiring


class RecordingPin(MockPWMPin):
    """Notes pitch as well, which gpiozero's own record leaves out."""

    def _set_state(self, value):
        super()._set_state(value)
        output = (self.frequency or True) if value else False
        record = self.factory.records[self.info.name]
        if output != (record[-1][1] if record else False):
            record.append((round(self.factory.clock(), 6), output))


class Recording:
    """Each record is a list of (time, output): False for off, True for on, or a passive buzzer's Hz."""

    def __init__(self, wiring=None, has_lantern=True):
        self.now = 0.0
        self.wiring = wiring or Wiring(buzzer_kind="passive")
        self.pins = MockFactory(pin_class=RecordingPin)
        self.pins.clock = lambda: self.now
        self.pins.records = defaultdict(list)
        self.panel = Panel(self.wiring, self.pins, has_lantern=has_lantern, clock=self.pins.clock)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.panel.close()

    def advance(self, seconds):
        """Lets that much time pass, at once."""
        until = self.now + seconds
        while (beat_ends := self.panel.tick()) <= until:
            self.now = beat_ends
        self.now = until

    def finish(self):
        """Lets time pass until everything queued has played."""
        while True:
            beat_ends = self.panel.tick()
            if not self.panel.playing:
                return
            self.now = beat_ends

    def press(self):
        self.pins.pin(self.wiring.button).drive_low()

    def release(self):
        self.pins.pin(self.wiring.button).drive_high()

    @property
    def beacon(self):
        return self._record_of(self.wiring.beacon)

    @property
    def buzzer(self):
        return self._record_of(self.wiring.buzzer)

    @property
    def lantern(self):
        return self._record_of(self.wiring.lantern)

    def _record_of(self, pin):
        return list(self.pins.records[f"GPIO{pin}"])
