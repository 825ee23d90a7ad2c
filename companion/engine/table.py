"""The table in play: taps, cards, the button and time go in; snapshots come out.

Nothing here waits or starts a thread. `CommandQueue` makes every call from one.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from math import inf

from companion.camera.tray import Tray
from companion.camera.tray_input import CardFields, TrayInput
from companion.decks.model import Deck
from companion.engine.box_status import BoxStatus
from companion.engine.clock import Clock
from companion.engine.command import Command
from companion.engine.handler import CommandHandler
from companion.engine.lantern import HANDOVER, READING, WINDOW
from companion.engine.live import Live
from companion.engine.moments import moment_of, time_warning, unveiling, with_a_hint, with_warning
from companion.engine.position import Position
from companion.engine.script import Script, Step, script_of
from companion.engine.snapshot import Beacon, Snapshot, Undo
from companion.engine.telling import NoVoice, Voice
from companion.engine.unveiling import BUILD_UP, UNVEILINGS, Unveiling
from companion.engine.views import Json, TableView, as_json, view_of
from companion.errors import Refused
from companion.packs.loader import builtin_pack
from companion.packs.renderer import TextRenderer
from companion.packs.schema import Pack
from companion.packs.versions import PackVersion, PackVersions
from companion.rules.game import SeatSecret, Viewer
from companion.rules.refusal import Refusal, require
from companion.rules.scene import Awaited, Cue
from companion.rules.versions import CannotOpen
from companion.storage.hosting_settings import Hosting
from companion.storage.journal import Journal, NotSaved
from companion.text.catalogues import language_called
from companion.text.translation import N_, use_language
from companion.text.words import Words

SAVE_SECONDS = 1.0
DOUBLE_PRESS_SECONDS = 0.5
SLOT_REDRAW_SECONDS = 5.0
"""What will still fit in a slot changes with the time left."""


class Table:
    def __init__(
        self,
        journal: Journal,
        decks: Callable[[str], Deck],
        now: Callable[[], float],
        new_secret: Callable[[], str],
        glow: Callable[[bool], None] = lambda on: None,
        deck_named: Callable[[str], Deck] | None = None,
        today: Callable[[], date | None] = lambda: None,
    ) -> None:
        """`decks` finds a deck by its id. `deck_named` is needed only where a name may differ from that."""
        self.journal = journal
        self.now = now
        self.listeners: list[Callable[[Snapshot], None]] = []
        self.box_status: Callable[[], BoxStatus] = BoxStatus
        self.voice: Voice = NoVoice()
        self._glow = glow
        self._packs = PackVersions(journal, decks)
        self._pack_broken = False
        self._handler = CommandHandler(
            journal, self._packs, deck_named or decks, now, new_secret, today, self._has_window
        )
        self._tray_input = TrayInput()
        self._button_held = False
        self._button_wakes = -inf
        self._time_warning: int | None = None
        self._unveiling: Unveiling | None = None
        self._storage_fault: str | None = None
        self._saved_at = self._published_at = now()
        self._not_resumed: str | None = None
        try:
            self.live = self._handler.resume()
        except CannotOpen as reason:
            self.live, self._not_resumed = Live(), str(reason)
        self.snapshot = self._snapshot(cues=(), cue_number=0, silently=True)

    @property
    def position(self) -> Position:
        return self.live.position

    @property
    def pack_version(self) -> PackVersion:
        return self._packs.of(self.position.state)

    @property
    def deck(self) -> Deck:
        return self.snapshot.deck

    @property
    def words(self) -> Words:
        return self.snapshot.pack_version.words

    @property
    def needs_fast_ticks(self) -> bool:
        clock = self.live.clock
        narrating = self.snapshot.narration or self.will_go_on
        return bool(self._unveiling or self.live.lantern.window or (clock and clock.running) or narrating)

    @property
    def will_go_on(self) -> bool:
        """The narrator is about to take the next step by itself."""
        return self._step_due() is not None

    def use_hosting(self, hosting: Hosting) -> None:
        self.live = replace(self.live, hosting=hosting)
        self.publish()

    def use_pack(self, pack: Pack | None) -> None:
        """Choose the pack. None means an unreadable one. A journey under way keeps its own copy."""
        self._packs.chosen, self._pack_broken = pack or builtin_pack(), pack is None
        self.publish()

    def execute(self, command: Command, cues: Sequence[Cue] = ()) -> Snapshot:
        """Raises Malformed, Refused or NotSaved, and then nothing has changed."""
        before = self.position
        try:
            self.live = self._handler.execute(self.live, command)
        except Refusal as refusal:
            raise Refused(self._explain(refusal)) from None
        except NotSaved as error:
            self._note_storage_fault(error)
            raise
        after = self.position
        if after.differs_only_in_secret_from(before):
            return self.snapshot
        if (after.table, after.state.rounds) != (before.table, before.state.rounds):
            self._unveiling = None
        if after.revision != before.revision:
            self._storage_fault = self._not_resumed = self._tray_input.objection = None
            if command.do == "undo" or Cue.CARD_READ in cues:
                self._tray_input.forget_cards()
            if command.do == "undo" and self._unveiling:
                # A clock that one verdict stops and the other does not would tell which it was.
                self.live, self._unveiling = replace(self.live, clock=self._unveiling.clock), None
        self._drive_the_lantern()
        if command.do in ("undo", "open") and after.revision != before.revision:
            return self._publish((), silently=True)
        if not {*UNVEILINGS} & {*self.live.cues}:
            return self.publish([*cues, *self.live.cues])
        last = self.snapshot
        held = (*(self._unveiling.held_cues if self._unveiling else ()), *self.live.cues)
        self._unveiling = Unveiling(last.public, last.clock, last.script.moment, self.now() + BUILD_UP, held)
        return self._publish((*cues, Cue.BUILD_UP))

    def see(self, tray: Tray) -> None:
        window = self.snapshot.box.camera.window
        awaited = self.snapshot.awaits if self.snapshot.camera_may_read else None
        try:
            if (cards := self._tray_input.cards_for(awaited, tray, window)) and awaited:
                self._answer(awaited, cards)
                return
        except Refusal as refusal:
            self._tray_input.objection = self._explain(refusal)
        except (Refused, NotSaved) as error:
            self._tray_input.objection = str(error)
        self.publish()

    def accept_tray(self, at: int) -> None:
        """Take the one card in the tray as the answer, though it lay there before. No page need name it."""
        awaited = self.snapshot.awaits
        try:
            if awaited is None or at != self.position.revision or not self.snapshot.camera_may_read:
                raise Refusal("table.stale")
            self._answer(awaited, self._tray_input.only_card())
        except Refusal as refusal:
            raise Refused(self._explain(refusal)) from None

    def see_photo(self, cards: Sequence[str], at: int) -> Snapshot:
        """Take the cards of a photo as if they had been laid in the tray at that revision."""
        awaited = self.snapshot.awaits
        try:
            if awaited is None or at != self.position.revision:
                raise Refusal("table.stale")
            if fields := self._tray_input.cards_in_photo(awaited, cards):
                self._answer(awaited, fields)
        except Refusal as refusal:
            raise Refused(self._explain(refusal)) from None
        finally:
            self.publish()
        return self.snapshot

    def _answer(self, awaited: Awaited, cards: CardFields) -> None:
        fields = awaited.model_dump(include={"do", "player"}, exclude_none=True, context=self.position.names)
        self.execute(Command(**fields, **cards), cues=[Cue.CARD_READ])

    def button(self, held: bool) -> None:
        """The lantern's button lights it during its round, and otherwise serves as the table button."""
        self._button_held, lantern = held, self.live.lantern
        if lantern.roles and not lantern.by_tablet:
            self.live = replace(self.live, lantern=lantern.pressed(self.now()) if held else lantern)
            self.publish()
        elif held:
            self.table_button()

    def table_button(self) -> None:
        """Do the one obvious thing, which the page names."""
        if (press := self.snapshot.press) and self.now() >= self._button_wakes:
            self._button_wakes = self.now() + DOUBLE_PRESS_SECONDS
            with suppress(Refused, NotSaved):
                self.execute(Command(**press.command))

    def look(self, player: str) -> SeatSecret:
        """The lantern on screen: open this player's window, and return what they are told."""
        lantern = self.live.lantern
        try:
            require(self.position.names.seat_of(player) == lantern.player, "lantern.not_now")
        except Refusal as refusal:
            raise Refused(self._explain(refusal)) from None
        assert self.position.state.game, "the lantern goes round only in a game"
        secret = self.position.state.game.seat_secrets()[lantern.roles[0][0]]
        self.live = replace(
            self.live, lantern=lantern.looked_into(self.now(), READING if secret.words else WINDOW)
        )
        self.publish()
        return secret

    def secrets(self) -> Json | None:
        """What a referee may see. It is never put in a snapshot."""
        game = self.position.state.game
        secrets = game.secrets() if game else None
        return as_json(secrets, self.position.names) if secrets else None

    def tick(self) -> None:
        self._drive_the_lantern()
        if self._unveiling and self.now() >= self._unveiling.ends:
            held, self._unveiling = self._unveiling.held_cues, None
            self.publish(held)
        try:
            self._narrate()
            self._run_the_clocks()
        except NotSaved as error:
            clock = self.live.clock
            self.live = replace(self.live, clock=clock and clock.with_pause(self.now(), True))
            self._note_storage_fault(error)

    def journal_replaced(self) -> None:
        """Reload the position after the table was copied to a new journal, where entries have other ids."""
        if self.position.table:
            saved = Position.saved(self.journal, self.position.table)
            self.live = replace(self.live, position=replace(saved, names=self.position.names))
            self._handler.save_clocks(self.live)

    def publish(self, cues: Iterable[Cue] = ()) -> Snapshot:
        if self._unveiling is None:
            return self._publish(tuple(cues))
        self._unveiling = replace(self._unveiling, held_cues=(*self._unveiling.held_cues, *cues))
        return self._publish(())

    def _publish(self, cues: tuple[Cue, ...], silently: bool = False) -> Snapshot:
        last, position = self.snapshot, self.position
        if self.live.hosting.language != last.hosting.language:
            use_language(language_called(self.live.hosting.language))
        self._tray_input.ask((position.table, position.state.rounds, self._awaited()))
        self.snapshot = self._snapshot(cues or last.cues, last.cue_number + bool(cues), silently)
        self._published_at = self.now()
        for listener in self.listeners:
            listener(self.snapshot)
        return self.snapshot

    def _drive_the_lantern(self) -> None:
        now = self.now()  # once, or a window that is just closing could begin another flash
        before, lantern = self.live.lantern, self.live.lantern.at(now)
        self.live = replace(self.live, lantern=lantern)
        self._glow(lantern.is_lit(now, self._button_held))
        if lantern.roles != before.roles:
            if not lantern.roles:
                self._button_wakes = now + HANDOVER
                with suppress(NotSaved):  # the page will then offer to tell the roles again
                    self.live = self._handler.roles_told(self.live)
            self.publish([Cue.CHIRP])

    def _narrate(self) -> None:
        now, before = self.now(), self.live.telling
        self.live = replace(self.live, telling=before.at(now, self._voice()))
        if self.live.telling is not before or self._warning_due() != self._time_warning:
            self.publish()
        if self.live.telling.current is None and any(clock.paused for clock in self.live.clocks):
            self.live = replace(
                self.live, telling=replace(self.live.telling, since=now)
            )  # the wait starts again
        if (step := self._step_due()) and self.live.telling.has_waited(step.after or 0, now):
            self.live = replace(self.live, telling=replace(self.live.telling, stays=True))  # one try
            with suppress(Refused):
                self.execute(Command(**step.command))

    def _step_due(self) -> Step | None:
        """The step that the narrator will take by itself."""
        live, step = self.live, self.snapshot.script.step
        is_held = live.telling.stays or live.roles_untold or any(clock.paused for clock in live.clocks)
        return step if live.hosting.narrator and step and step.after is not None and not is_held else None

    def _voice(self) -> Voice:
        return self.voice if self.live.hosting.narrator else NoVoice()

    def _warning_due(self) -> int | None:
        is_wanted = self.live.hosting.narrator or "blind" in self.position.state.party.needs
        return time_warning(self._public_clock(), self.now()) if is_wanted else None

    def _script(self, public: TableView, box: BoxStatus, silently: bool) -> Script:
        """Also brings the telling up to it."""
        position, version, now = self.position, self.pack_version, self.now()
        self._time_warning = self._warning_due()
        if self._unveiling:
            moment = unveiling(self._unveiling.moment)
        else:
            moment = moment_of(public, position.state.party, box, version, self.live.phones)
            moment = with_a_hint(moment, public, box) if self.live.hosting.narrator else moment
            moment = with_warning(moment, self._time_warning)
        script = script_of(moment, TextRenderer(version), position.names)
        scene = position.table, position.state.rounds, moment.name
        telling = (
            self.live.telling if self.live.hosting.narrator else self.live.telling.overtaken(script, now)
        )
        telling = telling.following(scene, script, now, silently).at(now, self._voice())
        self.live = replace(self.live, telling=telling)
        return script

    def _run_the_clocks(self) -> None:
        now, clock = self.now(), self.live.clock
        if clock and clock.running and clock.left(now) == 0:
            self.execute(Command(do="expire"))
        elif clock and self._beacon() != self.snapshot.beacon:
            self.publish([Cue.WARNING] if clock.countdown.warning_sounds else [])
        if (slot_clock := self.live.slot_clock) and slot_clock.running:
            ran_out = slot_clock.seconds_left > 0 and slot_clock.left(now) == 0
            if ran_out or now >= self._published_at + SLOT_REDRAW_SECONDS:
                self.live = replace(self.live, slot_clock=slot_clock.at(now))
                self.publish([Cue.TIME_UP] if ran_out else [])
        if any(one.running for one in self.live.clocks) and now >= self._saved_at + SAVE_SECONDS:
            self._saved_at = now
            self._handler.save_clocks(self.live)

    def _snapshot(self, cues: tuple[Cue, ...], cue_number: int, silently: bool) -> Snapshot:
        live, position, state, game = self.live, self.position, self.position.state, self.position.state.game
        lantern, slot_time = live.lantern.public(), live.slot_time(self.now())
        pack_version = self.pack_version
        deck = pack_version.links.deck.name
        views = {viewer: view_of(state, viewer, lantern, slot_time, deck) for viewer in Viewer}
        if self._unveiling:
            views[Viewer.PUBLIC] = self._unveiling.view
        script = self._script(views[Viewer.PUBLIC], box := self.box_status(), silently)
        return Snapshot(
            views=views,
            names=position.names,
            table=position.table,
            revision=position.revision,
            undo=self._undo(),
            unveiling=self._unveiling is not None,
            game_on=state.game_on or self._unveiling is not None,
            setting_up=game is not None and game.setting_up,
            title_key=game.title_key if game else None,
            clocks={Viewer.GM: live.clock, Viewer.PUBLIC: self._public_clock()},
            roles_untold=live.roles_untold,
            slot_clock=live.slot_clock,
            stopwatch=live.stopwatch,
            beacon=self._beacon(),
            tray=self._tray_input.view(self._awaited(), box.camera.window),
            cues=cues,
            cue_number=cue_number,
            pack_version=pack_version,
            chosen_pack=self._packs.chosen,
            pack_broken=self._pack_broken,
            storage_fault=self._storage_fault,
            not_resumed=self._not_resumed,
            box=box,
            script=script,
            telling=self.live.telling,
            hosting=live.hosting,
            phones=live.phones,
            with_secrets=[*game.seat_secrets()] if game else (),
            rounds=state.rounds,
        )

    def _has_window(self) -> bool:
        return self.snapshot.box.camera.window and not self.snapshot.box.camera.fault

    def _awaited(self) -> Awaited | None:
        return None if self._unveiling else self.position.state.awaited()

    def _public_clock(self) -> Clock | None:
        return self._unveiling.clock if self._unveiling else self.live.clock

    def _undo(self) -> Undo | None:
        position, game = self.position, self.position.state.game
        if tap := self.live.last_tap:
            return Undo(tap.label)
        if do := position.undoable:
            return Undo(position.state.undo_label(do), game.undo_warning(do) if game else None)
        return Undo(N_("seating this group")) if position.is_new_group else None

    def _beacon(self) -> Beacon:
        clock = self._public_clock()
        if not clock or not clock.running:
            return "dark"
        return "blinking" if clock.warning(self.now()) else "steady"

    def _note_storage_fault(self, error: NotSaved) -> None:
        self._storage_fault = str(error)
        self.publish()

    def _explain(self, refusal: Refusal) -> str:
        return TextRenderer(self.pack_version).refusal(refusal, self.position.names)
