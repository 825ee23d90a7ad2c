"""Splits a published encounter, saved or pasted as plain text, at the page's own headings and dividers."""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile
from typing import NamedTuple

from pydantic import BaseModel

from companion.errors import BadInput
from companion.text.translation import N_, gettext, number

MAX_CHARACTERS = 50_000

CHALLENGE = re.compile(r"\W*(the\s+)?challenge\W*", re.IGNORECASE)
HELP = re.compile(r"\W*(help\s+from\s+(an\s+item|items)|item\s+help)\W*", re.IGNORECASE)
DIVIDER = re.compile(r"(\s*[^\w\s.…“”\"'!?]|\s*_){3,}\s*")
VERDICT = re.compile(r"\W*(success|failure)\b[*_]*[.:]", re.IGNORECASE)
OUTCOME = re.compile(
    r"\W*if\s+(?:the\s+challenge|you|the\s+party)\b[^,.]*?\b(pass|succe|fail)", re.IGNORECASE
)
BULLET = re.compile(r"(\s*)(?:[•◦▪·●○]\s*|[-*]\s+)")
NUMBERED = re.compile(r"\s*\d{1,2}[.)]\s")
IF_THE_CHALLENGE = re.compile(r"\W*if\s+the\s+challenge\b", re.IGNORECASE)
BEFORE_ANOTHER_OUTCOME = re.compile(r"(?<=[.!?])\s+(?=If\s+the\s+[Cc]hallenge\b)")
SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
SITE_MENU = re.compile(r"\W*(skip\s+to|jump\s+to|menu\W*$|home\W*$|home\s*[|>›/·•\s]\s)", re.IGNORECASE)
SITE_FOOTER = re.compile(r"\s*(©|copyright\s+(©|\d))", re.IGNORECASE)
REWARD_OF = re.compile(r"(?:blessing|bargain|curse) of (?=(.{1,60}))")

NOT_FOUND = {
    "passed": N_("No outcome was found that begins “If the Challenge was passed”."),
    "failed": N_("No outcome was found that begins “If the Challenge was failed”."),
    "closing": N_("No closing was found."),
}


class Sections(BaseModel):
    """Each is Markdown, but for the title."""

    title: str
    story: str
    challenge: str
    help: str = ""
    passed: str = ""
    failed: str = ""
    closing: str = ""
    bargain: str = ""


class Split(NamedTuple):
    sections: Sections
    notes: list[str]
    """What was guessed, left out or not found, for whoever checks it."""


def text_of(content: bytes) -> str:
    if len(content) > 4 * MAX_CHARACTERS:
        raise _too_long()
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise BadInput(
            gettext("That page is not UTF-8 text: save it again as plain text, in that encoding.")
        ) from None


def split_page(text: str) -> Split:
    if len(text) > MAX_CHARACTERS:
        raise _too_long()
    if re.match(r"\s*(<!doctype|<html|\{\\rtf|%PDF)", text, re.IGNORECASE) or "\0" in text:
        raise BadInput(gettext("That is not plain UTF-8 text: select the words on the page, and copy those."))
    notes = list[str]()
    lines = _without_the_site([line.rstrip() for line in text.strip().expandtabs(2).splitlines()], notes)
    paragraphs = _without_links(list(_paragraphs(lines)), notes)
    play, *after = [list(run) for is_divider, run in groupby(paragraphs, _divides) if not is_divider] or [[]]
    opening, challenge = _cut(play, CHALLENGE)
    if len(opening) < 2 or not challenge:
        raise BadInput(
            gettext(
                "A page needs its title on the first line, then its story, "
                "then a line that says “The Challenge” with the rules under it, "
                "all before the first divider."
            )
        )
    challenge, outcomes, closing = _split_off_outcomes(challenge, after, notes)
    challenge, item_help = _cut(challenge, HELP)
    # The lines that say what passes and what fails are printed under the item help, but are not part of it.
    verdicts = next((at for at, one in enumerate(item_help) if VERDICT.match(one)), len(item_help))
    passed, failed = _outcomes(outcomes)
    # A closing may open by explaining Curses, which a party that passed need not hear.
    on_curses = list(takewhile(re.compile(r"\bCurses?\b").search, closing))
    sections = Sections(
        title=_as_title(opening[0]),
        story=_joined(opening[1:]),
        challenge=_joined(challenge + item_help[verdicts:]),
        help=_joined(item_help[:verdicts]),
        passed=_joined(passed),
        failed=_joined(failed + on_curses),
        closing=_joined(closing[len(on_curses) :]),
    )
    notes += [gettext(note) for name, note in NOT_FOUND.items() if not getattr(sections, name)]
    return Split(sections, notes)


def _without_the_site(lines: list[str], notes: list[str]) -> list[str]:
    """Drop the site's menu and footer, which selecting all of a web page also copies."""
    head = list(takewhile(lambda line: not CHALLENGE.fullmatch(line), lines))
    first = _title_among(head, " ".join(" ".join(lines).casefold().split()))
    last = next((at for at in range(len(head), len(lines)) if SITE_FOOTER.match(lines[at])), len(lines))
    if first:
        notes.append(
            gettext(
                "What stood above “%(title)s” was taken for a site’s menu, and left out.",
                title=_as_title(lines[first]),
            )
        )
    if lines[last:]:
        notes.append(gettext("The copyright line, and whatever followed it, was left out."))
    return "\n".join(lines[first:last]).strip().splitlines()


