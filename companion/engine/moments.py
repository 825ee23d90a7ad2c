"""Finds the moment that a table is at, from what its screens may show."""

from collections.abc import Mapping
from dataclasses import replace

from companion.engine.box_status import BoxStatus
from companion.engine.clock import Clock
from companion.engine.lantern import LanternView
from companion.engine.phones import Phones
from companion.engine.views import TableView
from companion.packs.versions import PackVersion
from companion.rules.content import Content
from companion.rules.modes.journey_moments import detour_of, journey_moment, threshold
from companion.rules.modes.practice import PracticeView
from companion.rules.modes.slot.moments import slot_moment
from companion.rules.moment import Audience, Moment, NextStep, Ring, aside, ask, keyed, rule, story, who
from companion.rules.party import Party
from companion.rules.passages import debt_of, roles_on_phones
from companion.rules.scene import Awaited
from companion.rules.state import KINDS, kind_of
from companion.text.translation import N_

UNTOLD = "untold"
"""The moment of a game that does not say what the table is told."""
WAITED_FOR = "next", "lantern_pass", "fates", "break_out", "nightfall"
TIME_WARNINGS = 60, 30, 10
WARNING_SECONDS = 4
"""For so long a warning is worth saying."""


def moment_of(view: TableView, party: Party, box: BoxStatus, pack: PackVersion, phones: Phones) -> Moment:
    audience = Audience(
        party,
        has_camera=box.camera.has_camera and not box.camera.fault,
        has_window=box.camera.window and not box.camera.fault,
        phones=[seat for seat in party.seats if seat in phones.seats.values()],
        has_button=box.panel.has_button and not box.panel.mocked,
        has_lantern=box.panel.has_lantern,
        has_more=bool(view.journey or view.slot),
        in_slot=view.slot is not None,
        has_spare_cards=view.slot is not None and view.slot.spare_cards,
        helpful=pack.links.content.helpful,
        need_a_blessing=pack.links.content.need_a_blessing,
        on_arrival=[*detour_of(view.journey.path[-1])] if view.journey and view.journey.path else (),
    )
    moment = _of_the_game_or_mode(view, audience, pack.links.content)
    if audience.has_window:
        moment = _face_down(moment, view.awaits, pack.words.texts)
    if view.lantern and view.game:
        return _telling_roles(moment, view.lantern, view.game.name, audience)
    return _practising(moment, view.practice, audience) if view.practice else moment


def unveiling(before: Moment) -> Moment:
    return replace(before, name="unveiling", passages=[ask("host.unveiling")], step=None)


def time_warning(clock: Clock | None, now: float) -> int | None:
    """A short clock gets none, and one whose last seconds are silent gets none for those."""
    if clock is None or not clock.running or clock.countdown.hidden or clock.countdown.counts_up:
        return None
    marks = (mark for mark in TIME_WARNINGS if mark * 2 <= clock.countdown.seconds)
    due = next((mark for mark in marks if mark - WARNING_SECONDS < clock.left(now) <= mark), None)
    return None if due and due <= clock.countdown.warning and not clock.countdown.warning_sounds else due


def with_warning(moment: Moment, seconds: int | None) -> Moment:
    return replace(moment, passages=[*moment.passages, aside(f"host.clock.{seconds}")]) if seconds else moment


def with_a_hint(moment: Moment, view: TableView, box: BoxStatus) -> Moment:
    """A table that only listens is told what the narrator is waiting for."""
    step, awaited = moment.step, view.awaits
    if step and step.after is None and step.do in WAITED_FOR:
        hint = "press" if box.panel.has_button and not box.panel.mocked else "tap"
    elif awaited and not (step or awaited.quiet or awaited.secret or box.camera.has_camera):
        hint = "enter"
    else:
        return moment
    return replace(moment, passages=[*moment.passages, aside(f"host.waiting.{hint}")])


def _face_down(moment: Moment, awaited: Awaited | None, texts: Mapping[str, str]) -> Moment:
    passages = [
        replace(passage, key=f"window.{passage.key}") if f"window.{passage.key}" in texts else passage
        for passage in moment.passages
    ]
    is_unsaid = awaited and not awaited.quiet and passages == list(moment.passages)
    return replace(moment, passages=passages + [rule("window.any")] * bool(is_unsaid))


def _of_the_game_or_mode(view: TableView, audience: Audience, content: Content) -> Moment:
    if game := view.game:
        kind = KINDS[kind_of(game.name)]
        return kind.moment_of(game, audience) or Moment(UNTOLD, kind.setting, art=game.name)
    if view.slot:
        return slot_moment(view.slot, audience)
    if view.journey:
        return journey_moment(view.journey, audience, content)
    if view.sought and view.sought.card and view.sought.encounter:
        return threshold(view.sought.encounter, view.sought.card, "thicket", audience, content)
    if view.sought:
        return Moment("seeking", "thicket", [ask("host.seek")])
    return Moment("lobby", "hearth", [story("party.flight")] * view.fled + [*debt_of(audience)])


def _telling_roles(moment: Moment, lantern: LanternView, game: str, audience: Audience) -> Moment:
    if lantern.player is not None:
        turn = ask("host.roles.turn", player=who(lantern.player))
        return replace(moment, name="roles", passages=[turn], step=None, figure=Ring(turn=lantern.player))
    roles = {role: keyed(f"{game}.roles.{role}") for role in ("light", "dark")}
    how = ask("host.roles.by_lantern" if audience.has_lantern else "host.roles.by_tablet", **roles)
    how = ask("moderator.by_tablet") if lantern.by_tablet else how
    return replace(
        moment,
        name="roles",
        passages=[*roles_on_phones(audience), how],
        step=NextStep(N_("Pass it round"), "lantern_pass"),
    )


def _practising(moment: Moment, practice: PracticeView, audience: Audience) -> Moment:
    do, fields = ("slot_next", {}) if audience.in_slot else ("practice", {"on": False})
    step = (
        NextStep(N_("Play for real"), do, fields, after=3)
        if practice.answered == practice.questions
        else None
    )
    return Moment("practice", moment.place, [*practice.passages()], step, art=practice.game)
