"""The one place that wires the parts together. No other module knows the whole box."""

import logging
import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import Timeout
from flask import Flask

from companion.backup.recovery import journal_files, open_table
from companion.backup.restore import Restorer
from companion.backup.scheduler import BackupScheduler
from companion.camera.demo_sweeper import DemoSweeper
from companion.camera.loop import CameraLoop
from companion.camera.reader_loader import ReaderLoader
from companion.camera.setup import CameraSetup
from companion.camera.tray import Tray
from companion.cli.cameras import choose_camera
from companion.convention.hall.reporter import Reporter
from companion.convention.table_status import status_of
from companion.decks.catalogue import DeckCatalogue
from companion.decks.tablet_teaching import Teaching
from companion.doctor.camera import CameraCheck
from companion.doctor.checkup import Doctor
from companion.doctor.parts import Parts
from companion.doctor.pins import PinsCheck
from companion.engine.box_status import BoxStatus, CameraStatus, DemoStatus, HallStatus, Notice, PanelStatus
from companion.engine.broadcast import Broadcast
from companion.engine.command_queue import CommandQueue
from companion.engine.signals import Signals
from companion.engine.snapshot import Snapshot
from companion.engine.table import Table
from companion.errors import BadInput
from companion.narrator.library import Library
from companion.narrator.playback import Playback
from companion.narrator.speech import Speech
from companion.packs.store import PackStore
from companion.storage.folder_lock import folder_lock
from companion.storage.journal import Journal
from companion.storage.settings import FILE_NAME, Settings, change_settings, usable_settings
from companion.text.translation import gettext
from hardware.board import known_date, on_a_pi
from hardware.cameras import Camera
from hardware.cameras.demo import DemoCamera
from hardware.panel import Gpio, Panel, open_panel
from hardware.screen import has_a_screen
from hardware.speaker import Speaker
from web.app import new_app
from web.auth import routes as pair
from web.auth.guard import Guard
from web.auth.pairing import Pairing
from web.manage import (
    backups,
    camera,
    decks,
    doctor,
    hall,
    history,
    packs,
    parts,
    settings_file,
    slots,
    teach,
    this_box,
)
from web.manage.deck_changes import DeckChanges
from web.manage.host_info import NOT_INSTALLED, HostInfo
from web.pages import Pages
from web.play import api, assets, display, gm, health, own_screen, seat, stage_media, welcome
from web.play.screens import Screens
from web.play.streams import Streams
from web.server.limits import RenderLock

log = logging.getLogger(__name__)


@dataclass
class Box:
    data: Path
    settings: Settings
    """As they were at the start."""
    settings_faults: list[str]
    table: Table
    """Only its `now` may be used from outside the queue."""
    queue: CommandQueue
    broadcast: Broadcast
    decks: DeckCatalogue
    packs: PackStore
    camera_loop: CameraLoop
    reader_loader: ReaderLoader
    camera_setup: CameraSetup
    demo: DemoCamera | None
    panel: Panel
    hall: Reporter
    backups: BackupScheduler
    doctor: Doctor
    speaker: Speaker
    parts: Parts
    speech: Speech
    library: Library


@contextmanager
def open_box(data: Path, camera_name: str, gpio: Gpio) -> Iterator[Box]:
    """Build the box from its real parts, and run its threads."""
    # Whatever can be refused comes first, before anything is written.
    (settings, settings_faults), catalogue = usable_settings(data), DeckCatalogue(data)
    chosen_camera = choose_camera(camera_name, catalogue.paint)
    with ExitStack() as stack:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            stack.enter_context(folder_lock(data))
        except Timeout:
            raise BadInput(
                gettext(
                    "Another table is running from %(data)s: stop it, or choose another --data.", data=data
                )
            ) from None
        if on_a_pi() and not journal_files(data) and not (data / FILE_NAME).exists():
            with suppress(BadInput):  # the table starts on a full disk too
                settings = change_settings(data, first_start=True)
        for fault in settings_faults:
            log.warning("%s", fault)
        with suppress(BadInput, OSError):  # the Decks page and the doctor say what is wrong
            catalogue.store.discard_unfinished()
            PackStore(data).discard_unfinished()
        panel = stack.enter_context(open_panel(gpio, settings.wiring))

        def table_on(journal: Journal) -> Table:
            return Table(
                journal,
                catalogue.with_id,
                time.monotonic,
                secrets.token_hex,
                panel.glow,
                catalogue.named,
                known_date,
            )

        table = stack.enter_context(open_table(data, table_on))
        table.use_pack(PackStore(data).read(settings.pack).pack)
        yield stack.enter_context(
            run_box(
                table, chosen_camera, panel, catalogue, data, settings, settings_faults, camera_name == "auto"
            )
        )


