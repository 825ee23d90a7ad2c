"""The box as a whole: the table with its camera and panel attached, and their threads."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from companion.backup.scheduler import BackupScheduler
from companion.camera.loop import CameraLoop, Tray
from companion.camera.reader_loader import ReaderLoader
from companion.convention.hall.reporter import Reporter
from companion.convention.table_status import status_of
from companion.decks.catalogue import DeckCatalogue
from companion.engine.broadcast import Broadcast
from companion.engine.command_queue import CommandQueue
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
    queue: CommandQueue
    broadcast: Broadcast
    camera_loop: CameraLoop
    panel: Panel
    demo: DemoCamera | None
    decks: DeckCatalogue
    reader_loader: ReaderLoader
    data: Path
    settings: Settings
    hall: Reporter
    backups: BackupScheduler


@contextmanager
def running(
    table: Table,
    camera: Camera | None,
    panel: Panel,
    decks: DeckCatalogue,
    data: Path,
    settings: Settings,
) -> Iterator[Box]:
    queue, broadcast = CommandQueue(table), Broadcast(table.snapshot)

    def report(tray: Tray) -> None:
        queue.post(lambda table: table.see(tray) if in_use.vouches_for(tray) else None)

    camera_loop = CameraLoop(camera, None, report)
    camera_loop.set_tray(settings.tray)
    if settings.lock_camera:
        camera_loop.lock()
    in_use = ReaderLoader(decks, camera_loop, republish=lambda: queue.post(Table.publish))
    demo = camera if isinstance(camera, DemoCamera) else None
    panel.when_pressed = lambda: queue.post(lambda table: table.button(held=True))
    panel.when_released = lambda: queue.post(lambda table: table.button(held=False))
    backups = BackupScheduler(data, table, queue)
    if demo:
        table.listeners.append(DemoSweeper(demo))
    table.listeners += [
        in_use.follow,
        Signals(panel),
        lambda snapshot: camera_loop.watch(snapshot.awaits is not None),
        broadcast.publish,
        backups.follow,
    ]
    table.publish()
    hall = Reporter(
        lambda: status_of(broadcast.latest, table.now(), camera_loop.fault, panel.fault),
        table.now,
        redraw=lambda: queue.post(Table.publish),
    )
    with ExitStack() as threads:
        threads.enter_context(queue)
        threads.enter_context(camera_loop)
        threads.enter_context(in_use)
        threads.enter_context(backups)
        threads.callback(broadcast.close)
        threads.callback(hall.close)
        yield Box(
            table, queue, broadcast, camera_loop, panel, demo, decks, in_use, data, settings, hall, backups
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
