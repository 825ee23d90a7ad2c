"""What is told during the run: enough for a table with no GM."""

from collections.abc import Iterator

from companion.rules.games.cells.obstacles import Stretch
from companion.rules.games.cells.views import Attempt, CellsView
from companion.rules.moment import (
    Audience,
    Keyed,
    Moment,
    NextStep,
    Passage,
    Route,
    Typed,
    aside,
    ask,
    keyed,
    news,
    rule,
    story,
    who,
)
from companion.rules.passages import roles_on_phones
from companion.text.translation import N_

CAST_ON_THE_PANEL = 5
"""A larger cast would not fit, and is in a drawer."""


def run_moment(game: CellsView, audience: Audience) -> Moment:
    course, stretch = game.obstacles, game.obstacles.stretch
    pictures = [course.names.get(number, "prison") for number in course.met]
    route = Route(pictures, course.to_come, is_chased=game.alarm)
    if game.attempt:
        passages = [_attempt(game.attempt, game.alarm).numbered(len(game.actions)).showing(route)]
    elif game.actions or course.met:
        scene = [*_scene(game, stretch)] if stretch else []
        passages = [*_last_action(game), *scene, *_omen(game), _turn(game).showing(route)]
    else:
        passages = [*_setting_out(game, audience), *_omen(game), ask("cells.turn").showing(route)]
    art = "chase" if stretch and stretch.chase else next(reversed(pictures), None)
    return Moment("run", "prison", passages, _next_step(game), art=art)


def _typed_or(typed: str, key: str) -> Typed | Keyed:
    return Typed(typed) if typed else keyed(key)


def _the_plan(game: CellsView) -> Typed | Keyed:
    return _typed_or(
        game.plan_in_words.rstrip("."),
        f"cells.plans.{game.stock_plan}" if game.stock_plan else "cells.no_plan",
    )


def _setting_out(game: CellsView, audience: Audience) -> Iterator[Passage]:
    if game.mode != "super_easy":
        yield from roles_on_phones(audience)
        yield rule("cells.betrayal")
    told = rule if len(game.vampires) <= CAST_ON_THE_PANEL else aside
    for seat, vampire in game.vampires.items():
        if vampire.persona:
            name, crime, bond = (
                _typed_or(getattr(vampire, part), f"cells.vampires.{vampire.persona}.{part}")
                for part in ("name", "crime", "bond")
            )
            key = "cells.is_alone" if vampire.bound_to == seat else "cells.is"
            yield told(key, player=who(seat), name=name, crime=crime, bond=bond, other=who(vampire.bound_to))
    yield news("cells.the_plan", plan=_the_plan(game))


def _last_action(game: CellsView) -> Iterator[Passage]:
    stretch = game.obstacles.stretch
    for action in () if stretch and stretch.is_new else game.actions[-1:]:
        split, player = action.split, who(action.player)
        yield aside("cells.paid", player=player, blood=split.blood, plan=split.plan).numbered(
            len(game.actions)
        )
        for seat in (action.victim, action.player if split.kills else None):
            if seat is not None:
                yield aside("cells.mist", player=who(seat))
                yield aside("cells.haunting", player=who(seat))
        if split.breaks_plan:
            yield news("cells.plan_breaks", plan=_the_plan(game))
    yield from (aside("cells.escaped", player=who(seat)) for seat in game.escaped)
    if game.alarm:
        yield aside("cells.alarm")


def _scene(game: CellsView, stretch: Stretch) -> Iterator[Passage]:
    if stretch.chase:
        yield from [story(f"cells.chases.{stretch.chase}"), rule("cells.chase")] * (not stretch.is_cleared)
    else:
        yield from _obstacle(f"cells.obstacles.{game.obstacles.met[-1]}", stretch, game)
    if stretch.complication:
        yield news("cells.complication", what=keyed(f"cells.complications.{stretch.complication}"))


def _obstacle(page: str, stretch: Stretch, game: CellsView) -> Iterator[Passage]:
    if not stretch.is_cleared:
        yield rule("cells.facing", title=keyed(f"{page}.title"), text=keyed(f"{page}.text"))
    if not stretch.paid:
        yield story(f"{page}.scene")
    if stretch.last_way in ("charm", "bite") and not game.actions[-1].split.kills:
        yield news(f"{page}.{'charmed' if stretch.last_way == 'charm' else 'bitten'}")
    if stretch.paid == stretch.price // 2:
        yield news(f"{page}.twist")
    if stretch.is_cleared:
        yield news(f"{page}.through")
        return
    if "bite" in stretch.ways:
        yield rule(f"{page}.wants")
    for way in (way for way in stretch.ways if way not in ("charm", "bite")):
        yield rule("cells.way", ability=keyed(f"cells.ability_names.{way}"), how=keyed(f"{page}.ways.{way}"))


def _omen(game: CellsView) -> Iterator[Passage]:
    if omen := game.obstacles.omen:
        yield news(f"cells.obstacles.{omen}.omen").varied(game.obstacles.omen_variation)


def _turn(game: CellsView) -> Passage:
    """It calls on whoever has waited longest."""
    stretch, player = game.obstacles.stretch, who(*game.longest_idle[:1])
    if stretch and stretch.is_cleared:
        return ask("cells.last_door" if game.at_the_last_door else "cells.onward").numbered(
            len(game.obstacles.met)
        )
    left = stretch.price - stretch.paid if stretch else 0
    key = "cells.who_acts" if not left else "cells.one_to_go" if left == 1 else "cells.to_go"
    return ask(key, player=player, actions=left).numbered(len(game.actions) + len(game.obstacles.met))


def _attempt(attempt: Attempt, alarm: bool) -> Passage:
    player = who(attempt.player)
    if attempt.roll is not None:
        return ask("cells.rolled_in_alarm" if alarm else "cells.rolled", player=player, roll=attempt.roll)
    if attempt.advice is None:
        return ask("cells.roll", player=player, sides=attempt.die, with_weakness=attempt.die_with_weakness)
    key = "cells.roll_weakened" if attempt.advice else "cells.roll_plain"
    return ask(key, player=player, sides=attempt.die_if(attempt.advice))


def _next_step(game: CellsView) -> NextStep | None:
    course, stretch = game.obstacles, game.obstacles.stretch
    if attempt := game.attempt:
        if len(attempt.splits) != 1:
            return None
        return NextStep(N_("Pay it"), "split", {"blood": attempt.splits[0].blood}, after=2)
    if stretch and not stretch.is_cleared:
        return None
    if course.to_come:
        return NextStep(N_("Meet the next obstacle"), "meet", after=3 if stretch or not course.met else None)
    if game.at_the_last_door:
        return NextStep(N_("Everyone escapes"), "break_out")
    return NextStep(N_("Run for it"), "chase", after=2) if stretch else None
