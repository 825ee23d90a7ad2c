"""How each public event looks and sounds. The panel and the page play the same patterns."""

from collections.abc import Iterable

from companion.engine.snapshot import Beacon, Snapshot
from companion.engine.unveiling import BUILD_UP
from companion.rules.scene import Cue
from hardware.panel import Beat, Panel, Pattern

# Five quickening, rising pulses that fill the build-up exactly, whatever comes after them.
_RISE: Pattern = tuple(
    beat
    for share, tone in ((0.3, 330), (0.25, 370), (0.2, 415), (0.15, 466), (0.1, 523))
    for beat in (Beat(BUILD_UP * share / 2, light=True, tone=tone), Beat(BUILD_UP * share / 2))
)
_GUILTY: Pattern = (*(Beat(0.12, light=True, tone=1047), Beat(0.06)) * 3, Beat(0.3))
_INNOCENT: Pattern = (Beat(0.6, light=True, tone=220), Beat(0.24))

PATTERNS: dict[Cue, Pattern] = {
    Cue.CARD_READ: (Beat(0.04, light=True, tone=1760), Beat(0.06, light=True), Beat(0.08)),
    Cue.WARNING: (Beat(0.15, light=True, tone=880), Beat(0.1)),
    Cue.TIME_UP: (Beat(0.1), Beat(1.2, light=True, tone=440), Beat(0.2)),
    Cue.BUILD_UP: _RISE,
    Cue.UNVEIL_GUILTY: _GUILTY,
    Cue.GUILTY: _GUILTY,
    Cue.UNVEIL_INNOCENT: _INNOCENT,
    Cue.INNOCENT: _INNOCENT,
    Cue.DEATH: (Beat(0.25, light=True, tone=196), Beat(0.35)),
    Cue.TOLL: (Beat(0.4, light=True, tone=165), Beat(0.4, light=True), Beat(0.6)),
    Cue.ALARM: (Beat(0.3, light=True, tone=988), Beat(0.3, light=True, tone=740), Beat(0.3)) * 4,
    Cue.CHIRP: (Beat(0.06, light=True, tone=1319), Beat(0.06, light=True, tone=1760), Beat(0.05)),
}

RESTING: dict[Beacon, Pattern] = {
    "dark": (),
    "steady": (Beat(1, light=True),),
    "blinking": (Beat(0.125, light=True), Beat(0.125)),
}


def pattern_of(cues: Iterable[Cue]) -> Pattern:
    return tuple(beat for cue in cues for beat in PATTERNS[cue])


class Signals:
    """Keeps the beacon and the buzzer in step with the snapshots, which hold no secret."""

    def __init__(self, panel: Panel) -> None:
        self._panel = panel
        self._played = 0

    def __call__(self, snapshot: Snapshot) -> None:
        if snapshot.cue_number != self._played:
            self._played = snapshot.cue_number
            self._panel.play(pattern_of(snapshot.cues))
        self._panel.rest_on(RESTING[snapshot.beacon])