@contextmanager
def run_box(
    table: Table,
    source: Camera | None,
    panel: Panel,
    catalogue: DeckCatalogue,
    data: Path,
    settings: Settings,
    settings_faults: Sequence[str] = (),
    camera_is_optional: bool = False,
) -> Iterator[Box]:
    queue, broadcast = CommandQueue(table), Broadcast(table.snapshot)

    def republish() -> None:
        queue.post(Table.publish)

    def game_on() -> bool:
        return broadcast.latest.game_on

    def report(tray: Tray) -> None:
        queue.post(lambda table: table.see(tray) if readers.is_current(tray) else None)

    loop = CameraLoop(source, None, report)
    loop.switch(settings.camera or not camera_is_optional)
    speaker, pins_check = Speaker(settings.speaker), PinsCheck(panel, game_on)
    readers = ReaderLoader(catalogue, loop, republish)
    setup = CameraSetup(loop, readers, data, settings, game_on)
    demo = source if isinstance(source, DemoCamera) else None
    camera_check = CameraCheck(loop, setup, readers, catalogue, demo is not None, game_on)
    box = Box(
        data=data,
        settings=settings,
        settings_faults=list(settings_faults),
        table=table,
        queue=queue,
        broadcast=broadcast,
        decks=catalogue,
        packs=PackStore(data),
        camera_loop=loop,
        reader_loader=readers,
        camera_setup=setup,
        demo=demo,
        panel=panel,
        hall=Reporter(
            lambda: status_of(broadcast.latest, table.now(), loop.fault, panel.fault), table.now, republish
        ),
        backups=BackupScheduler(data, table.journal, queue, table.now),
        doctor=Doctor(data, camera_check, pins_check, speaker, lambda: broadcast.latest.storage_fault),
        speaker=speaker,
        speech=Speech(data, republish),
        library=Library(PackStore(data)),
        parts=Parts(data, pins_check, loop if camera_is_optional else None, speaker, settings.first_start),
    )
    panel.when_pressed = lambda: queue.post(lambda table: table.button(held=True))
    panel.when_released = lambda: queue.post(lambda table: table.button(held=False))
    panel.when_table_button_pressed = lambda: queue.post(Table.table_button)
    box.parts.listeners.append(lambda: queue.call(Table.publish))
    table.box_status = lambda: _status(box)
    playback = Playback(speaker, box.speech, box.library, republish)
    table.listeners += [*_listeners(box), box.speech.follow, playback.follow]
    table.voice = box.speech
    table.use_hosting(settings.hosting)
    with queue, loop, readers, box.backups, box.speech, playback, ExitStack() as closing:
        closing.callback(broadcast.close)
        closing.callback(box.hall.close)
        yield box


