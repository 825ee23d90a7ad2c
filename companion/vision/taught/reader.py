"""Reading a taught deck: outlines first, and features only where those explain nothing."""

from collections.abc import Iterable, Iterator, Mapping
from statistics import median

import cv2
import numpy as np

from companion.vision.detection import Detection, Picture
from companion.vision.taught.comparing import INSIDE
from companion.vision.taught.covers import NOTHING
from companion.vision.taught.ends import guesses_from_ends
from companion.vision.taught.features import FeatureIndex
from companion.vision.taught.gallery import Gallery
from companion.vision.taught.geometry import Array, area, shared_area, sides, turned
from companion.vision.taught.judging import Guess, Verdict, judge
from companion.vision.taught.look import THUMB_SOURCE, thumbnail
from companion.vision.taught.scene import FAINT, CardSearch, in_grey
from companion.vision.taught.study import CardTemplate

WORTH_A_LOOK = 0.5
"""Thumbnail correlation."""
MOST_DEAD_ENDS = 8


class TaughtReader:
    """With `colour` off it reads in shades of grey, and its studies must be of grey faces."""

    def __init__(self, studies: Mapping[str, CardTemplate], *, colour: bool = True) -> None:
        self._ids, self._colour = list(studies), colour
        self._aspect = float(np.median([study.aspect for study in studies.values()]))
        self._gallery = Gallery(list(studies.values()))
        self._index = FeatureIndex(
            [s.features for s in studies.values()], [s.aspect for s in studies.values()]
        )

    @classmethod
    def from_faces(cls, faces: Mapping[str, Picture], *, colour: bool = True) -> "TaughtReader":
        studies = {card: CardTemplate.of(face if colour else in_grey(face)) for card, face in faces.items()}
        return cls(studies, colour=colour)

    def read(self, picture: Picture) -> list[Detection]:
        scene = CardSearch(picture, colour=self._colour)
        verdicts: list[Verdict] = []
        for quads in scene.outlines():
            verdicts += _follow(scene, self._gallery, self._by_outline(scene, quads))
        for quad in _strangers(scene, verdicts):
            # Outlined just as a named card is, yet no card of this deck: a back, say.
            if any(np.allclose(sorted(sides(quad)), sorted(sides(v.pose)), rtol=0.06) for v in verdicts):
                scene.claim(quad, NOTHING)
        leads = self._index.leads(scene.unexplained_features())
        verdicts += _follow(scene, self._gallery, [Guess(lead.card, lead.pose, lead.marks) for lead in leads])
        verdicts += _follow(scene, self._gallery, guesses_from_ends(scene, self._gallery, self._aspect))
        verdicts = [
            verdict
            for index, verdict in enumerate(verdicts)
            if not any(_may_be_one_card(verdict, earlier) for earlier in verdicts[:index])
        ]
        unknown = [_sighting(None, 0, quad) for quad in _strangers(scene, verdicts)]
        return [*map(self._named, verdicts), *unknown]

    def _named(self, verdict: Verdict) -> Detection:
        if verdict.card is None:
            return _sighting(None, 0, verdict.pose)
        return _sighting(self._ids[verdict.card], verdict.confidence, verdict.pose)

    def _by_outline(self, scene: CardSearch, quads: list[Array]) -> Iterator[Guess]:
        # Seen at a slant, the long side may look the shorter.
        squares = [scene.pyramid.rough_cut(quad, THUMB_SOURCE) for quad in quads]
        thumbnails = [
            thumbnail(each)
            for square in squares
            for each in (square, cv2.rotate(square, cv2.ROTATE_90_COUNTERCLOCKWISE))
        ]
        candidates = self._gallery.best(np.array(thumbnails), INSIDE)
        for index, candidate in sorted(enumerate(candidates), key=lambda each: -each[1].score):
            quad = quads[index // 2]
            if candidate.score > WORTH_A_LOOK and scene.is_free(quad) and scene.is_firm(quad, FAINT):
                yield Guess(candidate.card, candidate.pose(turned(quad, index % 2)))


def _follow(scene: CardSearch, gallery: Gallery, guesses: Iterable[Guess]) -> Iterator[Verdict]:
    """Judges the guesses in turn. Each card found claims its ground, so the cards beneath it read better."""
    dead_ends: list[Array] = []
    for guess in guesses:
        ground = guess.pose if guess.clues is None else guess.clues
        if not scene.is_free(ground) or _times_near(guess.pose, dead_ends) >= 2:
            continue
        if verdict := judge(scene, gallery, guess):
            scene.claim(verdict.pose, verdict.covered)
            yield verdict
        else:
            dead_ends.append(guess.pose)
            if len(dead_ends) == MOST_DEAD_ENDS and guess.clues is not None:
                return


def _may_be_one_card(one: Verdict, other: Verdict) -> bool:
    """A repeating pattern can fit two ways. So twins that overlap count twice only if much is seen."""
    overlap = shared_area(one.pose, other.pose) / area(one.pose)
    return one.card == other.card and overlap > (0.85 if one.shown + other.shown > 1.1 else 0.25)


def _times_near(quad: Array, others: list[Array]) -> int:
    return sum(shared_area(quad, other) > 0.75 * max(area(quad), area(other)) for other in others)


def _strangers(scene: CardSearch, verdicts: list[Verdict]) -> list[Array]:
    """Clear outlines of about a card's size that are no card of this deck."""
    poses = [verdict.pose for verdict in verdicts]
    if poses:
        smallest, largest = (share * median(map(area, poses)) for share in (0.5, 2))
    else:
        smallest, largest = (share * scene.pyramid.width * scene.pyramid.height for share in (0.004, 0.6))
    found: list[Array] = []
    for quad in scene.quads:
        crossed = (shared_area(quad, other) > 0.2 * min(area(quad), area(other)) for other in poses + found)
        if smallest < area(quad) < largest and not any(crossed) and scene.is_firm(quad):
            found.append(quad)
    return found


def _sighting(card: str | None, confidence: float, quad: Array) -> Detection:
    first, second, third, fourth = ((x, y) for x, y in quad.tolist())
    return Detection(card, confidence, (first, second, third, fourth))
