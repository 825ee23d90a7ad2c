"""Cuts out each likely index, upright, and reads its rank and suit."""

import cmath
import math
from collections.abc import Sequence
from typing import cast

import cv2
import numpy as np

from companion.vision.detection import Picture
from companion.vision.network import Floats, Network
from companion.vision.standard.indices import SUITS, Index, Pose
from companion.vision.standard.letters import LETTERS

PATCH_WIDTH, PATCH_HEIGHT = 40, 48
INDEX_HEIGHT = 33
BATCH = 16

# The network's answer: letters and "none"; suits and "none"; left or right; then four vectors and a length.
LETTER_ODDS = slice(0, len(LETTERS) + 1)
SUIT_ODDS = slice(LETTER_ODDS.stop, LETTER_ODDS.stop + len(SUITS) + 1)
RIGHT_ODDS = SUIT_ODDS.stop
SHAPE = slice(RIGHT_ODDS + 1, RIGHT_ODDS + 10)
USUAL_LENGTH = 4.5
USUAL_CORNER = -0.7j


def cut(picture: Picture, pose: Pose) -> Picture:
    """The patch around an index, turned upright."""
    # A large index is cut large and then averaged down, since a warp alone would skip its thin strokes.
    fineness = min(max(round(pose.size / INDEX_HEIGHT), 1), 4)
    width, height = PATCH_WIDTH * fineness, PATCH_HEIGHT * fineness
    across, down = pose.across / (INDEX_HEIGHT * fineness), pose.down / (INDEX_HEIGHT * fineness)
    origin = pose.centre - (across * (width - 1) + down * (height - 1)) / 2
    warp = np.array([[across.real, down.real, origin.real], [across.imag, down.imag, origin.imag]])
    patch = cv2.warpAffine(picture, warp, (width, height), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    if fineness > 1:
        patch = cv2.resize(patch, (PATCH_WIDTH, PATCH_HEIGHT), interpolation=cv2.INTER_AREA)
    return cast(Picture, patch)


def levelled(patches: Sequence[Picture]) -> Floats:
    """Patches as the network takes them, with the light's colour and strength taken out."""
    batch = np.array(patches).transpose(0, 3, 1, 2).astype(np.float32, order="C")
    middle = batch[:, :, 8:-8, 13:-13]
    batch -= middle.mean(axis=(2, 3), keepdims=True)
    batch /= middle.std(axis=(1, 2, 3), keepdims=True) + 3
    return cast(Floats, batch.clip(-4, 4))


def sharpness(picture: Picture, pose: Pose) -> float:
    """Across or down, whichever is softer. A small index is not blurred for being enlarged."""
    enlarged = max(1, INDEX_HEIGHT / pose.size)
    grey = cv2.cvtColor(cut(picture, pose)[6:-6, 9:-9], cv2.COLOR_BGR2GRAY).astype(np.int16)
    shades = np.sort(grey, axis=None)
    steps = (np.sort(np.abs(np.diff(grey, axis=axis)), axis=None) for axis in (0, 1))
    return enlarged * float(
        min(each[len(each) * 97 // 100] for each in steps)
        / (shades[-len(shades) // 20] - shades[len(shades) // 33] + 1)
    )


class Namer:
    def __init__(self) -> None:
        self._network = Network("namer")

    def look(self, picture: Picture, poses: Sequence[Pose], mirrored: bool = False) -> list[Index]:
        """What stands at each pose. Each index comes back with a better pose than it was given."""
        patches = [cut(picture, pose)[:, :: -1 if mirrored else 1] for pose in poses]
        batches = (levelled(patches[first : first + BATCH]) for first in range(0, len(patches), BATCH))
        answers = np.concatenate([np.zeros((0, SHAPE.stop), np.float32), *map(self._network, batches)])
        letters, suits = _chances(answers[:, LETTER_ODDS]), _chances(answers[:, SUIT_ODDS])
        return list(map(_index, poses, answers, letters, suits))


def _index(pose: Pose, answer: Floats, letters: Floats, suits: Floats) -> Index:
    *pairs, length = answer[SHAPE].tolist()
    shift, turn, skew, corner = map(complex, pairs[::2], pairs[1::2])
    down = pose.to_picture(1j * cmath.exp(turn))
    across = pose.to_picture(cmath.exp(turn + skew))
    better = Pose(pose.centre + pose.to_picture(shift), down, _within_reason(across / down * 1j))
    return Index(
        pose=better,
        letters=letters,
        suits=suits,
        corner=better.centre + pose.to_picture((corner + USUAL_CORNER) * cmath.exp(turn)),
        on_right=0.5 + 0.5 * math.tanh(answer[RIGHT_ODDS] / 2),
        card_length=USUAL_LENGTH * math.exp(length),
    )


def _within_reason(slant: complex) -> complex:
    """What is no index gets any answer, and the geometry must survive it."""
    return cmath.rect(min(max(abs(slant), 0.3), 3), min(max(cmath.phase(slant), -1), 1))


def _chances(odds: Floats) -> Floats:
    weights = np.exp(odds - odds.max(axis=1, keepdims=True))
    return cast(Floats, weights[:, :-1] / weights.sum(axis=1, keepdims=True))
