"""Reading a taught deck: outlines first, and features only where those explain nothing."""

from collections.abc import Iterable, Iterator, Mapping
from statistics import median

import cv2
import numpy as np

from companion.vision.detection import Detection, Hint, Picture, Window
from companion.vision.taught.ends import guesses_from_ends
from companion.vision.taught.features import FeatureIndex
from companion.vision.taught.fitting import WHOLE_FACE, Fitter
from companion.vision.taught.geometry import Array, area, shared_area, sides, turned
from companion.vision.taught.judging import Guess, Judge, Verdict
from companion.vision.taught.search import FAINT, CardSearch, in_grey
from companion.vision.taught.strictness import Strictness
from companion.vision.taught.template import CardTemplate
from companion.vision.taught.thumbnails import THUMB_SOURCE, thumbnail

WORTH_A_LOOK = 0.45
"""Thumbnail correlation."""
MAX_DEAD_ENDS = 8


class TaughtReader:
    """With `colour` off it reads in shades of grey, and its templates must be of grey faces."""

    def __init__(self, templates: Mapping[str, CardTemplate], *, colour: bool = True) -> None:
        self._ids, self._colour, cards = list(templates), colour, list(templates.values())
        self._aspect = median(card.aspect for card in cards)
        fitter = Fitter(cards)
        self._strictness = Strictness(fitter)
        self._gallery, self._judge = fitter.gallery, Judge(fitter, self._strictness)
        self._index = FeatureIndex([card.features for card in cards], [card.aspect for card in cards])

    @classmethod
    def from_faces(cls, faces: Mapping[str, Picture], *, colour: bool = True) -> "TaughtReader":
        templates = {card: CardTemplate.of(face if colour else in_grey(face)) for card, face in faces.items()}
        return cls(templates, colour=colour)

    def read(self, picture: Picture, hint: Hint | None = None) -> list[Detection]:
        hint = hint or Hint(Window.whole(picture))
        search, origin = (
            CardSearch(picture, hint.window, colour=self._colour),
            np.array(hint.window[:2], np.float32),
        )
        for known in hint.unchanged:
            search.claim(np.array(known.corners, np.float32) - origin)
        expected = [
            Guess(self._ids.index(each.card), np.array(each.corners, np.float32) - origin)
            for each in hint.expected
            if each.card in self._ids
        ]
        verdicts = list(self._follow(search, expected, only_certain=True))
        for quads in search.outlines(hint.hurried):
            verdicts += self._follow(search, self._by_outline(search, quads))
        if not hint.hurried:
            for quad in _strangers(search, verdicts):
                # Outlined just as a known card is, yet no card of this deck: a back, say.
                if any(
                    np.allclose(sorted(sides(quad)), sorted(sides(v.fit.pose)), rtol=0.06) for v in verdicts
                ):
                    search.claim(quad)
            leads = self._index.leads(search.unexplained_features())
            verdicts += self._follow(search, [Guess(lead.card, lead.pose, lead.marks) for lead in leads])
            if self._strictness.has_twins:  # A card with a picture of its own has features enough.
                verdicts += self._follow(search, guesses_from_ends(search, self._gallery, self._aspect))
        verdicts = [
            verdict
            for index, verdict in enumerate(verdicts)
            if not any(_may_be_one_card(verdict, earlier) for earlier in verdicts[:index])
        ]
        found = [
            (self._ids[each.fit.card], each.fit.likeness, each.fit.pose)
            if each.certain
            else (None, 0, each.fit.pose)
            for each in verdicts
        ]
        found += [(None, 0, quad) for quad in _strangers(search, verdicts)]
        return [_detection(card, confidence, quad + origin) for card, confidence, quad in found]

    def _by_outline(self, search: CardSearch, quads: list[Array]) -> Iterator[Guess]:
        # Seen at a slant, the long side may look the shorter.
        squares = [search.pyramid.rough_cut(quad, THUMB_SOURCE) for quad in quads]
        thumbnails = [
            thumbnail(each)
            for square in squares
            for each in (square, cv2.rotate(square, cv2.ROTATE_90_COUNTERCLOCKWISE))
        ]
        candidates = self._gallery.best(np.array(thumbnails), WHOLE_FACE)
        for index, candidate in sorted(enumerate(candidates), key=lambda each: -each[1].score):
            quad = quads[index // 2]
            if candidate.score > WORTH_A_LOOK and search.is_free(quad) and search.is_firm(quad, FAINT):
                yield Guess(candidate.card, candidate.pose(turned(quad, index % 2)))

    def _follow(
        self, search: CardSearch, guesses: Iterable[Guess], only_certain: bool = False
    ) -> Iterator[Verdict]:
        """Judges the guesses in turn. Each card found claims its ground, so those beneath read better."""
        dead_ends: list[Array] = []
        for guess in guesses:
            if not _is_open(search, guess) or _times_near(guess.pose, dead_ends) >= 2:
                continue
            verdict = self._judge.verdict(search, guess)
            if verdict and (verdict.certain or not only_certain):
                search.claim(verdict.fit.pose, verdict.fit.match.covered)
                yield verdict
            else:
                dead_ends.append(guess.pose)
                if len(dead_ends) == MAX_DEAD_ENDS and guess.clues is not None:
                    return


def _is_open(search: CardSearch, guess: Guess) -> bool:
    if guess.clues is None:
        return search.is_free(guess.pose)
    return search.is_of_usual_size(guess.pose) and search.are_free(guess.clues)


def _may_be_one_card(one: Verdict, other: Verdict) -> bool:
    """A repeating pattern can fit two ways. So twins that overlap count twice only if much is seen."""
    overlap = shared_area(one.fit.pose, other.fit.pose) / area(one.fit.pose)
    seen = one.fit.match.same.mean() + other.fit.match.same.mean()
    return one.fit.card == other.fit.card and overlap > (0.65 if seen > 1.1 else 0.25)


def _times_near(quad: Array, others: list[Array]) -> int:
    return sum(shared_area(quad, other) > 0.75 * max(area(quad), area(other)) for other in others)


def _strangers(search: CardSearch, verdicts: list[Verdict]) -> list[Array]:
    """Clear outlines of about a card's size that are no card of this deck."""
    poses = [verdict.fit.pose for verdict in verdicts]
    if poses:
        smallest, largest = (share * median(map(area, poses)) for share in (0.5, 2))
    else:
        smallest, largest = (share * search.pixels for share in (0.004, 0.6))
    found: list[Array] = []
    for quad in search.quads:
        crossed = (shared_area(quad, other) > 0.2 * min(area(quad), area(other)) for other in poses + found)
        if smallest < area(quad) < largest and not any(crossed) and search.is_firm(quad):
            found.append(quad)
    return found


def _detection(card: str | None, confidence: float, quad: Array) -> Detection:
    first, second, third, fourth = ((x, y) for x, y in quad.tolist())
    return Detection(card, confidence, (first, second, third, fourth))
