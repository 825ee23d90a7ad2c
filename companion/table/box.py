"""The box as a whole: the table with its camera and panel attached, and their threads."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from companion.table.broadcast import Broadcast
from companion.table.settings import Settings
from companion.table.signals import Signals
from companion.table.table import Table
from companion.table.views import Snapshot
from companion.table.watcher import Watcher
from companion.table.writer import Writer
from companion.vision.sighting import CardReader, Picture
from hardware.cameras import Camera
from hardware.cameras.demo import DemoCamera
from hardware.panel import Panel


@dataclass
class Box:
    table: Table
    """Only its `words`, `deck` and `now` may be read from outside the writer."""
    writer: Writer
    broadcast: Broadcast
    watcher: Watcher
    panel: Panel
    demo: DemoCamera | None
    paint: Callable[[str], Picture]
    """The face of a card of the deck in use."""
    data: Path
    settings: Settings


@contextmanager
def running(
    table: Table,
    camera: Camera | None,
    reader: CardReader,
    panel: Panel,
    paint: Callable[[str], Picture],
    data: Path,
    settings: Settings,
) -> Iterator[Box]:
    writer, broadcast = Writer(table), Broadcast(table.snapshot)
    watcher = Watcher(camera, reader, report=lambda tray: writer.tell(lambda table: table.see(tray)))
    demo = camera if isinstance(camera, DemoCamera) else None
    panel.when_pressed = lambda: writer.tell(lambda table: table.button(held=True))
    panel.when_released = lambda: writer.tell(lambda table: table.button(held=False))
    if demo:
        table.listeners.append(DemoSweeper(demo))
    table.listeners += [
        Signals(panel),
        lambda snapshot: watcher.watch(snapshot.awaits is not None),
        broadcast.publish,
    ]
    table.publish()
    with ExitStack() as threads:
        threads.enter_context(writer)
        threads.enter_context(watcher)
        threads.callback(broadcast.close)
        yield Box(table, writer, broadcast, watcher, panel, demo, paint, data, settings)


class DemoSweeper:
    """Clears the demo table when its cards have served, as the players would clear the tray."""

    def __init__(self, demo: DemoCamera) -> None:
        self._demo = demo
        self._awaits: object = None

    def __call__(self, snapshot: Snapshot) -> None:
        if snapshot.awaits != self._awaits:
            self._awaits = snapshot.awaits
            self._demo.lay([])
