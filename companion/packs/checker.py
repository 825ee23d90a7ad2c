"""Follows every way through an encounter's steps, so that no table ever meets a dead end or a gap."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Literal

from companion.packs.problems import Fault, instead_of, step_place
from companion.packs.schema import STEP_TEXTS, Page
from companion.rules.content import SUITS, TERRAINS
from companion.rules.party import ITEMS
from companion.rules.scripted.steps import (
    START,
    Ask,
    Card,
    Clock,
    Each,
    Effect,
    If,
    Poll,
    Say,
    Step,
    jumps_of,
    tallied,
)
from companion.text.words import BLANK

Kind = Literal["players", "number", "cards", "yes or no"] | tuple[str, ...]
"""A tuple lists the words that an answer can be."""
Known = dict[str, Kind]

AT_THE_START: Known = {
    **dict.fromkeys(("everyone", "reader", "poorest", "richest", *ITEMS), "players"),
    **dict.fromkeys(("curses", "travellers", "half"), "number"),
    "terrain": TERRAINS,
}
IN_EACH: Known = {"traveller": "players", "neighbour": "players"}
TALLIES: Known = {"total": "number", "yes": "players", "no": "players", "most": "players", "least": "players"}
COUNTABLE = ("players", "number", "yes or no")


def faults_in_script(page: Page, file: str) -> Iterator[Fault]:
    for field in "title", "blurb", "story", "challenge", "help", "closing", "bargain":
        known = AT_THE_START if field in ("story", "challenge", "help", "closing") else {}
        yield from (Fault(file, field, mend) for mend in _unknown_blanks(getattr(page, field) or "", known))
    yield from (Fault(file, place, mend) for place, mend in _Walk(page).mistakes())


class _Walk:
    """Visits each part after all that lead to it, knowing only the answers that every way there has given."""

    def __init__(self, page: Page) -> None:
        self._parts = page.steps
        self._known: dict[str, Known] = {START: AT_THE_START}
        self._in_each = {START: False}

    def mistakes(self) -> Iterator[tuple[str, str]]:
        if wrong := list(self._wrong_turnings()):
            yield from wrong
            return
        ways = {
            part: [to for step in steps for to in _ways_from(step)] for part, steps in self._parts.items()
        }
        try:
            order = list(TopologicalSorter(ways).static_order())
        except CycleError as error:
            circle = error.args[1][::-1]
            yield f"[[steps.{circle[0]}]]", f"{' → '.join(circle)} is a loop: send one of them elsewhere"
            return
        for part in reversed(order):
            if part in self._known:
                yield from self._mistakes_in(part)
            else:
                yield f"[[steps.{part}]]", "nothing leads here: name it in a `goto`, `then`, `else` or `each`"

    def _wrong_turnings(self) -> Iterator[tuple[str, str]]:
        if START not in self._parts:
            yield "steps", f"play has nowhere to begin: add [[steps.{START}]]"
        for part, steps in self._parts.items():
            for index, step in enumerate(steps):
                for to in (to for to in _ways_from(step) if to not in self._parts):
                    yield step_place(part, index), f'no part is called "{to}": {instead_of(to, self._parts)}'

    def _mistakes_in(self, part: str) -> Iterator[tuple[str, str]]:
        known, in_each, steps = self._known[part], self._in_each[part], self._parts[part]
        for index, step in enumerate(steps):
            mends = list(_misuses(step, known))
            if isinstance(step, Each):
                mends += ["one `each` cannot run inside another: move it after"] if in_each else []
                mends += self._arrive(step.part, known | IN_EACH, in_each=True)
                tallies = tallied(self._parts, step.part)
                known = known | {f"{name}_{end}": kind for name in tallies for end, kind in TALLIES.items()}
            for name, kind in _kept_by(step).items():
                if name in AT_THE_START | IN_EACH or known.get(name, kind) != kind:
                    mends.append(f'"{name}" already means something else: keep this under another name')
            known = known | _kept_by(step)
            for to in jumps_of(step):
                mends += self._arrive(to, known, in_each)
            yield from ((step_place(part, index), mend) for mend in mends)
            if _leaves(step):
                if steps[index + 1 :]:
                    yield step_place(part, index + 1), "play never gets this far: move or remove this step"
                return
        if not in_each:
            mend = "a dead end, with no outcome: finish with a `goto`, or a `say` that has a `result`"
            yield step_place(part, len(steps) - 1), mend

    def _arrive(self, part: str, known: Known, in_each: bool) -> list[str]:
        before = self._known.get(part, known)
        self._known[part] = {name: kind for name, kind in known.items() if before.get(name) == kind}
        if self._in_each.setdefault(part, in_each) != in_each:
            return [f'"{part}" is entered both inside and outside an `each`: give each its own copy']
        return []


def _ways_from(step: Step) -> list[str]:
    return jumps_of(step) + ([step.part] if isinstance(step, Each) else [])


def _leaves(step: Step) -> bool:
    both_ways = isinstance(step, If) and step.then and step.else_
    return bool(step.goto or both_ways or (isinstance(step, Say) and step.result))


def _kept_by(step: Step) -> Known:
    match step:
        case Card(keep=name):
            return {
                name: "cards",
                f"{name}_number": "number",
                f"{name}_suit": SUITS,
                f"{name}_odd": "yes or no",
            }
        case Clock(keep=str(name)):
            kinds: Known = {"countdown": "yes or no", "stopwatch": "number", "turns": "players"}
            return {name: kinds[step.kind]}
        case Ask(for_="yes or no" | "number" as kind):
            return {step.keep: kind}
        case Ask(for_="suit"):
            return {step.keep: SUITS}
        case Ask() | Poll():
            return {step.keep: tuple(step.options) if step.options else "players"}
    return {}


def _misuses(step: Step, known: Known) -> Iterator[str]:
    fields = dict(step)
    for text in *map(fields.get, ("text", *STEP_TEXTS)), *(fields.get("options") or {}).values():
        yield from _unknown_blanks(text or "", known)
    for name in filter(None, map(fields.get, ("who", "but", "among", "to"))):
        yield from _unless_among(name, known, "players")
    if isinstance(step, Effect) and step.using:
        yield from _unless_among(step.using, known, "cards")
    if isinstance(step, If):
        yield from _misuses_of_test(step, known)


def _misuses_of_test(test: If, known: Known) -> Iterator[str]:
    kind = known.get(test.name)
    if kind is None:
        yield _not_known(test.name, known)
    elif test.carries or test.holds:
        yield from _unless_among(test.name, known, "players")
    elif kind == "cards":
        yield f"cards are tested by {test.name}_number, {test.name}_suit or {test.name}_odd: use one of those"
    elif test.same_as:
        yield from _unless_among(test.same_as, known, kind)
    elif isinstance(test.is_, str):
        words = ("yes", "no") if kind == "yes or no" else kind if isinstance(kind, tuple) else ()
        if test.is_ not in words:
            yield f'"{test.name}" can never be "{test.is_}": {instead_of(test.is_, words)}'
    elif isinstance(kind, tuple):
        yield f'"{test.name}" is one of {", ".join(kind)}: test it with, say, is = "{kind[0]}"'
    elif isinstance(other := test.at_least or test.more_than, str):
        yield from _unless_among(other, known, *COUNTABLE)


def _unless_among(name: str, known: Known, *kinds: object) -> Iterator[str]:
    fitting = [one for one, kind in known.items() if kind in kinds]
    if name not in known:
        yield _not_known(name, known)
    elif name not in fitting:
        yield f'"{name}" is the wrong kind of answer for this: {instead_of(name, fitting)}'


def _unknown_blanks(text: str, known: Known) -> Iterator[str]:
    return (_not_known(name, known) for name in BLANK.findall(text) if name not in known)


def _not_known(name: str, known: Known) -> str:
    return (
        f'"{name}" is not known on every way here: `keep` it in an earlier step, or {instead_of(name, known)}'
    )
