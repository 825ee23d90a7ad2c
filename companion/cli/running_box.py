"""The box as a whole: the table with its camera and panel attached, and their threads."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from companion.backup.scheduler import Caretaker
from companion.camera.loop import Tray, Watcher
from companion.camera.reader_loader import DeckInUse
from companion.convention.hall.reporter import Reporter
from companion.convention.table_status import doings_in
from companion.decks.catalogue import Decks
from companion.engine.broadcast import Broadcast
from companion.engine.command_queue import Writer
from companion.engine.signals import Signals
from companion.engine.table import Table
from companion.engine.views import Snapshot
from companion.storage.settings import Settings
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
    decks: Decks
    deck_in_use: DeckInUse
    data: Path
    settings: Settings
    hall: Reporter
    caretaker: Caretaker


@contextmanager
def running(
    table: Table,
    camera: Camera | None,
    panel: Panel,
    decks: Decks,
    data: Path,
    settings: Settings,
) -> Iterator[Box]:
    writer, broadcast = Writer(table), Broadcast(table.snapshot)

    def report(tray: Tray) -> None:
        writer.tell(lambda table: table.see(tray) if in_use.vouches_for(tray) else None)

    watcher = Watcher(camera, None, report)
    watcher.set_tray(settings.tray)
    if settings.lock_camera:
        watcher.lock()
    in_use = DeckInUse(decks, watcher, republish=lambda: writer.tell(Table.publish))
    demo = camera if isinstance(camera, DemoCamera) else None
    panel.when_pressed = lambda: writer.tell(lambda table: table.button(held=True))
    panel.when_released = lambda: writer.tell(lambda table: table.button(held=False))
    caretaker = Caretaker(data, table, writer)
    if demo:
        table.listeners.append(DemoSweeper(demo))
    table.listeners += [
        in_use.follow,
        Signals(panel),
        lambda snapshot: watcher.watch(snapshot.awaits is not None),
        broadcast.publish,
        caretaker.follow,
    ]
    table.publish()
    hall = Reporter(
        lambda: doings_in(broadcast.latest, table.now(), watcher.fault, panel.fault),
        table.now,
        redraw=lambda: writer.tell(Table.publish),
    )
    with ExitStack() as threads:
        threads.enter_context(writer)
        threads.enter_context(watcher)
        threads.enter_context(in_use)
        threads.enter_context(caretaker)
        threads.callback(broadcast.close)
        threads.callback(hall.close)
        yield Box(
            table, writer, broadcast, watcher, panel, demo, decks, in_use, data, settings, hall, caretaker
        )


class DemoSweeper:
    """Clears the demo table when its cards have served, as the players would clear the tray."""

    def __init__(self, demo: DemoCamera) -> None:
        self._demo = demo
        self._moment: object = None

    def __call__(self, snapshot: Snapshot) -> None:
        if (moment := (snapshot.awaits, snapshot.view["deck"])) != self._moment:
            self._moment = moment
            self._demo.lay([])
