"""The network that reads an index: its layers, its lessons and its loss."""

from collections.abc import Iterator
from functools import cache

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from companion.vision.standard import namer
from companion.vision.standard.finder import Finder
from companion.vision.standard.indices import RANKS, SUITS, Pose
from tools.reader.layers import convolution
from tools.reader.scenes import Scene, Truth

BATCH = 64
EXAMPLE = torch.zeros(1, 3, namer.PATCH_HEIGHT, namer.PATCH_WIDTH)
FREE_AXES = {0: "patches"}


def network() -> nn.Module:
    return nn.Sequential(
        convolution(3, 16, stride=2, size=4),
        convolution(16, 32, stride=2),
        convolution(32, 40),
        convolution(40, 64, stride=2),
        convolution(64, 64),
        nn.Flatten(),
        nn.Linear(64 * 6 * 5, 128, bias=False),
        nn.BatchNorm1d(128),
        nn.ReLU(),
        nn.Linear(128, namer.SHAPE.stop),
    )


def lessons(scenes: list[Scene], rng: Generator) -> Iterator[tuple[np.ndarray, ...]]:
    """Each index, posed a little amiss; and as counter-examples, what fools the finder."""
    finder = Finder()

    @cache
    def proposals(number: int) -> list[Pose]:
        return finder.find(scenes[number].picture(), pixels=len(scenes[number].picture()) ** 2 // 2)

    while True:
        number = int(rng.integers(len(scenes)))
        picture, truths = scenes[number].picture(), scenes[number].indices
        poses = [_amiss(t, rng) for t in truths if t.rank_seen + t.suit_seen > rng.uniform(0.8, 1.9)]
        poses += [_astray(truth, rng) for truth in truths if rng.random() < 0.07]
        mistakes = [pose for pose in proposals(number) if all(_miss(pose, truth) > 1 for truth in truths)]
        poses += [_shaken(mistakes[n], rng, 0.7) for n in rng.permutation(len(mistakes))[:2]]
        poses += [
            Pose(complex(*rng.uniform(0, len(picture), 2)), len(picture) / 11 * np.exp(7j * rng.random()))
        ]
        for pose in poses:
            truth = min(truths, key=lambda t: _miss(pose, t), default=None)
            yield namer.levelled([namer.cut(picture, pose)])[0], *_targets(pose, truth)


def _shaken(pose: Pose, rng: Generator, strength: float) -> Pose:
    x, y, growth, turn = rng.normal(0, [0.07, 0.07, 0.12, 0.19]) * strength
    return Pose(pose.centre + complex(x, y) * pose.right, pose.down * np.exp(complex(growth, turn)))


def _amiss(truth: Truth, rng: Generator) -> Pose:
    """As rough as the finder gives it, or as fine as a second look has it."""
    return _shaken(Pose(truth.centre, truth.down), rng, rng.choice([0.35, 1]))


def _astray(truth: Truth, rng: Generator) -> Pose:
    """Turned about the rank, so that a 6 is a 9, or a neighbour's pip stands in for the suit."""
    down = truth.down * np.exp(complex(rng.normal(0.1, 0.2), rng.choice([np.pi, rng.uniform(1, 5.3)])))
    return Pose(truth.centre - 0.25 * truth.down + 0.25 * down, down)


def _miss(pose: Pose, truth: Truth) -> float:
    """1 is as far off as an index can be and still be read."""
    error = np.log(truth.down / pose.down)
    return max(
        abs(truth.centre - pose.centre) / pose.size / 0.33, abs(error.real) / 0.45, abs(error.imag) / 0.75
    )


def _targets(pose: Pose, truth: Truth | None) -> tuple[np.ndarray, ...]:
    ranks, suits = np.zeros(len(RANKS) + 1, np.float32), np.zeros(len(SUITS) + 1, np.float32)
    if truth is None or _miss(pose, truth) > 1:
        ranks[-1] = suits[-1] = 1
        return ranks, suits, np.float32(0), np.zeros(9, np.float32), np.float32(0)
    # A glyph that is partly covered may be another: an 8 can look like a 3, and a Q like a 0.
    for chances, answer, seen in (ranks, truth.rank, truth.rank_seen), (suits, truth.suit, truth.suit_seen):
        chances[answer] = np.clip((seen - 0.5) / 0.3, 0, 1)
        chances[-1] = 1 - chances[answer]
    right = truth.down * -1j
    vectors = (
        (truth.centre - pose.centre) / pose.right,
        np.log(truth.down / pose.down),
        np.log(truth.across / right),
        (truth.corner - truth.centre) / right + 0.7j,
    )
    shape = [part for v in vectors for part in (v.real, v.imag)] + [
        np.log(truth.card_length / namer.USUAL_LENGTH)
    ]
    whole = truth.rank_seen + truth.suit_seen > 1.3
    return ranks, suits, np.float32(truth.on_right), np.array(shape, np.float32), np.float32(whole)


def loss(
    answer: Tensor, ranks: Tensor, suits: Tensor, on_right: Tensor, shape: Tensor, whole: Tensor
) -> Tensor:
    naming = functional.cross_entropy(answer[:, namer.RANK_ODDS], ranks)
    naming += functional.cross_entropy(answer[:, namer.SUIT_ODDS], suits)
    side = functional.binary_cross_entropy_with_logits(
        answer[:, namer.RIGHT_ODDS], on_right, reduction="none"
    )
    errors = functional.smooth_l1_loss(answer[:, namer.SHAPE], shape, reduction="none", beta=0.04)
    placing = errors @ torch.tensor([2, 2, 2, 2, 0.7, 1, 0.7, 0.7, 1])
    return naming + ((0.4 * side + placing) * whole).mean()
