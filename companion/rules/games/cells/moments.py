"""What These Bloody Cells tells."""

from collections.abc import Iterator
from dataclasses import replace

from companion.rules.fields import Seat
from companion.rules.games.cells.run_moments import run_moment
from companion.rules.games.cells.views import CellsView, Ending
from companion.rules.moment import (
    Audience,
    Moment,
    NextStep,
    Passage,
    aside,
    ask,
    keyed,
    news,
    story,
    verdict,
    who,
)
from companion.rules.passages import closing, rules_of


def cells_moment(game: CellsView, audience: Audience) -> Moment:
    name, step = str(game.phase), None
    if game.phase == "making":
        opening = [story("cells.story"), rules_of("cells", audience)]
        asked = ask("cells.ask_the_plan" if game.vampires else "cells.making")
        passages = [*(() if game.vampires else opening), asked]
    elif game.ending:
        passages = [*_ending(game, game.ending)]
        learners = (seat for seat in game.escaped if seat in audience.party.seats)
        step = None if any(game.vampires[seat].may_learn for seat in learners) else closing(audience)
    elif game.phase == "unveiling":
        passages = [
            ask("cells.who_was_true"),
            *(told for seat in game.unveiled for told in _role(game, seat)),
        ]
        veiled = who(next(seat for seat in game.vampires if seat not in game.unveiled))
        step = NextStep(aside("cells.unveil", player=veiled), "unveil", {"player": veiled}, after=1.5)
    else:
        return run_moment(game, audience)
    return Moment(name, "prison", passages, step)


def _role(game: CellsView, seat: Seat) -> Iterator[Passage]:
    yield aside(
        "cells.was", player=who(seat), role=keyed(f"cells.roles.{'dark' if game.unveiled[seat] else 'light'}")
    )
    if seat in game.jobs:
        yield aside("cells.job_was", player=who(seat), job=keyed(game.jobs[seat]))


def _ending(game: CellsView, ending: Ending) -> Iterator[Passage]:
    for seat in [*game.unveiled][-1:]:
        yield from (replace(told, kind="rule") for told in _role(game, seat))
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
