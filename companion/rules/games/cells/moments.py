"""What These Bloody Cells tells."""

from collections.abc import Iterator

from companion.rules.games.cells.views import Attempt, CellsView, Ending
from companion.rules.moment import (
    Audience,
    Moment,
    NextStep,
    Passage,
    aside,
    ask,
    keyed,
    news,
    rule,
    story,
    verdict,
    who,
)
from companion.rules.passages import closing, roles_on_phones, rules_of
from companion.text.translation import N_


def cells_moment(game: CellsView, audience: Audience) -> Moment:
    name, step = str(game.phase), None
    if game.phase == "making":
        opening = [story("cells.story"), rules_of("cells", audience)]
        passages = [*(() if game.vampires else opening), ask("cells.making")]
    elif game.ending:
        passages = [*_ending(game, game.ending)]
        learners = (seat for seat in game.escaped if seat in audience.party.seats)
        step = None if any(game.vampires[seat].may_learn for seat in learners) else closing(audience)
    elif game.phase == "unveiling":
        passages = [ask("cells.who_was_true"), *(_role(seat, dark) for seat, dark in game.unveiled.items())]
        veiled = who(next(seat for seat in game.vampires if seat not in game.unveiled))
        step = NextStep(aside("cells.unveil", player=veiled), "unveil", {"player": veiled}, after=1.5)
    else:
        is_untold = game.mode != "super_easy" and not (game.actions or game.obstacles.met or game.attempt)
        passages = [*(roles_on_phones(audience) if is_untold else ()), *_run(game)]
        step = _next_obstacle(game)
    return Moment(name, "prison", passages, step)


def _run(game: CellsView) -> Iterator[Passage]:
    """The scene is told once, and stays on the screens while the vampires act."""
    if game.attempt:
        yield _attempt(game.attempt, game.alarm).numbered(len(game.actions))
        return
    for action in game.actions[-1:]:
        split, player = action.split, who(action.player)
        yield aside("cells.paid", player=player, blood=split.blood, plan=split.plan).numbered(
            len(game.actions)
        )
        for seat in (action.victim, action.player if split.kills else None):
            if seat is not None:
                yield aside("cells.mist", player=who(seat))
    yield from (aside("cells.escaped", player=who(seat)) for seat in game.escaped)
    if game.alarm:
        yield aside("cells.alarm")
    for number in game.obstacles.met[-1:]:
        yield ask(
            "cells.facing",
            title=keyed(f"cells.obstacles.{number}.title"),
            text=keyed(f"cells.obstacles.{number}.text"),
        )
    if game.obstacles.omen:
        yield news(f"cells.obstacles.{game.obstacles.omen}.omen")
    if not game.actions:
        yield rule("cells.turn")


def _attempt(attempt: Attempt, alarm: bool) -> Passage:
    player = who(attempt.player)
    if attempt.roll is None:
        return ask("cells.roll", player=player, sides=attempt.die, with_weakness=attempt.die_with_weakness)
    return ask("cells.rolled_in_alarm" if alarm else "cells.rolled", player=player, roll=attempt.roll)


def _next_obstacle(game: CellsView) -> NextStep | None:
    if attempt := game.attempt:
        if len(attempt.splits) != 1:
            return None
        return NextStep(N_("Pay it"), "split", {"blood": attempt.splits[0].blood}, after=2)
    if not game.obstacles.to_come:
        return None
    return NextStep(N_("Meet the next obstacle"), "meet", after=None if game.obstacles.met else 1)


def _role(seat: int, dark: bool) -> Passage:
    return aside(
        "cells.was", player=who(seat), role=keyed("cells.roles.dark" if dark else "cells.roles.light")
    )


def _ending(game: CellsView, ending: Ending) -> Iterator[Passage]:
    yield from (_role(seat, dark) for seat, dark in [*game.unveiled.items()][-1:])
    yield verdict(f"cells.results.{game.result}")
    if game.result == "betrayers":
        yield news("cells.free_for_ever", players=who(*ending.winners))
    elif ending.winners:
        yield news("cells.free", players=who(*(game.escaped or ending.winners)))
    if game.mode != "super_easy" and game.result != "betrayers":
        yield news(
            "cells.chronicle.betrayers" if ending.betrayers else "cells.no_betrayer",
            players=who(*ending.betrayers),
        )
    if game.retired:
        yield news("cells.retire", players=who(*game.retired))
    yield story(f"cells.endings.{game.result}")
    yield story("cells.closing")