def _title_among(head: list[str], page: str) -> int:
    """The heading that the rewards are named after; or else the first line, unless that is a menu's."""
    headings = [at for at, line in enumerate(head) if _as_title(line)[-1:].isalnum()]
    rewards = tuple(set(REWARD_OF.findall(page)))
    for at in headings:
        title = _as_title(head[at]).casefold()
        if any(name.startswith(title) and not name[len(title) :][:1].isalnum() for name in rewards):
            return at
    if not (head and SITE_MENU.match(head[0])):
        return 0
    story = next((at for at, line in enumerate(head) if line.endswith((".", "…", "!", "?", "”"))), len(head))
    return max((at for at in headings if at < story), default=0)


def _as_title(line: str) -> str:
    return " ".join(line.split()).strip("#*_ ")


def _without_links(paragraphs: list[str], notes: list[str]) -> list[str]:
    kept = [
        " ".join(sentence for sentence in SENTENCE_END.split(one) if "click here" not in sentence.casefold())
        for one in paragraphs
    ]
    if any("click here" in one.casefold() for one in paragraphs):
        notes.append(gettext("Sentences that say “click here” were left out: the box turns the pages."))
    return list(filter(None, kept))


def _split_off_outcomes(
    challenge: list[str], after: list[list[str]], notes: list[str]
) -> tuple[list[str], list[str], list[str]]:
    """The challenge, the outcomes and the closing. An outcome is never left where it is read before play."""
    later = [paragraph for run in after for paragraph in run]
    leads = [at for at, one in enumerate(challenge) if at and OUTCOME.match(one)]
    # “If you fail” may be one of the rules, so it counts only where nothing else can be the outcome.
    leads = [at for at in leads if IF_THE_CHALLENGE.match(challenge[at])] or ([] if after else leads)
    if not leads or any(OUTCOME.match(one) or VERDICT.match(one) for one in later):
        return challenge, after[0] if after else [], [paragraph for run in after[1:] for paragraph in run]
    entries = takewhile(lambda one: BULLET.match(one) or NUMBERED.match(one), challenge[leads[-1] + 1 :])
    end = len(challenge) if after else leads[-1] + 1 + len(list(entries))
    notes.append(
        gettext("No divider stands before the outcomes, so the page was split at the first of them.")
    )
    return challenge[: leads[0]], challenge[leads[0] : end], challenge[end:] + later


def _paragraphs(lines: list[str]) -> Iterator[str]:
    """Join wrapped lines: those that stop in mid-sentence, or any in a page that has blank lines."""
    spaced, paragraph = "" in lines, ""
    for index, line in enumerate(lines):
        ended = index == 1 or _stands_alone(paragraph) or not (spaced or _runs_on(paragraph, line))
        if paragraph and (ended or _begins_a_paragraph(line)):
            yield paragraph
            paragraph = ""
        paragraph = f"{paragraph} {line.strip()}" if paragraph else line
    if paragraph:
        yield paragraph


def _runs_on(paragraph: str, line: str) -> bool:
    """Whether the line continues the paragraph. An entry in a list often has no full stop."""
    is_listed = BULLET.match(paragraph) or NUMBERED.match(paragraph)
    return paragraph[-1:].isalnum() and not (is_listed and line[:1].isupper())


def _begins_a_paragraph(line: str) -> bool:
    is_outcome = OUTCOME.match(line) and not line.lstrip()[0].islower()
    is_listed = BULLET.match(line) or NUMBERED.match(line)
    return bool(not line or _stands_alone(line) or is_listed or is_outcome or VERDICT.match(line))


def _stands_alone(line: str) -> bool:
    is_heading = (CHALLENGE.fullmatch(line) or HELP.fullmatch(line)) and not line.endswith((".", ","))
    return bool(is_heading or _divides(line))


def _divides(line: str) -> bool:
    return DIVIDER.fullmatch(line) is not None


def _cut(paragraphs: list[str], heading: re.Pattern[str]) -> tuple[list[str], list[str]]:
    at = next((at for at, one in enumerate(paragraphs) if heading.fullmatch(one)), len(paragraphs))
    return paragraphs[:at], paragraphs[at + 1 :]


def _outcomes(paragraphs: list[str]) -> tuple[list[str], list[str]]:
    """A paragraph goes with the last "If the Challenge was…" above it, or with none, to both outcomes."""
    passed, failed = list[str](), list[str]()
    owners = [passed, failed]
    for paragraph in (piece for one in paragraphs for piece in BEFORE_ANOTHER_OUTCOME.split(one)):
        if named := OUTCOME.match(paragraph) or VERDICT.match(paragraph):
            owners = [failed if named[1].lower().startswith("fail") else passed]
        elif IF_THE_CHALLENGE.match(paragraph):  # it ends in some other way than a pass
            owners = [failed]
        for owner in owners:
            owner.append(paragraph)
    return passed, failed


def _joined(paragraphs: list[str]) -> str:
    """Bullets become Markdown's, and other indents go, since Markdown would take them for code."""
    margin = min((len(bullet[1]) for one in paragraphs if (bullet := BULLET.match(one))), default=0)
    written = []
    for paragraph in paragraphs:
        bullet = BULLET.match(paragraph)
        lead = ("  - " if len(bullet[1]) > margin else "- ") if bullet else ""
        written.append(lead + " ".join(paragraph[bullet.end() if bullet else 0 :].split()))
    return "\n\n".join(written)


def _too_long() -> BadInput:
    return BadInput(
        gettext(
            "That is too long for one encounter's page: the limit is %(limit)s characters.",
            limit=number(MAX_CHARACTERS),
        )
    )
