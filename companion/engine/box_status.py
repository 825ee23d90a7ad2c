"""How the box's other parts are doing, as plain values, so that a page needs nothing but a snapshot."""

from typing import NamedTuple

from companion.decks.model import Deck


class CameraStatus(NamedTuple):
    label: str = ""
    has_camera: bool = False
    fault: str | None = None
    indices: str = "auto"
    window: bool = False
    """It looks up at cards that lie face down, and at whoever leans over it."""


class PanelStatus(NamedTuple):
    label: str = ""
    fault: str | None = None
    mocked: bool = True
    has_lantern: bool = False
    has_button: bool = False
    """Of either kind."""
    has_buzzer: bool = False


class DemoStatus(NamedTuple):
    cards: tuple[str, ...]


class Notice(NamedTuple):
    id: str
    text: str


class HallStatus(NamedTuple):
    name: str | None = None
    """This table's name on the board, if it reports to one."""
    connected: bool = False
    calling: bool = False
    heard: bool = False
    """A board has the call."""
    announcement: Notice | None = None


class BoxStatus(NamedTuple):
    camera: CameraStatus = CameraStatus()
    panel: PanelStatus = PanelStatus()
    demo: DemoStatus | None = None
    hall: HallStatus = HallStatus()
    decks: tuple[Deck, ...] = ()
    taught_version: str = ""
    """Changes with any change to a taught deck."""
    damaged: bool = False
    """Games from a corrupt journal are waiting to be restored."""
    settings_faults: tuple[str, ...] = ()
    """Why the box started without some or all of its settings."""
    first_start: bool = False
    has_screen: bool = False
    """On its own HDMI."""
    has_speaker: bool = False
    speaker_fault: str | None = None
    has_voice: bool = False
    """The box's own. Without it a browser reads aloud."""
    voice_fault: str | None = None
