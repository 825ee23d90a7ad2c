"""Reading a taught deck: outlines first, and features only where those explain nothing."""

from collections.abc import Iterator, Mapping

import numpy as np

from companion.vision.sighting import Picture, Sighting
from companion.vision.taught.comparing import INSIDE
from companion.vision.taught.ends import guesses_from_ends
from companion.vision.taught.features import FeatureIndex
from companion.vision.taught.gallery import Gallery
from companion.vision.taught.geometry import Array, area, shared_area, turned
from companion.vision.taught.judging import Guess, Verdict, judge
from companion.vision.taught.look import THUMB_SOURCE, thumbnail
from companion.vision.taught.scene import Scene, in_grey
from companion.vision.taught.study import Study

WORTH_A_LOOK = 0.5
"""Thumbnail correlation."""
MOST_DEAD_ENDS = 8


class TaughtReader:
    """With `colour` off it reads in shades of grey, and its studies must be of grey faces."""

    def __init__(self, studies: Mapping[str, Study], *, colour: bool = True) -> None:
        self._ids, self._colour = list(studies), colour
        self._aspect = float(np.median([study.aspect for study in studies.values()]))
        self._gallery = Gallery(list(studies.values()))
        self._index = FeatureIndex(
            [s.features for s in studies.values()], [s.aspect for s in studies.values()]
        )

    @classmethod
    def from_faces(cls, faces: Mapping[str, Picture], *, colour: bool = True) -> "TaughtReader":
        studies = {card: Study.of(face if colour else in_grey(face)) for card, face in faces.items()}
        return cls(studies, colour=colour)

    def read(self, picture: Picture) -> list[Sighting]:
        scene = Scene(picture, colour=self._colour)
        verdicts: list[Verdict] = []
        for search in self._by_outline, self._by_features, self._by_open_end:
            for verdict in search(scene):
                scene.claim(verdict.pose, verdict.covered)
                if not any(_may_be_one_card(verdict, earlier) for earlier in verdicts):
                    verdicts.append(verdict)
        named = [
            _sighting(None, 0, v.pose)
            if v.card is None
            else _sighting(self._ids[v.card], v.confidence, v.pose)
            for v in verdicts
        ]
        return named + [_sighting(None, 0, quad) for quad in _strangers(scene, [v.pose for v in verdicts])]

    def _by_outline(self, scene: Scene) -> Iterator[Verdict]:
        # Seen at a slant, the long side may look the shorter.
        quads = [turned(quad, quarters) for quad in scene.quads for quarters in (0, 1)]
        if not quads:
            return iter(())
        thumbnails = np.array([thumbnail(scene.pyramid.cut(quad, THUMB_SOURCE)) for quad in quads])
        guesses = sorted(
            zip(self._gallery.best(thumbnails, INSIDE), quads, strict=True), key=lambda g: -g[0].score
        )
        likely = [
            Guess(guess.card, guess.pose(quad)) for guess, quad in guesses if guess.score > WORTH_A_LOOK
        ]
        return self._follow(scene, likely)

    def _by_features(self, scene: Scene) -> Iterator[Verdict]:
        leads = self._index.leads(scene.unexplained_features())
        return self._follow(scene, [Guess(lead.card, lead.pose, lead.marks) for lead in leads])

    def _by_open_end(self, scene: Scene) -> Iterator[Verdict]:
        return self._follow(scene, guesses_from_ends(scene, self._gallery, self._aspect))

    def _follow(self, scene: Scene, guesses: list[Guess]) -> Iterator[Verdict]:
        dead_ends: list[Array] = []
        for guess in guesses:
            if not scene.is_free(guess.pose if guess.clues is None else guess.clues):
                continue
            if _times_near(guess.pose, dead_ends) >= 2:
                continue
            if verdict := judge(scene, self._gallery, guess):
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


def _strangers(scene: Scene, poses: list[Array]) -> list[Array]:
    """Clear outlines of a card's size that are no card of this deck."""
    picture = scene.pyramid.width * scene.pyramid.height
    usual = float(np.median([area(pose) for pose in poses])) if poses else None
    least, most = (0.5 * usual, 2 * usual) if usual else (0.004 * picture, 0.6 * picture)
    found: list[Array] = []
    for quad in scene.firm_quads:
        apart = all(shared_area(quad, other) < 0.5 * min(area(quad), area(other)) for other in poses + found)
        if apart and least < area(quad) < most:
            found.append(quad)
    return found


def _sighting(card: str | None, confidence: float, quad: Array) -> Sighting:
    first, second, third, fourth = ((x, y) for x, y in quad.tolist())
    return Sighting(card, confidence, (first, second, third, fourth))
