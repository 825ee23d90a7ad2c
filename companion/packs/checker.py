"""Follows every way through an encounter's steps, so that no table ever meets a dead end or a gap."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from companion.packs.problems import Fault, step_place
from companion.packs.schema import Page
from companion.rules.scripted.box_steps import Each
from companion.rules.scripted.chance_steps import Reveal
from companion.rules.scripted.known import AT_THE_START, IN_EACH, TALLIES, Known, misuse_of
from companion.rules.scripted.step import Step
from companion.rules.scripted.steps import START, tallied
from companion.text.suggestions import instead_of
from companion.text.translation import gettext
from companion.text.words import BLANK


def faults_in_script(page: Page, file: str) -> Iterator[Fault]:
    for field in "title", "blurb", "story", "challenge", "help", "closing", "bargain":
        known = AT_THE_START if field in ("story", "challenge", "help", "closing") else {}
        yield from (Fault(file, field, fix) for fix in _unknown_blanks(getattr(page, field) or "", known))
    yield from (Fault(file, place, fix) for place, fix in _Walk(page).mistakes())


class _Walk:
    """Visits each part after all that lead to it, knowing only the answers that every way there has given."""

    def __init__(self, page: Page) -> None:
        self._parts = page.steps
        self._known: dict[str, Known] = {START: AT_THE_START}
        self._in_each = {START: False}

    def mistakes(self) -> Iterator[tuple[str, str]]:
        if wrong := list(self._unknown_parts()):
            yield from wrong
            return
        ways = {
            part: [to for step in steps for to in _next_parts(step)] for part, steps in self._parts.items()
        }
        try:
            order = list(TopologicalSorter(ways).static_order())
        except CycleError as error:
            circle = error.args[1][::-1]
            yield (
                f"[[steps.{circle[0]}]]",
                gettext("%(parts)s is a loop: send one of them elsewhere", parts=" → ".join(circle)),
            )
            return
        for part in reversed(order):
            if part in self._known:
                yield from self._mistakes_in(part)
            else:
                yield (
                    f"[[steps.{part}]]",
                    gettext("nothing leads here: name it in a `goto`, `then`, `else` or `each`"),
                )

    def _unknown_parts(self) -> Iterator[tuple[str, str]]:
        if START not in self._parts:
            yield "steps", gettext("play has nowhere to begin: add [[steps.%(part)s]]", part=START)
        for part, steps in self._parts.items():
            for index, step in enumerate(steps):
                for to in (to for to in _next_parts(step) if to not in self._parts):
                    fix = instead_of(to, self._parts)
                    yield (
                        step_place(part, index),
                        gettext('no part is called "%(name)s": %(fix)s', name=to, fix=fix),
                    )

    def _mistakes_in(self, part: str) -> Iterator[tuple[str, str]]:
        known, in_each, steps = self._known[part], self._in_each[part], self._parts[part]
        for index, step in enumerate(steps):
            fixes = [fix for text in step.texts().values() for fix in _unknown_blanks(text, known)]
            fixes += step.check(known)
            if isinstance(step, Each):
                if in_each:
                    fixes.append(gettext("one `each` cannot run inside another: move it after"))
                fixes += self._arrive(step.part, known | IN_EACH, in_each=True)
                tallies = tallied(self._parts, step.part)
                known = known | {f"{name}_{end}": kind for name in tallies for end, kind in TALLIES.items()}
            for name, kind in step.keeps().items():
                if name in AT_THE_START | IN_EACH or (
                    known.get(name, kind) != kind and not isinstance(step, Reveal)
                ):
                    fixes.append(
                        gettext(
                            '"%(name)s" already means something else: keep this under another name', name=name
                        )
                    )
            known = known | step.keeps()
            for to in step.jumps():
                fixes += self._arrive(to, known, in_each)
            yield from ((step_place(part, index), fix) for fix in fixes)
            if step.ends_its_part:
                if steps[index + 1 :]:
                    yield (
                        step_place(part, index + 1),
                        gettext("play never gets this far: move or remove this step"),
                    )
                return
        if not in_each:
            fix = gettext("a dead end, with no outcome: finish with a `goto`, or a `say` that has a `result`")
            yield step_place(part, len(steps) - 1), fix

    def _arrive(self, part: str, known: Known, in_each: bool) -> list[str]:
        before = self._known.get(part, known)
        self._known[part] = {name: kind for name, kind in known.items() if before.get(name) == kind}
        if self._in_each.setdefault(part, in_each) != in_each:
            return [
                gettext(
                    '"%(part)s" is entered both inside and outside an `each`: give each its own copy',
                    part=part,
                )
            ]
        return []


def _next_parts(step: Step) -> list[str]:
    return step.jumps() + ([step.part] if isinstance(step, Each) else [])


def _unknown_blanks(text: str, known: Known) -> Iterator[str]:
    return (fix for name in BLANK.findall(text) for fix in misuse_of(name, known))
