"""Cuts out each likely index, upright, and reads its rank and suit."""

import cmath
from collections.abc import Sequence
from typing import cast

import cv2
import numpy as np

from companion.vision.detection import Picture
from companion.vision.standard.indices import RANKS, SUITS, Floats, Index, Pose
from companion.vision.standard.network import Network

PATCH_WIDTH, PATCH_HEIGHT = 40, 48
INDEX_HEIGHT = 33
BATCH = 16

# The network's answer: ranks and "none"; suits and "none"; left or right; then four vectors and a length.
RANK_ODDS = slice(0, len(RANKS) + 1)
SUIT_ODDS = slice(RANK_ODDS.stop, RANK_ODDS.stop + len(SUITS) + 1)
RIGHT_ODDS = SUIT_ODDS.stop
SHAPE = slice(RIGHT_ODDS + 1, RIGHT_ODDS + 10)
USUAL_LENGTH = 4.5
USUAL_CORNER = -0.7j


def cut(picture: Picture, pose: Pose) -> Picture:
    """The patch around an index, turned upright."""
    # A large index is cut large and then averaged down, since a warp alone would skip its thin strokes.
    fineness = int(np.clip(round(pose.size / INDEX_HEIGHT), 1, 4))
    width, height = PATCH_WIDTH * fineness, PATCH_HEIGHT * fineness
    across, down = pose.across / (INDEX_HEIGHT * fineness), pose.down / (INDEX_HEIGHT * fineness)
    origin = pose.centre - (across * (width - 1) + down * (height - 1)) / 2
    warp = np.array([[across.real, down.real, origin.real], [across.imag, down.imag, origin.imag]])
    patch = cv2.warpAffine(picture, warp, (width, height), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    return cast(Picture, cv2.resize(patch, (PATCH_WIDTH, PATCH_HEIGHT), interpolation=cv2.INTER_AREA))


def levelled(patches: Sequence[Picture]) -> Floats:
    """Patches as the network takes them, with the light's colour and strength taken out."""
    batch = np.array(patches).transpose(0, 3, 1, 2).astype(np.float32, order="C")
    middle = batch[:, :, 8:-8, 13:-13]
    batch -= middle.mean(axis=(2, 3), keepdims=True)
    batch /= middle.std(axis=(1, 2, 3), keepdims=True) + 3
    return cast(Floats, batch.clip(-4, 4))


class Namer:
    def __init__(self) -> None:
        self._network = Network("namer")

    def look(self, picture: Picture, poses: Sequence[Pose]) -> list[Index]:
        """What stands at each pose. Each index comes back with a better pose than it was given."""
        answers: list[Floats] = []
        for first in range(0, len(poses), BATCH):
            answers.extend(
                self._network(levelled([cut(picture, pose) for pose in poses[first : first + BATCH]]))
            )
        return [_index(pose, answer) for pose, answer in zip(poses, answers, strict=True)]


def _index(pose: Pose, answer: Floats) -> Index:
    *pairs, length = answer[SHAPE].tolist()
    shift, turn, skew, corner = map(complex, pairs[::2], pairs[1::2])
    down = pose.to_picture(1j * cmath.exp(turn))
    across = pose.to_picture(cmath.exp(turn + skew))
    better = Pose(pose.centre + pose.to_picture(shift), down, _within_reason(across / down * 1j))
    return Index(
        pose=better,
        ranks=_chances(answer[RANK_ODDS]),
        suits=_chances(answer[SUIT_ODDS]),
        corner=better.centre + pose.to_picture((corner + USUAL_CORNER) * cmath.exp(turn)),
        on_right=float(0.5 + 0.5 * np.tanh(answer[RIGHT_ODDS] / 2)),
        card_length=USUAL_LENGTH * float(np.exp(length)),
    )


def _within_reason(slant: complex) -> complex:
    """What is no index gets any answer, and the geometry must survive it."""
    return cmath.rect(min(max(abs(slant), 0.3), 3), min(max(cmath.phase(slant), -1), 1))


def _chances(odds: Floats) -> Floats:
    weights = np.exp(odds - odds.max())
    return cast(Floats, weights[:-1] / weights.sum())
