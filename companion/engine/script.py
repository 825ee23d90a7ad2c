"""A moment in the pack's words: its passages for the panel, its captions, and its sentences to say."""

from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from companion.engine.views import Json
from companion.packs.renderer import TextRenderer
from companion.rules.fields import Names
from companion.rules.moment import Figure, Kind, Moment, NextStep, Passage, Players, Typed
from companion.text.sentences import for_speaking, paragraphs_of
from companion.text.translation import gettext
from companion.text.words import BLANK, fill, to_html

MAX_AT_REST = 700
"""In characters. With more, the display would have no room for the news."""


class Caption(NamedTuple):
    kind: Kind
    html: str


class Sentence(NamedTuple):
    """Two that are equal are the same telling of it."""

    paragraph: tuple[str, int, str]
    place: int
    text: str
    speech: str
    names_a_player: bool


class Step(NamedTuple):
    label: str
    command: Json
    after: float | None


@dataclass(frozen=True)
class Script:
    moment: Moment
    picture: str
    bed: str
    passages: list[Caption]
    """Whole, and without the asides."""
    sentences: dict[Sentence, tuple[Caption, Figure | None]]
    """In order, each with what the display shows meanwhile."""
    at_rest: tuple[list[Caption], Figure | None]
    """What it shows when all has been said."""
    step: Step | None


def script_of(moment: Moment, text: TextRenderer, names: Names) -> Script:
    passages, captions, sentences, figure = [], [], {}, moment.figure
    for passage in moment.passages:
        if not (written := text.text_of(passage)):
            continue
        blanks, figure = text.blanks_of(passage, names), passage.figure or figure
        escaped = {name: escape(value) for name, value in blanks.items()}
        if passage.kind != "aside":
            passages.append(Caption(passage.kind, to_html(written, blanks)))
        for paragraph in paragraphs_of(written):
            captions.append(caption := Caption(passage.kind, fill(paragraph.html, escaped)))
            for place, sentence in enumerate(paragraph.sentences if passage.spoken else ()):
                said = fill(sentence, blanks)
                named = any(
                    isinstance(passage.values.get(blank), Players | Typed)
                    for blank in BLANK.findall(sentence)
                )
                whole = passage.key, passage.number, caption.html
                sentences[Sentence(whole, place, said, for_speaking(said), named)] = caption, figure
    step = _step(moment.step, text, names) if moment.step else None
    return Script(
        moment,
        text.picture_for(moment),
        text.bed_for(moment),
        passages,
        sentences,
        (_what_stays(captions), figure),
        step,
    )


def _what_stays(captions: list[Caption]) -> list[Caption]:
    """What was asked, or else how it ended, with any news; or else the last that was told."""
    kept = [caption for caption in captions if caption.kind in ("verdict", "news", "ask")]
    if any(caption.kind != "news" for caption in kept):
        asked = [caption for caption in kept if caption.kind != "news"]
        return kept if sum(len(caption.html) for caption in kept) < MAX_AT_REST else asked
    return [caption for caption in captions if caption.kind != "aside"][-1:] or captions[-1:]


def _step(step: NextStep, text: TextRenderer, names: Names) -> Step:
    def named(field: object) -> object:
        if isinstance(field, list):
            return [named(one) for one in field]
        return names.shown(field.seats[0]) if isinstance(field, Players) else field

    if isinstance(step.label, Passage):
        label = fill(text.text_of(step.label), text.blanks_of(step.label, names)) or gettext("Done")
    else:
        label = gettext(step.label)
    return Step(
        label, {"do": step.do} | {name: named(field) for name, field in step.fields.items()}, step.after
    )
