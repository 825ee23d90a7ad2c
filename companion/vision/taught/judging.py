"""Deciding which card lies at a place, or that it cannot be told."""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.taught.comparing import INSIDE, TRUST, Duel
from companion.vision.taught.fitting import Fit, Place
from companion.vision.taught.gallery import Candidate, Gallery
from companion.vision.taught.geometry import UNIT, Array, is_card_shaped
from companion.vision.taught.look import thumbnail
from companion.vision.taught.scene import CardSearch

LEAST_SHOWN = 0.16
"""Of a card's area."""
MOST_RIVALS, MOST_TWINS = 5, 80
MOST_MISFIT = 0.62
MOST_HUE_ERROR, MOST_SHADE_ERROR = 0.1, 0.03
LEAST_AT_STAKE = 0.02
LIKE_ONE_CARD = 0.6
"""An outline that is so like a taught card holds one card, be it that or an untaught twin."""


@dataclass(frozen=True)
class Guess:
    card: int
    pose: Array
    clues: Array | None = None
    """The points in the picture that the guess rests on, unless it is the whole outline."""


@dataclass(frozen=True)
class Verdict:
    card: int | None
    """None for a card of this deck that could be either of two."""
    confidence: float
    pose: Array
    covered: Array
    shown: float


def judge(scene: CardSearch, gallery: Gallery, guess: Guess) -> Verdict | None:
    """What lies where the guess points. None if no card of the deck fits."""
    settled = _settle(scene, gallery, guess)
    if settled is None:
        return None
    place, first = settled
    if scene.shows_a_whole_card(place.pose, first.shown.agreement):
        place.may_be_covered = False
        first = Fit(first.candidate, first.bend, first.comparison, first.face, may_be_covered=False)
        if first.comparison.likeness > LIKE_ONE_CARD:
            scene.note_whole_card(place.pose)
    if _share(first.shown.visible) < LEAST_SHOWN:
        return None
    if guess.clues is not None or first.covered.any():
        place.steer_by(first.shown.visible)
        first = place.fit(first.candidate)
    best, rivals = _contest(place, gallery, place.better_way_up(first))
    return _verdict(place, best, rivals)


def _verdict(place: Place, best: Fit, rivals: list[Fit]) -> Verdict | None:
    if not _is_close_enough(best):
        return None
    certain = not place.misprint(best, rivals) and all(
        _is_decisive(best.against(rival)) or best.proof.rules_out(rival.proof) for rival in rivals
    )
    card = best.candidate.card if certain else None
    confidence = min(1.0, best.shown.likeness)
    return Verdict(card, confidence, place.pose_of(best), best.covered, _share(best.shown.visible))


def _settle(scene: CardSearch, gallery: Gallery, guess: Guess) -> tuple[Place, Fit] | None:
    """Moves the pose until the guessed card lies still in it, or moving stops helping."""
    pose, best, settled = guess.pose, 0.0, None
    for least_likeness in 0.2, 0.4, 0.5:
        if not is_card_shaped(pose) or _share(scene.visible_part(pose)) < LEAST_SHOWN:
            break
        place = Place(scene, gallery, pose, guess.clues)
        fit = place.fit(Candidate(guess.card, UNIT))
        likeness = fit.comparison.likeness_in(place.weights)
        if likeness < max(least_likeness, best - 0.02):
            break
        best, settled = likeness, (place, fit)
        if np.abs(fit.bend).sum(axis=1).max() < 2.5 or (likeness > 0.93 and guess.clues is None):
            break
        pose = place.pose_of(fit)
    return settled if best > 0.35 else None


def _contest(place: Place, gallery: Gallery, first: Fit) -> tuple[Fit, list[Fit]]:
    """The card that fits best, and the others that were tried. A worse first fit widens the search."""
    margin = min(0.25, 0.09 + 0.4 * first.shown.worst_misfit)
    likeliest = gallery.likeliest(thumbnail(place.face), first.shown.visible, margin, MOST_TWINS)
    least_score = likeliest[0].score - margin
    others = [candidate for candidate in likeliest if candidate.card != first.candidate.card]
    close = [candidate for candidate in others if candidate.score > least_score]
    if first.shown is not first.comparison or _share(place.visible) < 0.8:
        # A part of a card may be a frame that many share.
        close = close or others[:2]
    fits = [first, *map(place.fit, close[:MOST_RIVALS])]
    best = _winner(fits)
    twin_score = likeliest[0].score - 0.05 - 0.5 * best.shown.worst_misfit
    if twins := [candidate for candidate in close[MOST_RIVALS:] if candidate.score > twin_score]:
        # Too many to fit them all, so they are sorted by the spot where those tried so far went wrong.
        telling = best.shown.misfit + np.median([fit.comparison.misfit for fit in fits], axis=0)
        spot = place.misprint(best, fits) or cv2.minMaxLoc(telling * best.shown.visible * TRUST)[3]
        fits += map(place.fit, gallery.best_at_spot(twins, place.seen, spot, 3))
        best = _winner([best, *fits[MOST_RIVALS + 1 :]])
    return best if best is first else place.better_way_up(best), [fit for fit in fits if fit is not best]


def _winner(fits: list[Fit]) -> Fit:
    best = fits[0]
    for challenger in fits[1:]:
        if challenger.comparison.likeness > best.comparison.likeness - 0.25:
            outcome = best.against(challenger)
            best = challenger if outcome.con > outcome.pro else best
    return best


def _is_decisive(outcome: Duel) -> bool:
    """The table must side with one card nearly everywhere, and not sit halfway between the two."""
    lead = outcome.pro - 1.5 * outcome.con - 4 * outcome.con_by_shape
    return lead > max(LEAST_AT_STAKE, 0.12 * outcome.at_stake)


def _is_close_enough(fit: Fit) -> bool:
    """The less of a card is shown, the better it must fit; more so if the rest did not fit."""
    shown = fit.shown
    share = _share(shown.visible)
    set_aside = _share(fit.comparison.visible) - share
    least_share = 0.2 if set_aside > 0.15 else LEAST_SHOWN
    usual = 0.78 - 0.06 * share + 0.2 * shown.worst_misfit
    least_likeness = max(usual, min(usual + 0.7 * set_aside, 0.96 - 0.11 * share))
    return (
        share >= least_share
        and shown.shade_error < MOST_SHADE_ERROR
        and shown.likeness > least_likeness
        and shown.worst_misfit < MOST_MISFIT
        and shown.hue_error < MOST_HUE_ERROR
    )


def _share(mask: Array) -> float:
    return float(mask.sum() / INSIDE.sum())
