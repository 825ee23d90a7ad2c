"""Splits a published encounter, saved or pasted as plain text, at the page's own headings and dividers."""

import re
from collections.abc import Iterator
from itertools import groupby

from pydantic import BaseModel

from companion.errors import BadInput

MOST_CHARACTERS = 50_000

CHALLENGE = re.compile(r"\W*(the\s+)?challenge\W*", re.IGNORECASE)
HELP = re.compile(r"\W*(help\s+from\s+(an\s+item|items)|item\s+help)\W*", re.IGNORECASE)
DIVIDER = re.compile(r"(\s*[^\w\s.…“”\"'!?]|\s*_){3,}\s*")
VERDICT = re.compile(r"\W*(success|failure)\b[*_]*[.:]", re.IGNORECASE)
OUTCOME = re.compile(
    r"\W*if\s+(?:the\s+challenge|you|the\s+party)\b[^,.]*?\b(pass|succe|fail)", re.IGNORECASE
)
BULLET = re.compile(r"(\s*)(?:[•◦▪·●○]\s*|[-*]\s+)")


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


def text_of(content: bytes) -> str:
    if len(content) > 4 * MOST_CHARACTERS:
        raise _too_long()
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise BadInput(
            "That page is not UTF-8 text: save it again as plain text, in that encoding."
        ) from None


def split_page(text: str) -> Sections:
    if len(text) > MOST_CHARACTERS:
        raise _too_long()
    if re.match(r"\s*(<!doctype|<html|\{\\rtf|%PDF)", text, re.IGNORECASE) or "\0" in text:
        raise BadInput("That is not plain UTF-8 text: select the words on the page, and copy those.")
    paragraphs = list(_paragraphs(text))
    play, *after = [list(run) for is_divider, run in groupby(paragraphs, _divides) if not is_divider] or [[]]
    opening, challenge = _cut(play, CHALLENGE)
    if len(opening) < 2 or not challenge:
        raise BadInput(
            "A page needs its title on the first line, then its story, then a line that says "
            "“The Challenge” with the rules under it, all before the first divider."
        )
    challenge, item_help = _cut(challenge, HELP)
    # The lines that say what passes and what fails are printed under the item help, but are not part of it.
    verdicts = next((at for at, one in enumerate(item_help) if VERDICT.match(one)), len(item_help))
    passed, failed = _outcomes(after[0] if after else [])
    return Sections(
        title=" ".join(opening[0].split()).strip("#*_ "),
        story=_joined(opening[1:]),
        challenge=_joined(challenge + item_help[verdicts:]),
        help=_joined(item_help[:verdicts]),
        passed=_joined(passed),
        failed=_joined(failed),
        closing=_joined([paragraph for run in after[1:] for paragraph in run]),
    )


def _paragraphs(text: str) -> Iterator[str]:
    """A line that stops in mid-sentence, or in a page that has blank lines, was only wrapped."""
    lines = [line.rstrip() for line in text.strip().expandtabs(2).splitlines()]
    spaced, paragraph = "" in lines, ""
    for number, line in enumerate(lines):
        begins = not line or _stands_alone(line) or BULLET.match(line) or VERDICT.match(line)
        ended = number == 1 or _stands_alone(paragraph) or not (spaced or paragraph[-1:].isalnum())
        if paragraph and (begins or ended):
            yield paragraph
            paragraph = ""
        paragraph = f"{paragraph} {line.strip()}" if paragraph else line
    if paragraph:
        yield paragraph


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
    for paragraph in paragraphs:
        if named := OUTCOME.match(paragraph) or VERDICT.match(paragraph):
            owners = [failed if named[1].lower().startswith("fail") else passed]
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
        f"That is too long for one encounter's page: the limit is {MOST_CHARACTERS:,} characters."
    )