def create_app(box: Box, pairing: Pairing, host: HostInfo = NOT_INSTALLED) -> Flask:
    app, guard, now = new_app(uploads=box.data), Guard(pairing), box.table.now
    pages, streams, render_lock = (
        Pages(app, box.broadcast),
        Streams(box.broadcast),
        RenderLock(guard.is_paired),
    )
    screens, deck_changes = (
        Screens(app, pages, box.broadcast, now, host.name),
        DeckChanges(box.decks, box.queue),
    )
    restorer = Restorer(box.data, box.queue, box.decks, box.packs, box.backups)
    teaching = Teaching(box.decks.store)
    for_anyone = (
        api.routes(box.queue, box.broadcast, box.camera_loop, box.reader_loader, guard, streams, now),
        health.routes(box.broadcast, box.camera_loop, box.panel, box.backups),
        pair.routes(guard, pages, box.broadcast),
        seat.api(box.queue, box.broadcast, box.reader_loader, guard, host.origins),
        seat.pages(box.queue, box.broadcast, guard, pages, screens, streams),
        welcome.routes(host.name, pages),
        own_screen.routes(pairing, host.joining, screens, pages),
        doctor.api(box.doctor, box.backups.request_check, guard, host),
        render_lock.apply_to(assets.routes(box.decks, guard, screens, host.origins)),
        stage_media.routes(box.library, box.speech, box.broadcast),
        render_lock.apply_to(display.routes(screens, streams)),
    )
    for_the_gm = (
        gm.routes(box.queue, box.broadcast, box.camera_loop, box.demo, pages, screens, streams),
        history.routes(box.data, box.decks.with_id, box.broadcast, pages),
        camera.routes(box.camera_setup, box.decks, box.demo, box.queue, box.broadcast, pages),
        decks.routes(box.decks, deck_changes, teaching, pages),
        teach.routes(box.decks, deck_changes, teaching, box.camera_setup, pages),
        packs.routes(box.packs, box.decks, box.queue, box.broadcast, pages),
        slots.routes(box.data, box.broadcast, pages),
        hall.routes(box.data, box.hall, pages),
        doctor.page(box.doctor, box.backups.request_check, pages),
        backups.routes(box.data, box.decks, box.packs, box.backups, restorer, pages),
        parts.routes(box.parts, pages),
        this_box.routes(box.data, guard, host, pages),
        settings_file.routes(box.data, box.settings_faults, box.queue),
    )
    for routes in *for_anyone, *map(guard.for_the_gm, for_the_gm):
        app.register_blueprint(routes)
    return app


def _listeners(box: Box) -> list[Callable[[Snapshot], None]]:
    """The callbacks that get each snapshot, in order."""
    sweeper = box.demo and DemoSweeper(box.demo)

    saved = box.settings.hosting

    def save_the_hosting(snapshot: Snapshot) -> None:
        nonlocal saved
        if snapshot.hosting != saved:
            saved = snapshot.hosting
            try:
                settings = change_settings(box.data, hosting=saved.model_dump(exclude_none=True))
                if settings.indices_in_use != box.reader_loader.indices:
                    box.reader_loader.use_indices(settings.indices_in_use)
            except BadInput as error:  # it holds until the next start, and the panel says what is wrong
                log.warning("%s", error)

    def steer_the_camera(snapshot: Snapshot) -> None:
        if sweeper:
            sweeper.follow(snapshot.awaits, snapshot.deck.id)
        box.reader_loader.follow(snapshot.deck, snapshot.awaits is not None)
        box.camera_loop.watch(snapshot.camera_may_read)

    return [steer_the_camera, Signals(box.panel), box.broadcast.publish, box.backups.follow, save_the_hosting]


def _status(box: Box) -> BoxStatus:
    loop, panel, reporter, announcement = box.camera_loop, box.panel, box.hall, box.hall.announcement
    return BoxStatus(
        camera=CameraStatus(
            loop.label,
            loop.has_camera,
            loop.fault,
            box.reader_loader.indices,
            bool(loop.window and loop.has_camera),
        ),
        panel=PanelStatus(
            panel.label,
            panel.fault,
            panel.mocked,
            panel.has_lantern,
            bool(panel.wiring.button or panel.wiring.table_button),
            bool(panel.wiring.buzzer) and not panel.mocked,
        ),
        demo=DemoStatus(tuple(box.demo.cards)) if box.demo and loop.has_camera else None,
        hall=HallStatus(
            name=reporter.membership.name if reporter.membership else None,
            connected=reporter.connected,
            calling=reporter.calling_since is not None,
            heard=reporter.heard,
            announcement=Notice(announcement.id, announcement.text) if announcement else None,
        ),
        decks=tuple(box.decks.all()),
        taught_version=box.decks.version,
        damaged=bool(box.backups.damaged),
        settings_faults=tuple(box.settings_faults),
        first_start=box.parts.first_start,
        has_screen=has_a_screen(),
        has_speaker=box.speaker.card is not None,
        speaker_fault=box.speaker.fault,
        has_voice=box.speech.is_ready,
        voice_fault=box.speech.fault,
    )
